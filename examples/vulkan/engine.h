/* A stand-in for your engine: plain Vulkan 1.1 with no window, which knows nothing of Ooze. It exits on any failure. */
#ifndef ENGINE_H
#define ENGINE_H

#include <stdbool.h>
#include <vulkan/vulkan.h>

enum { WIDTH = 320, HEIGHT = 200, FRAMES_IN_FLIGHT = 2 };

typedef struct Image {
    VkImage handle;
    VkDeviceMemory memory;
    VkFormat format;
    VkImageUsageFlags usage;
    VkImageLayout layout; /* the layout between passes */
} Image;

typedef struct Camera {
    float clip_from_eye[16]; /* with reversed depth */
    float eye[3];
} Camera;

typedef struct Engine {
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    VkQueue queue;
    uint32_t queue_family;

    VkCommandPool pool;
    VkCommandBuffer commands[FRAMES_IN_FLIGHT];
    VkFence fences[FRAMES_IN_FLIGHT];
    unsigned frame;

    Image color, depth;             /* the opaque scene */
    Image final_color, final_depth; /* the scene with the slime */
    Image screen;                   /* stands in for a swapchain image */
    VkImageView attachments[2];
    VkRenderPass pass;
    VkFramebuffer framebuffer;
    VkPipelineLayout pipeline_layout;
    VkPipeline pipeline;
    VkBuffer pixels;
    VkDeviceMemory pixel_memory;
} Engine;

/* With `validate`, the validation layer prints what it finds. */
void engine_start(Engine* engine, bool validate);
void engine_stop(Engine* engine);

/* Waits for the frame before last, and returns a command buffer to record in. */
VkCommandBuffer engine_begin_frame(Engine* engine);
void engine_draw_floor(const Engine* engine, VkCommandBuffer commands, const Camera* camera, const float sky[3]);
void engine_submit_frame(Engine* engine);
/* Waits for the GPU, and returns `final_color` as sRGB bytes with alpha. Call at most once. */
const unsigned char* engine_take_picture(Engine* engine);

#endif
