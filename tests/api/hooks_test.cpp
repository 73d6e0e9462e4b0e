// User data on bodies, and the host's allocator.
#include <gtest/gtest.h>

#include <map>
#include <mutex>

#include "bench/bare_world.h"

namespace {

using bench::default_def;
using stage::check;

OozeBody add_goo(OozeWorld* world) {
    OozeGooDef def = default_def(ooze_goo_def_init);
    def.cell_size = 0.05f;
    OozeBody body = {OOZE_BODY_GOO};
    check(ooze_goo_create(world, &def, &body.as.goo));
    return body;
}

OozeBody add_soft(OozeWorld* world) {
    const OozeSoftDef def = default_def(ooze_soft_def_init);
    OozeBody body = {OOZE_BODY_SOFT};
    check(ooze_soft_create(world, &def, &body.as.soft));
    return body;
}

void* user_data_of(OozeWorld* world, OozeBody body) {
    void* pointer = nullptr;
    check(ooze_body_get_user_data(world, body, &pointer));
    return pointer;
}

TEST(UserData, belongs_to_one_body_and_is_found_from_a_hit) {
    const stage::WorldHandle handle = bench::make_bare_world(true);
    OozeWorld* world = handle.get();
    const OozeBody goo = add_goo(world);
    const OozeBody box = {OOZE_BODY_COLLIDER, {.collider = bench::add_box(world, glm::vec3(1), {5, 0.5, 0})}};
    int hero = 0;
    int crate = 0;
    EXPECT_EQ(user_data_of(world, goo), nullptr);
    check(ooze_body_set_user_data(world, goo, &hero));
    check(ooze_body_set_user_data(world, box, &crate));
    const auto hit = stage::fetch<OozeHit>(ooze_world_cast_ray, world, value_ptr(glm::dvec3(0, 0.5, 3)),
                                           value_ptr(glm::vec3(0, 0, -1)), 10.0, nullptr);
    EXPECT_EQ(user_data_of(world, hit.body), &hero);
    EXPECT_EQ(user_data_of(world, box), &crate);
    EXPECT_EQ(ooze_body_set_user_data(world, {}, &hero), OOZE_BAD_ARGUMENT);

    check(ooze_goo_destroy(world, goo.as.goo));
    EXPECT_EQ(ooze_body_set_user_data(world, goo, &hero), OOZE_STALE_ID);
    const OozeBody successor = add_goo(world);
    ASSERT_EQ(successor.as.goo.index, goo.as.goo.index);
    EXPECT_EQ(user_data_of(world, successor), nullptr);

    OozeBytes snapshot;
    check(ooze_world_save(world, nullptr, &snapshot));
    check(ooze_world_load(world, &snapshot));
    EXPECT_EQ(user_data_of(world, box), nullptr);
}

/// Installs itself while it lasts.
class CountingAllocator {
public:
    CountingAllocator() {
        const OozeAllocator allocator = {allocate, deallocate, this};
        check(ooze_set_allocator(&allocator));
    }
    CountingAllocator(const CountingAllocator&) = delete;
    CountingAllocator& operator=(const CountingAllocator&) = delete;
    ~CountingAllocator() { ooze_set_allocator(nullptr); }

    size_t bytes = 0;
    size_t limit = SIZE_MAX;

private:
    static void* allocate(void* user, size_t size, size_t alignment) {
        auto& self = *static_cast<CountingAllocator*>(user);
        const std::scoped_lock lock(self.mutex_);
        if (self.bytes + size > self.limit) return nullptr;
        void* memory = operator new(size, std::align_val_t(alignment));
        self.alignments_[memory] = alignment;
        self.bytes += size;
        return memory;
    }
    static void deallocate(void* user, void* memory, size_t size) {
        auto& self = *static_cast<CountingAllocator*>(user);
        const std::scoped_lock lock(self.mutex_);
        operator delete(memory, std::align_val_t(self.alignments_.at(memory)));
        self.alignments_.erase(memory);
        self.bytes -= size;
    }

    std::mutex mutex_;
    std::map<void*, size_t> alignments_;
};

TEST(Allocator, serves_a_worlds_memory_and_gets_all_of_it_back) {
    CountingAllocator allocator;
    stage::WorldHandle world = bench::make_bare_world(true);
    add_goo(world.get());
    add_soft(world.get());
    for (int step = 0; step < 5; ++step) check(ooze_world_step(world.get(), OOZE_STEP_SECONDS));
    const auto stats = stage::fetch<OozeWorldStats>(ooze_world_get_stats, world.get());
    EXPECT_GE(allocator.bytes, stats.memory + stats.soft_memory);
    EXPECT_EQ(ooze_set_allocator(nullptr), OOZE_BAD_ARGUMENT) << "a world exists";
    world.reset();
    EXPECT_EQ(allocator.bytes, 0U);
}

TEST(Allocator, a_null_result_is_out_of_memory_and_the_world_goes_on) {
    CountingAllocator allocator;
    const stage::WorldHandle world = bench::make_bare_world(true);
    add_goo(world.get());
    allocator.limit = allocator.bytes + 100'000;
    const OozeGooDef def = default_def(ooze_goo_def_init);
    OozeGooId id;
    EXPECT_EQ(ooze_goo_create(world.get(), &def, &id), OOZE_OUT_OF_MEMORY);
    allocator.limit = SIZE_MAX;
    EXPECT_EQ(ooze_world_step(world.get(), OOZE_STEP_SECONDS), OOZE_OK);
}

} // namespace
