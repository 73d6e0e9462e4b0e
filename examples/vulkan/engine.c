#include "engine.h"

#include <stdio.h>
#include <stdlib.h>

static const uint32_t vertex_code[] =
#include "floor.vert.inc"
    ;
static const uint32_t fragment_code[] =
#include "floor.frag.inc"
    ;

static void require(bool holds, const char* what) {
    if (holds) return;
    fprintf(stderr, "Vulkan failed at: %s\n", what);
    exit(1);
}

#define CHECK(call) require((call) == VK_SUCCESS, #call)

static void create_instance(Engine* engine, bool validate) {
    const char* const layer = "VK_LAYER_KHRONOS_validation";
    const char* const extension = VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME;
    const VkValidationFeatureEnableEXT hazards = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkValidationFeaturesEXT features = {.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                              .enabledValidationFeatureCount = 1,
                                              .pEnabledValidationFeatures = &hazards};
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = VK_API_VERSION_1_1};
    const VkInstanceCreateInfo create = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                         .pNext = validate ? &features : NULL,
                                         .pApplicationInfo = &application,
                                         .enabledLayerCount = validate,
                                         .ppEnabledLayerNames = &layer,
                                         .enabledExtensionCount = validate,
                                         .ppEnabledExtensionNames = &extension};
    CHECK(vkCreateInstance(&create, NULL, &engine->instance));
}

static void open_first_device(Engine* engine) {
    uint32_t count = 1;
    require(vkEnumeratePhysicalDevices(engine->instance, &count, &engine->physical_device) >= 0 && count > 0,
            "finding a device");
    VkQueueFamilyProperties families[16];
    count = sizeof families / sizeof *families;
    vkGetPhysicalDeviceQueueFamilyProperties(engine->physical_device, &count, families);
    const VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    while (engine->queue_family < count && (families[engine->queue_family].queueFlags & needed) != needed)
        ++engine->queue_family;
    require(engine->queue_family < count, "finding a queue that draws and computes");

    const float priority = 1;
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = engine->queue_family,
                                           .queueCount = 1,
                                           .pQueuePriorities = &priority};
    /* The one feature that Ooze needs. */
    const VkPhysicalDeviceFeatures features = {.shaderStorageImageExtendedFormats = VK_TRUE};
    const VkDeviceCreateInfo create = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                       .queueCreateInfoCount = 1,
                                       .pQueueCreateInfos = &queue,
                                       .pEnabledFeatures = &features};
    CHECK(vkCreateDevice(engine->physical_device, &create, NULL, &engine->device));
    vkGetDeviceQueue(engine->device, engine->queue_family, 0, &engine->queue);
}

static void create_frames(Engine* engine) {
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                          .queueFamilyIndex = engine->queue_family};
    CHECK(vkCreateCommandPool(engine->device, &pool, NULL, &engine->pool));
    const VkCommandBufferAllocateInfo buffers = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                 .commandPool = engine->pool,
                                                 .commandBufferCount = FRAMES_IN_FLIGHT};
    CHECK(vkAllocateCommandBuffers(engine->device, &buffers, engine->commands));
    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO,
                                     .flags = VK_FENCE_CREATE_SIGNALED_BIT};
    for (int i = 0; i < FRAMES_IN_FLIGHT; ++i) CHECK(vkCreateFence(engine->device, &fence, NULL, &engine->fences[i]));
}

static VkDeviceMemory allocate(const Engine* engine, VkMemoryRequirements needs, VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties kinds;
    vkGetPhysicalDeviceMemoryProperties(engine->physical_device, &kinds);
    uint32_t type = 0;
    while (type < kinds.memoryTypeCount &&
           !((needs.memoryTypeBits >> type & 1) && (kinds.memoryTypes[type].propertyFlags & flags) == flags))
        ++type;
    require(type < kinds.memoryTypeCount, "finding a kind of memory");
    const VkMemoryAllocateInfo request = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size, .memoryTypeIndex = type};
    VkDeviceMemory memory;
    CHECK(vkAllocateMemory(engine->device, &request, NULL, &memory));
    return memory;
}

static Image create_image(const Engine* engine, VkFormat format, VkImageUsageFlags usage, VkImageLayout layout) {
    Image image = {.format = format, .usage = usage, .layout = layout};
    const VkImageCreateInfo create = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                      .imageType = VK_IMAGE_TYPE_2D,
                                      .format = format,
                                      .extent = {WIDTH, HEIGHT, 1},
                                      .mipLevels = 1,
                                      .arrayLayers = 1,
                                      .samples = VK_SAMPLE_COUNT_1_BIT,
                                      .usage = usage};
    CHECK(vkCreateImage(engine->device, &create, NULL, &image.handle));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(engine->device, image.handle, &needs);
    image.memory = allocate(engine, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    CHECK(vkBindImageMemory(engine->device, image.handle, image.memory, 0));
    return image;
}

static void put_in_layout(VkCommandBuffer commands, const Image* image, VkImageLayout from, VkImageLayout to) {
    const VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                          .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                          .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                          .oldLayout = from,
                                          .newLayout = to,
                                          .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .image = image->handle,
                                          .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL,
                         0, NULL, 1, &barrier);
}

static void create_images(Engine* engine) {
    const VkImageUsageFlags written = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT;
    engine->color = create_image(engine, VK_FORMAT_R16G16B16A16_SFLOAT, written | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                                 VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    engine->depth = create_image(engine, VK_FORMAT_D32_SFLOAT,
                                 VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
                                 VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL);
    engine->final_color = create_image(engine, VK_FORMAT_R16G16B16A16_SFLOAT, written | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
                                       VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    engine->final_depth = create_image(engine, VK_FORMAT_R32_SFLOAT, written, VK_IMAGE_LAYOUT_GENERAL);
    engine->screen =
        create_image(engine, VK_FORMAT_R8G8B8A8_SRGB, VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
                     VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    /* The render pass sets the layouts of `color` and `depth`. */
    const Image* const fresh[] = {&engine->final_color, &engine->final_depth, &engine->screen};
    VkCommandBuffer commands = engine_begin_frame(engine);
    for (int i = 0; i < 3; ++i) put_in_layout(commands, fresh[i], VK_IMAGE_LAYOUT_UNDEFINED, fresh[i]->layout);
    engine_submit_frame(engine);
}

static void create_pass(Engine* engine) {
    const Image* const images[] = {&engine->color, &engine->depth};
    const VkImageAspectFlags aspects[] = {VK_IMAGE_ASPECT_COLOR_BIT, VK_IMAGE_ASPECT_DEPTH_BIT};
    VkAttachmentDescription attachments[2];
    for (int i = 0; i < 2; ++i) {
        attachments[i] = (VkAttachmentDescription){.format = images[i]->format,
                                                   .samples = VK_SAMPLE_COUNT_1_BIT,
                                                   .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                                   .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                                   .finalLayout = images[i]->layout};
        const VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                            .image = images[i]->handle,
                                            .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                            .format = images[i]->format,
                                            .subresourceRange = {aspects[i], 0, 1, 0, 1}};
        CHECK(vkCreateImageView(engine->device, &view, NULL, &engine->attachments[i]));
    }
    const VkAttachmentReference color = {0, engine->color.layout}, depth = {1, engine->depth.layout};
    const VkSubpassDescription subpass = {
        .colorAttachmentCount = 1, .pColorAttachments = &color, .pDepthStencilAttachment = &depth};
    /* The frames in flight share their images. */
    const VkSubpassDependency after_last_frame = {
        .srcSubpass = VK_SUBPASS_EXTERNAL,
        .srcStageMask = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
        .dstStageMask = VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    const VkRenderPassCreateInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                         .attachmentCount = 2,
                                         .pAttachments = attachments,
                                         .subpassCount = 1,
                                         .pSubpasses = &subpass,
                                         .dependencyCount = 1,
                                         .pDependencies = &after_last_frame};
    CHECK(vkCreateRenderPass(engine->device, &pass, NULL, &engine->pass));
    const VkFramebufferCreateInfo framebuffer = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                                 .renderPass = engine->pass,
                                                 .attachmentCount = 2,
                                                 .pAttachments = engine->attachments,
                                                 .width = WIDTH,
                                                 .height = HEIGHT,
                                                 .layers = 1};
    CHECK(vkCreateFramebuffer(engine->device, &framebuffer, NULL, &engine->framebuffer));
}

static VkPipelineShaderStageCreateInfo load_stage(const Engine* engine, VkShaderStageFlagBits kind,
                                                  const uint32_t* code, size_t size) {
    VkPipelineShaderStageCreateInfo stage = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = kind, .pName = "main"};
    const VkShaderModuleCreateInfo module = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = code};
    CHECK(vkCreateShaderModule(engine->device, &module, NULL, &stage.module));
    return stage;
}

static void create_pipeline(Engine* engine) {
    const VkPushConstantRange camera = {VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(Camera)};
    const VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                               .pushConstantRangeCount = 1,
                                               .pPushConstantRanges = &camera};
    CHECK(vkCreatePipelineLayout(engine->device, &layout, NULL, &engine->pipeline_layout));
    const VkPipelineShaderStageCreateInfo stages[] = {
        load_stage(engine, VK_SHADER_STAGE_VERTEX_BIT, vertex_code, sizeof vertex_code),
        load_stage(engine, VK_SHADER_STAGE_FRAGMENT_BIT, fragment_code, sizeof fragment_code)};
    const VkPipelineVertexInputStateCreateInfo input = {.sType =
                                                            VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP};
    const VkPipelineViewportStateCreateInfo viewport = {.sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                                        .viewportCount = 1,
                                                        .pViewports = &(VkViewport){0, 0, WIDTH, HEIGHT, 0, 1},
                                                        .scissorCount = 1,
                                                        .pScissors = &(VkRect2D){{0, 0}, {WIDTH, HEIGHT}}};
    const VkPipelineRasterizationStateCreateInfo raster = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineDepthStencilStateCreateInfo depth = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = VK_TRUE,
        .depthCompareOp = VK_COMPARE_OP_GREATER};
    const VkPipelineColorBlendStateCreateInfo blend = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf}};
    const VkGraphicsPipelineCreateInfo create = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                                 .stageCount = 2,
                                                 .pStages = stages,
                                                 .pVertexInputState = &input,
                                                 .pInputAssemblyState = &assembly,
                                                 .pViewportState = &viewport,
                                                 .pRasterizationState = &raster,
                                                 .pMultisampleState = &samples,
                                                 .pDepthStencilState = &depth,
                                                 .pColorBlendState = &blend,
                                                 .layout = engine->pipeline_layout,
                                                 .renderPass = engine->pass};
    CHECK(vkCreateGraphicsPipelines(engine->device, VK_NULL_HANDLE, 1, &create, NULL, &engine->pipeline));
    for (int i = 0; i < 2; ++i) vkDestroyShaderModule(engine->device, stages[i].module, NULL);
}

static void create_pixels(Engine* engine) {
    const VkBufferCreateInfo create = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                       .size = sizeof(uint32_t) * WIDTH * HEIGHT,
                                       .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    CHECK(vkCreateBuffer(engine->device, &create, NULL, &engine->pixels));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(engine->device, engine->pixels, &needs);
    engine->pixel_memory =
        allocate(engine, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    CHECK(vkBindBufferMemory(engine->device, engine->pixels, engine->pixel_memory, 0));
}

void engine_start(Engine* engine, bool validate) {
    *engine = (Engine){0};
    create_instance(engine, validate);
    open_first_device(engine);
    create_frames(engine);
    create_images(engine);
    create_pass(engine);
    create_pipeline(engine);
    create_pixels(engine);
}

void engine_stop(Engine* engine) {
    VkDevice device = engine->device;
    CHECK(vkDeviceWaitIdle(device));
    vkDestroyBuffer(device, engine->pixels, NULL);
    vkFreeMemory(device, engine->pixel_memory, NULL);
    vkDestroyPipeline(device, engine->pipeline, NULL);
    vkDestroyPipelineLayout(device, engine->pipeline_layout, NULL);
    vkDestroyFramebuffer(device, engine->framebuffer, NULL);
    vkDestroyRenderPass(device, engine->pass, NULL);
    for (int i = 0; i < 2; ++i) vkDestroyImageView(device, engine->attachments[i], NULL);
    const Image images[] = {engine->color, engine->depth, engine->final_color, engine->final_depth, engine->screen};
    for (size_t i = 0; i < sizeof images / sizeof *images; ++i) {
        vkDestroyImage(device, images[i].handle, NULL);
        vkFreeMemory(device, images[i].memory, NULL);
    }
    for (int i = 0; i < FRAMES_IN_FLIGHT; ++i) vkDestroyFence(device, engine->fences[i], NULL);
    vkDestroyCommandPool(device, engine->pool, NULL);
    vkDestroyDevice(device, NULL);
    vkDestroyInstance(engine->instance, NULL);
}

VkCommandBuffer engine_begin_frame(Engine* engine) {
    const unsigned slot = engine->frame % FRAMES_IN_FLIGHT;
    CHECK(vkWaitForFences(engine->device, 1, &engine->fences[slot], VK_TRUE, UINT64_MAX));
    CHECK(vkResetFences(engine->device, 1, &engine->fences[slot]));
    const VkCommandBufferBeginInfo once = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                           .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    CHECK(vkBeginCommandBuffer(engine->commands[slot], &once));
    return engine->commands[slot];
}

void engine_draw_floor(const Engine* engine, VkCommandBuffer commands, const Camera* camera, const float sky[3]) {
    const VkClearValue clears[] = {{.color.float32 = {sky[0], sky[1], sky[2], 1}}, {.depthStencil.depth = 0}};
    const VkRenderPassBeginInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                        .renderPass = engine->pass,
                                        .framebuffer = engine->framebuffer,
                                        .renderArea.extent = {WIDTH, HEIGHT},
                                        .clearValueCount = 2,
                                        .pClearValues = clears};
    vkCmdBeginRenderPass(commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, engine->pipeline);
    vkCmdPushConstants(commands, engine->pipeline_layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof *camera, camera);
    vkCmdDraw(commands, 4, 1, 0, 0);
    vkCmdEndRenderPass(commands);
}

void engine_submit_frame(Engine* engine) {
    const unsigned slot = engine->frame++ % FRAMES_IN_FLIGHT;
    CHECK(vkEndCommandBuffer(engine->commands[slot]));
    const VkSubmitInfo work = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &engine->commands[slot]};
    CHECK(vkQueueSubmit(engine->queue, 1, &work, engine->fences[slot]));
}

const unsigned char* engine_take_picture(Engine* engine) {
    const VkImageSubresourceLayers whole = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkImageBlit blit = {whole, {{0}, {WIDTH, HEIGHT, 1}}, whole, {{0}, {WIDTH, HEIGHT, 1}}};
    const VkBufferImageCopy copy = {.imageSubresource = whole, .imageExtent = {WIDTH, HEIGHT, 1}};
    const VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT,
                                     VK_ACCESS_HOST_READ_BIT};
    const Image *from = &engine->final_color, *screen = &engine->screen;
    VkCommandBuffer commands = engine_begin_frame(engine);
    vkCmdBlitImage(commands, from->handle, from->layout, screen->handle, screen->layout, 1, &blit, VK_FILTER_NEAREST);
    put_in_layout(commands, screen, screen->layout, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    vkCmdCopyImageToBuffer(commands, screen->handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, engine->pixels, 1, &copy);
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0, NULL,
                         0, NULL);
    engine_submit_frame(engine);
    CHECK(vkQueueWaitIdle(engine->queue));
    void* mapped;
    CHECK(vkMapMemory(engine->device, engine->pixel_memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    return mapped;
}
