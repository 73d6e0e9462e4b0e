#include "render/renderer.h"

#include <glm/gtc/type_ptr.hpp>

#include "core/error.h"
#include "ooze_shaders.h"

namespace ooze {
namespace {

#include "render/layout.glsl"

constexpr double kFilterReach = 2;  // cells from a particle to the surface, at most
constexpr double kEyeRadius = 0.19; // of the body's

View view_of(const OozeViewDef& def) {
    const glm::dmat4 clip_from_eye = glm::make_mat4(def.clip_from_eye);
    if (!std::isnormal(determinant(clip_from_eye)) || !std::isfinite(length(load3(def.eye)))) {
        throw Error(OOZE_BAD_ARGUMENT, "the view needs a finite eye and an invertible clip_from_eye");
    }
    if (def.width == 0 || def.height == 0) throw Error(OOZE_BAD_ARGUMENT, "the view needs a width and a height");
    const vec3 sun = load3(def.sun_direction);
    View view = {.clip_from_eye = clip_from_eye,
                 .eye_from_clip = inverse(clip_from_eye),
                 .to_sun = length(sun) > 0 ? -normalize(sun) : vec3(0, 1, 0),
                 .near_depth = def.reversed_depth != 0 ? 1.0f : 0.0f,
                 .sun_irradiance = vec4(load3(def.sun_irradiance), 0),
                 .sky = {}};
    for (int i = 0; i < 9; ++i) view.sky[i] = vec4(load3(def.sky[i]), 0);
    return view;
}

DrawnBody drawn_body(Goos& goos, int body, dvec3 eye) {
    const Goo& goo = goos[body];
    const double cell = goo.body.cell_size;
    const Box<double> bounds = goos.solver().sure_bounds(body).grown(kFilterReach * cell);
    const dvec3 first = floor(bounds.low / (4 * cell));
    const Look& look = goo.look;
    return {.first_key = ivec4(ivec3(first), body),
            .corner = first * 4.0 * cell - eye,
            .cell_size = float(cell),
            .cells = bounds.high / cell - first * 4.0,
            .ior = look.ior,
            .absorption = look.absorption,
            .scattering = look.scattering,
            .eye_radius = goo.controls.has_eyes() ? float(kEyeRadius * goo.body.radius / cell) : 0,
            .blink = goo.controls.blink()};
}

/// The first pixel, and the one past the last, within which goo or its eyes may be seen.
glm::ivec4 pixels_of(Goos& goos, const OozeViewDef& view) {
    const glm::dmat4 clip_from_eye = glm::make_mat4(view.clip_from_eye);
    const glm::dvec2 size(view.width, view.height);
    Box<double> screen;
    for (int body = 0; body < goos.count(); ++body) {
        const Box<double> bounds = goos.solver().sure_bounds(body).grown(
            max(kFilterReach * goos[body].body.cell_size, 2 * kEyeRadius * goos[body].body.radius));
        for (int corner = 0; corner < 8; ++corner) {
            const glm::dvec4 clip =
                clip_from_eye *
                glm::dvec4(bounds.low + bounds.size() * dvec3(tile_corner(corner)) - load3(view.eye), 1);
            if (clip.w <= 0) return {0, 0, size};
            screen.include(dvec3(clip) / clip.w * 0.5 + 0.5);
        }
    }
    return {floor(clamp(glm::dvec2(screen.low), 0.0, 1.0) * size),
            ceil(clamp(glm::dvec2(screen.high), 0.0, 1.0) * size)};
}

DrawConstants constants_for(const FillView& fill, int bodies) { return {fill.table_mask, fill.capacity, bodies, 0}; }
gpu::Binding read(uint32_t slot, gpu::Id buffer) { return {slot, OOZE_GPU_READ_BUFFER, buffer}; }
int groups_for(uint32_t pixels) { return divide_up(int(pixels), kPixelGroupSide); }

} // namespace

Renderer::Renderer(World& world, gpu::Queue& queue)
    : world_(world), queue_(queue), view_(queue), bodies_(queue), ranges_(queue), no_grid_(queue) {
    no_grid_.assign(std::vector<GridCounts>(1));
}

Renderer::~Renderer() { queue_.destroy(atlas_); }

void Renderer::make_bricks() {
    constexpr int kLayerBricks = kAtlasBricks * kAtlasBricks, kMaxGroups = 4096;
    fill_ = world_.goos().solver().fill(world_.level());
    if (fill_.capacity == 0) fill_ = {no_grid_.id(), no_grid_.id(), no_grid_.id(), no_grid_.id(), 0, 0};
    const int layers = fill_.capacity / kLayerBricks + 1;
    if (layers > atlas_layers_) {
        queue_.destroy(atlas_);
        atlas_ = queue_.create_image(kAtlasBricks * kBrickSide, kAtlasBricks * kBrickSide, layers * kBrickSide,
                                     OOZE_GPU_R16F);
        ranges_.resize(sizeof(vec2) * layers * kLayerBricks);
        atlas_layers_ = layers;
    }
    queue_.dispatch(shaders::bricks_comp,
                    {read(kTableSlot, fill_.table),
                     read(kKeysSlot, fill_.keys),
                     read(kNodesSlot, fill_.nodes),
                     ranges_.write_at(kRangesSlot),
                     {kAtlasSlot, OOZE_GPU_WRITE_IMAGE, atlas_}},
                    constants_for(fill_, 0), clamp(fill_.capacity, 1, kMaxGroups));
}

void Renderer::prepare(const OozeViewDef& view) {
    view_.assign(std::vector{view_of(view)});
    std::vector<DrawnBody> bodies;
    bodies.reserve(world_.goos().count());
    for (int body = 0; body < world_.goos().count(); ++body)
        bodies.push_back(drawn_body(world_.goos(), body, load3(view.eye)));
    bodies_.assign(bodies);
    if (bricks_revision_ != world_.goos().revision()) make_bricks();
    bricks_revision_ = world_.goos().revision();
}

void Renderer::draw_shadows(const OozeViewDef& view) {
    prepare(view);
    queue_.dispatch(shaders::shadow_comp,
                    {read(kTableSlot, fill_.table),
                     read(kKeysSlot, fill_.keys),
                     ranges_.read_at(kRangesSlot),
                     view_.read_at(kViewSlot),
                     bodies_.read_at(kBodiesSlot),
                     {kAtlasSlot, OOZE_GPU_SAMPLE_IMAGE, atlas_},
                     {kDepthSlot, OOZE_GPU_FETCH_IMAGE, view.depth},
                     {kOutColorSlot, OOZE_GPU_WRITE_IMAGE, view.out_color}},
                    constants_for(fill_, world_.goos().count()), groups_for(view.width), groups_for(view.height));
    queue_.submit();
}

void Renderer::draw(const OozeViewDef& view) {
    prepare(view);
    const gpu::Binding color = {kColorSlot, OOZE_GPU_SAMPLE_IMAGE, view.color},
                       depth = {kDepthSlot, OOZE_GPU_FETCH_IMAGE, view.depth},
                       out_color = {kOutColorSlot, OOZE_GPU_WRITE_IMAGE, view.out_color},
                       out_depth = {kOutDepthSlot, OOZE_GPU_WRITE_IMAGE, view.out_depth};
    DrawConstants constants = constants_for(fill_, world_.goos().count());
    queue_.dispatch(shaders::copy_comp, {color, depth, out_color, out_depth}, constants, groups_for(view.width),
                    groups_for(view.height));
    const glm::ivec4 pixels = pixels_of(world_.goos(), view);
    constants.first_x = pixels.x;
    constants.first_y = pixels.y;
    queue_.dispatch(shaders::goo_comp,
                    {read(kTableSlot, fill_.table),
                     read(kKeysSlot, fill_.keys),
                     ranges_.read_at(kRangesSlot),
                     view_.read_at(kViewSlot),
                     bodies_.read_at(kBodiesSlot),
                     {kAtlasSlot, OOZE_GPU_SAMPLE_IMAGE, atlas_},
                     read(kStatesSlot, fill_.states),
                     color,
                     depth,
                     out_color,
                     out_depth},
                    constants, groups_for(max(pixels.z - pixels.x, 1)), groups_for(max(pixels.w - pixels.y, 1)));
    queue_.submit();
}

} // namespace ooze
