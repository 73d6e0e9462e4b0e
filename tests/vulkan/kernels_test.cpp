#include <gmock/gmock.h>

#include <bit>
#include <set>

#include "vulkan/screen.h"

namespace {

using namespace test;

std::vector<const OozeGpuKernel*> listed_kernels() {
    std::vector<const OozeGpuKernel*> all;
    for (const OozeGpuKernel* const* kernel = ooze_gpu_kernels(); *kernel != nullptr; ++kernel) all.push_back(*kernel);
    return all;
}

/// The bytes of a module's Workgroup variables, with a vec3 as large as a vec4. See the SPIR-V specification,
/// section 3.
uint32_t shared_bytes_of(const OozeGpuShader& shader) {
    constexpr uint32_t kBool = 20, kFloat = 22, kVector = 23, kMatrix = 24, kArray = 28, kStruct = 30, kPointer = 32,
                       kConstant = 43, kVariable = 59, kWorkgroup = 4;
    std::map<uint32_t, uint32_t> values; // a type's size, or a constant's value
    uint32_t total = 0;
    for (size_t at = 5; at < shader.word_count; at += shader.spirv[at] >> 16) {
        const std::span operands(shader.spirv + at + 1, (shader.spirv[at] >> 16) - 1);
        const uint32_t opcode = shader.spirv[at] & 0xffff;
        if (opcode >= kBool && opcode <= kFloat) values[operands[0]] = 4;
        if (opcode == kVector) values[operands[0]] = 4 * std::bit_ceil(operands[2]);
        if (opcode == kMatrix) values[operands[0]] = values[operands[1]] * operands[2];
        if (opcode == kArray) values[operands[0]] = values[operands[1]] * values[operands[2]];
        for (size_t i = 1; opcode == kStruct && i < operands.size(); ++i) values[operands[0]] += values[operands[i]];
        if (opcode == kPointer) values[operands[0]] = values[operands[2]];
        if (opcode == kConstant) values[operands[1]] = operands[2];
        if (opcode == kVariable && operands[2] == kWorkgroup) total += values[operands[0]];
    }
    return total;
}

/// Passes commands on to a runner, and holds each dispatch against the table.
struct Auditor {
    void audit(const OozeGpuCommand& command) {
        ASSERT_NE(command.type, OOZE_GPU_DRAW);
        if (command.type != OOZE_GPU_DISPATCH) return;
        const auto& [shader, arguments, groups] = command.as.dispatch;
        if (!seen.insert(shader->name).second) return;
        SCOPED_TRACE(shader->name);
        const auto listed = std::ranges::find(kernels, shader, &OozeGpuKernel::shader);
        ASSERT_NE(listed, kernels.end());
        EXPECT_THAT((*listed)->constant_size, testing::AnyOf(0U, arguments.constant_size));
        EXPECT_EQ(arguments.binding_count, (*listed)->slot_count);
        const std::span bindings(arguments.bindings, arguments.binding_count);
        for (const auto& [slot, use] : std::span((*listed)->slots, (*listed)->slot_count)) {
            const auto bound = std::ranges::find(bindings, slot, &OozeGpuBinding::slot);
            ASSERT_NE(bound, bindings.end()) << slot;
            const bool is_narrower = (use == OOZE_GPU_SAMPLE_IMAGE && bound->use == OOZE_GPU_FETCH_IMAGE) ||
                                     (use == OOZE_GPU_WRITE_BUFFER && bound->use == OOZE_GPU_READ_BUFFER);
            EXPECT_TRUE(bound->use == use || is_narrower) << "slot " << slot << ": " << bound->use << " for " << use;
        }
    }

    OozeGpuRunner functions() {
        return {.version = OOZE_GPU_VERSION,
                .user = this,
                .new_id = [](void* user) { return next_of(user).new_id(next_of(user).user); },
                .submit =
                    [](void* user, const OozeGpuCommand* commands, size_t count) {
                        for (const auto& command : std::span(commands, count))
                            static_cast<Auditor*>(user)->audit(command);
                        return next_of(user).submit(next_of(user).user, commands, count);
                    },
                .read = [](void* user, OozeGpuId result, void* data,
                           size_t size) { return next_of(user).read(next_of(user).user, result, data, size); },
                .error = [](void* user) { return next_of(user).error(next_of(user).user); }};
    }
    static const OozeGpuRunner& next_of(void* user) { return static_cast<Auditor*>(user)->next; }

    const OozeGpuRunner& next;
    std::vector<const OozeGpuKernel*> kernels = listed_kernels();
    std::set<std::string> seen;
};

class Kernels : public OnEngine {};

TEST_F(Kernels, are_described_and_keep_within_the_stated_limits) {
    std::map<std::string, const OozeGpuKernel*> by_name;
    for (const OozeGpuKernel* kernel : listed_kernels()) {
        SCOPED_TRACE(kernel->shader->name);
        EXPECT_TRUE(by_name.emplace(kernel->shader->name, kernel).second);
        const std::span slots(kernel->slots, kernel->slot_count);
        const auto count = [&](OozeGpuUse use) { return std::ranges::count(slots, use, &OozeGpuSlot::use); };
        for (uint32_t i = 0; i < slots.size(); ++i) EXPECT_EQ(slots[i].slot, i) << "slots are dense";
        EXPECT_LE(count(OOZE_GPU_READ_BUFFER) + count(OOZE_GPU_WRITE_BUFFER), ooze::vulkan::kMaxStorageBuffers);
        EXPECT_LE(count(OOZE_GPU_WRITE_IMAGE), 4) << "which every device has";
        EXPECT_LE(kernel->constant_size, 128U);
        EXPECT_LE(shared_bytes_of(*kernel->shader), ooze::vulkan::kMaxSharedMemory);
        EXPECT_THAT(kernel->group_size[0] * kernel->group_size[1] * kernel->group_size[2],
                    testing::AllOf(testing::Gt(0U), testing::Le(ooze::vulkan::kMaxGroupSize)));
    }
    EXPECT_EQ(shared_bytes_of(*by_name.at("walls.comp")->shader), 216U * 4);
    const OozeGpuKernel& copy = *by_name.at("copy.comp");
    std::multiset<OozeGpuUse> uses;
    for (const OozeGpuSlot& slot : std::span(copy.slots, copy.slot_count)) uses.insert(slot.use);
    EXPECT_THAT(uses, testing::ElementsAre(OOZE_GPU_SAMPLE_IMAGE, OOZE_GPU_SAMPLE_IMAGE, OOZE_GPU_WRITE_IMAGE,
                                           OOZE_GPU_WRITE_IMAGE));
    EXPECT_THAT(copy.group_size, testing::ElementsAre(8, 8, 1));
}

TEST_F(Kernels, are_all_compiled_by_create_unless_it_is_lazy) {
    OozeVulkanDef def = engine.def();
    for (const int lazy : {1, 0}) {
        def.lazy = lazy;
        OozeVulkan* vulkan = nullptr;
        ASSERT_EQ(ooze_vulkan_create(&def, &vulkan), OOZE_OK);
        ooze_vulkan_destroy(vulkan);
        EXPECT_EQ(spy.compiled, lazy ? 0 : int(listed_kernels().size()));
    }
}

TEST_F(Kernels, of_a_world_of_every_kind_are_listed_and_none_is_compiled_in_mid_game) {
    Auditor auditor = {engine.runner()};
    const OozeGpuRunner audited = auditor.functions();
    const TempFolder folder;
    Play play(every_kind(folder), {OOZE_BACKEND_GPU, 1, &audited});
    const Screen screen(engine, {0.3, 1.2, 2}, {64, 48});
    Still still;
    play.step(4);
    for (int frame = 0; frame < 3; ++frame) {
        stage::check(ooze_world_step(play.simulation.world(), OOZE_STEP_SECONDS));
        engine.frame([&] {
            screen.draw(play.simulation.world());
            still = screen.take();
        });
    }
    engine.wait();
    EXPECT_GT(screen.covered(still), 300);
    EXPECT_EQ(spy.compiled, 0);
    EXPECT_THAT(auditor.seen, testing::IsSupersetOf({"substep.comp", "surface.comp", "photons.comp", "deform_soft.comp",
                                                     "deform.comp", "decals.comp", "waves.comp", "sprite_bodies.comp",
                                                     "round_large_particles.comp"}));
}

} // namespace
