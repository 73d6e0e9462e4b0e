// Binding by name. docs/kernels.md lists the mistakes that do not compile.
#include "gpu/bindings.h"

#include <gmock/gmock.h>

namespace {

using namespace ooze::gpu;
using testing::ElementsAre, testing::FieldsAre;

struct Depth {};
struct Heights {};
struct Sums {};
struct Unused {};

using Summing = Kernel<16, SlotUse<Depth, OOZE_GPU_SAMPLE_IMAGE>, SlotUse<Heights, OOZE_GPU_WRITE_BUFFER>,
                       SlotUse<Sums, OOZE_GPU_WRITE_BUFFER>>;

TEST(Bindings, reach_their_slots_in_any_order_and_those_unused_are_dropped) {
    const auto common = join(write_buffer(Sums{}, 11), uniforms(Unused{}, 12));
    EXPECT_THAT(Summing::select(join(common, read_buffer(Heights{}, 13), fetch_image(Depth{}, 14))),
                ElementsAre(FieldsAre(0U, OOZE_GPU_FETCH_IMAGE, 14U), FieldsAre(1U, OOZE_GPU_READ_BUFFER, 13U),
                            FieldsAre(2U, OOZE_GPU_WRITE_BUFFER, 11U)));
}

TEST(Bindings, may_not_widen_a_use_or_change_its_kind) {
    EXPECT_FALSE(is_allowed(OOZE_GPU_WRITE_BUFFER, OOZE_GPU_READ_BUFFER));
    EXPECT_FALSE(is_allowed(OOZE_GPU_READ_BUFFER, OOZE_GPU_UNIFORMS));
    EXPECT_FALSE(is_allowed(OOZE_GPU_SAMPLE_IMAGE, OOZE_GPU_WRITE_IMAGE));
}

} // namespace
