#include "render/volume.h"

#include "ooze_shaders.h"

namespace ooze::render {
namespace {

DrawnBody drawn_body(const Subject& subject, int number, dvec3 eye) {
    const auto cell = float(subject.cell_size);
    const dvec3 first = floor(subject.bounds.center() / (4 * subject.cell_size));
    const Look& look = subject.look;
    return {.first_key = ivec4(ivec3(first), number),
            .corner = first * 4.0 * subject.cell_size - eye,
            .cell_size = cell,
            .radius = float(subject.radius / cell),
            .ior = look.ior,
            .eye_radius = float(subject.eye_radius() / cell),
            .blink = subject.blink,
            .absorption = look.absorption * cell,
            .scattering = look.scattering * cell,
            .emission = look.emission * cell,
            .dispersion = look.dispersion,
            .up = subject.up,
            .roughness = look.roughness,
            .particles = subject.particles,
            .bubbles = look.bubbles,
            .margin = float(subject.margin() / cell),
            .is_asleep = int(subject.is_asleep),
            .seed = subject.seed,
            .swell = subject.swell};
}

} // namespace

Volume::Volume(gpu::Queue& queue, PassTimer& timer)
    : queue_(queue),
      timer_(timer),
      entries_(queue),
      bodies_(queue),
      eyes_(queue),
      bubbles_(queue),
      atlas_(queue),
      flow_atlas_(queue) {}

bool Volume::update(const Subjects& subjects, dvec3 eye) {
    const bool has_moved = std::exchange(revision_, subjects.revision) != subjects.revision;
    const bool has_aged = std::exchange(steps_, subjects.steps) != subjects.steps;
    const bool has_new_eye = std::exchange(eye_, eye) != eye;
    const uint32_t old_mask = fill_.table_mask;
    if (has_moved) fill_ = subjects.fill();
    if (fill_.capacity == 0) return false;
    if (!has_moved && !has_aged && !has_new_eye) return true;
    timer_.start("volume");
    pose(subjects, eye);
    int most_bubbles = 0;
    for (const Subject& subject : subjects.bodies) most_bubbles = max(most_bubbles, subject.look.bubbles);
    // Bubbles rise in goo that sleeps, and only new bricks clear their marks.
    if (!has_moved && !(has_aged && most_bubbles > 0)) return true;
    make_bricks(old_mask == fill_.table_mask);
    if (most_bubbles > 0) place_bubbles(int(subjects.bodies.size()), most_bubbles);
    return true;
}

DrawConstants Volume::constants(int first, int end) const {
    constexpr uint64_t kClockSteps = 1 << 20; // the clock starts again before a float grows too coarse for it
    return {.table_mask = fill_.table_mask,
            .block_capacity = fill_.capacity,
            .point_stride = fill_.point_size / int(sizeof(vec4)),
            .clock = float(double(steps_ % kClockSteps) * OOZE_STEP_SECONDS),
            .first = first,
            .end = end};
}

gpu::Bindings Volume::surface() const {
    return {
        entries_.read_at(kEntriesSlot), bodies_.read_at(kBodiesSlot), {kAtlasSlot, OOZE_GPU_SAMPLE_IMAGE, atlas_.id()}};
}

void Volume::pose(const Subjects& subjects, dvec3 eye) {
    std::vector<DrawnBody> bodies;
    bodies.reserve(subjects.bodies.size());
    int particles = 0, bubbles = 0;
    for (const Subject& subject : subjects.bodies) {
        DrawnBody& body = bodies.emplace_back(drawn_body(subject, int(bodies.size()), eye));
        body.first_particle = std::exchange(particles, particles + body.particles);
        body.first_bubble = std::exchange(bubbles, bubbles + body.bubbles);
    }
    bodies_.assign(bodies);
    eyes_.reserve(2 * bodies.size() * sizeof(Eye));
    bubbles_.reserve(bubbles * sizeof(vec4));
    const int count = int(bodies.size());
    queue_.dispatch(shaders::poses_comp,
                    {read(kStatesSlot, fill_.states), bodies_.write_at(kBodiesSlot), eyes_.write_at(kEyesSlot)},
                    constants(0, count), divide_up(count, kTileSize));
}

void Volume::make_bricks(bool has_old_ones) {
    constexpr int kMaxGroups = 4096;
    const int layers = divide_up(fill_.capacity, kAtlasBricks * kAtlasBricks);
    if (layers > atlas_layers_) {
        atlas_.create(kAtlasBricks * kBrickSide, kAtlasBricks * kBrickSide, layers * kBrickSide, OOZE_GPU_RGBA16F);
        flow_atlas_.create(kAtlasBricks * kFlowSide, kAtlasBricks * kFlowSide, layers * kFlowSide, OOZE_GPU_RGBA16F);
        atlas_layers_ = layers;
        has_old_ones = false;
    }
    entries_.reserve((fill_.table_mask + size_t(1)) * sizeof(uvec4));
    DrawConstants all = constants(0, 0);
    all.pass = int(has_old_ones);
    queue_.dispatch(shaders::bricks_comp,
                    {read(kTableSlot, fill_.table),
                     read(kKeysSlot, fill_.keys),
                     read(kNodesSlot, fill_.nodes),
                     read(kFlowsSlot, fill_.flows),
                     bodies_.read_at(kBodiesSlot),
                     entries_.write_at(kEntriesSlot),
                     {kAtlasSlot, OOZE_GPU_WRITE_IMAGE, atlas_.id()},
                     {kFlowAtlasSlot, OOZE_GPU_WRITE_IMAGE, flow_atlas_.id()}},
                    all, min(fill_.capacity, kMaxGroups));
}

void Volume::place_bubbles(int bodies, int most) {
    queue_.dispatch(shaders::bubbles_comp,
                    {entries_.write_at(kEntriesSlot),
                     bodies_.read_at(kBodiesSlot),
                     {kAtlasSlot, OOZE_GPU_SAMPLE_IMAGE, atlas_.id()},
                     points(),
                     bubbles_.write_at(kBubblesSlot)},
                    constants(0, bodies), divide_up(most, kTileSize), bodies);
}

} // namespace ooze::render
