#include "support/studio.h"

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <numeric>

#include "test_shaders.h"

namespace test {
namespace {

using glm::dmat4, glm::dvec4;

constexpr double kNear = 0.1, kFar = 1000;

template <class Visit>
void for_each_point(ivec3 low, ivec3 high, const Visit& visit) {
    for (int z = low.z; z <= high.z; ++z) {
        for (int y = low.y; y <= high.y; ++y) {
            for (int x = low.x; x <= high.x; ++x) visit(ivec3(x, y, z));
        }
    }
}

} // namespace

double reflectance(double angle, double ior) {
    if (std::sin(angle) >= ior) return 1;
    const double in = max(angle, 1e-6), out = std::asin(std::sin(in) / ior);
    return (std::pow(std::sin(in - out) / std::sin(in + out), 2) +
            std::pow(std::tan(in - out) / std::tan(in + out), 2)) /
           2;
}

dmat4 Lens::clip_from_eye() const {
    dmat4 lens(0);
    lens[0][0] = 2 * (is_perspective ? eye.z : 1) / height;
    lens[1][1] = is_flipped ? lens[0][0] : -lens[0][0];
    if (is_perspective) {
        const double scale = has_far_plane ? kFar / (kFar - kNear) : 1;
        lens[2] = {0, 0, -scale, -1};
        lens[3] = {0, 0, -scale * kNear, 0};
    } else {
        lens[2][2] = -1 / kFar;
        lens[3] = {0, 0, behind / kFar, 1};
    }
    for (int column = 2; column < 4 && is_reversed; ++column) lens[column].z = lens[column].w - lens[column].z;
    return translate(dmat4(1), dvec3(jitter * 2.0f / float(kSide), 0)) * lens;
}

std::pair<dvec3, dvec3> Lens::ray(ivec2 pixel) const {
    const dvec3 across = dvec3(vec2(pixel - kMiddle) - jitter, 0) * dvec3(1, is_flipped ? 1 : -1, 0) * (height / kSide);
    return is_perspective ? std::pair(eye, normalize(across - dvec3(0, 0, eye.z)))
                          : std::pair(eye + across, dvec3(0, 0, -1));
}

int Shot::covered() const {
    return int(std::ranges::count_if(pixels, [](vec4 pixel) { return pixel.w != kNowhere; }));
}

vec3 Shot::sum() const { return std::accumulate(pixels.begin(), pixels.end(), vec4(0)); }

Distance sphere(double radius, dvec3 center) {
    return [=](dvec3 p) { return distance(p, center) - radius; };
}

Distance slab(double thickness, double degrees) {
    const dvec3 normal(std::sin(glm::radians(degrees)), 0, std::cos(glm::radians(degrees)));
    return [=](dvec3 p) { return max(std::abs(dot(p, normal)) - thickness / 2, length(p) - 22); };
}

Scene wall(double z, std::function<vec3(dvec3)> paint) {
    return [z, paint = std::move(paint)](dvec3 origin, dvec3 direction) {
        const double distance = (z - origin.z) / direction.z;
        return vec4(paint(origin + direction * distance), distance);
    };
}

std::vector<dvec3> particles_within(const Distance& distance, int reach) {
    std::vector<dvec3> particles;
    for_each_point(ivec3(-2 * reach), ivec3(2 * reach), [&](ivec3 at) {
        if (const dvec3 p = 0.5 * dvec3(at) + 0.25; distance(p) < 0) particles.push_back(p);
    });
    return particles;
}

Studio::Studio(const Lens& given) : lens(given) {
    view.width = view.height = kSide;
    view.sky[0][0] = view.sky[0][1] = view.sky[0][2] = float(2 * std::sqrt(kPi));
    scene_ = [](dvec3, dvec3) { return vec4(1, 1, 1, kNowhere); };
    subjects.fill = [this] {
        std::vector<int> table = {fill_.blocks.size(), 0, 0, 0};
        table.insert(table.end(), fill_.blocks.table.begin(), fill_.blocks.table.end());
        const auto upload = [&](const auto& items) {
            buffers_.emplace_back(queue_).assign(items);
            return buffers_.back().id();
        };
        Vector<int> first_points;
        for (int first = 0; const RenderGoo& goo : subjects.bodies)
            first_points.push_back(std::exchange(first, first + goo.particles));
        return FillView{upload(table),       upload(fill_.blocks.keys), upload(fill_.nodes), upload(fill_.flows),
                        upload(states_),     upload(particles_),        sizeof(Particle),    0,
                        fill_.blocks.mask(), fill_.blocks.size(),       first_points};
    };
}

void Studio::add_body(const std::function<float(ivec3)>& fill, const Box<double>& bounds, const Look& look,
                      vec3 velocity) {
    double volume = 0;
    for_each_point(floor((bounds.low - 3.0) / 4.0), floor((bounds.high + 3.0) / 4.0), [&](ivec3 block) {
        fill_.blocks.find_or_add(ivec4(block, subjects.bodies.size()));
        for (int i = 0; i < kBlockNodes; ++i) {
            const float value = fill(4 * block + node_in_block(i));
            volume += value;
            fill_.nodes.push_back(packHalf2x16(vec2(value, 0)));
            fill_.flows.push_back(pack_flow(velocity * 60.0f));
        }
    });
    states_.push_back(
        {.character = {.velocity = velocity * 60.0f, .min_corner = bounds.low, .max_corner = bounds.high}});
    subjects.bodies.push_back({.bounds = bounds, .cell_size = 1, .radius = ball_radius(volume), .look = look});
    ++subjects.revision;
}

void Studio::add(const Distance& distance, const Look& look, vec3 velocity, int reach) {
    Box<double> bounds;
    for_each_point(ivec3(-reach), ivec3(reach), [&](ivec3 node) {
        if (distance(node) < 0.5) bounds.include(dvec3(node));
    });
    add_body([&](ivec3 node) { return float(smoothstep(0.0, 1.0, 0.5 - distance(node) / 4)); }, bounds, look, velocity);
}

void Studio::add(const std::vector<dvec3>& particles, const Look& look) {
    Box<double> bounds;
    std::map<std::array<int, 3>, float> masses;
    for (const dvec3& p : particles) {
        bounds.include(p);
        particles_.push_back({.position = p, .bin = {0, 0, 0, subjects.bodies.size()}});
        const ivec3 base = nearest_node(p) - 1;
        const mat3 weights = stencil_weights(p - dvec3(base));
        for_each_point(ivec3(0), ivec3(2), [&](ivec3 i) {
            masses[{base.x + i.x, base.y + i.y, base.z + i.z}] += weights[i.x].x * weights[i.y].y * weights[i.z].z;
        });
    }
    add_body([&](ivec3 node) { return masses[{node.x, node.y, node.z}] / kParticlesPerCell; }, bounds, look, vec3(0));
    subjects.bodies.back().particles = int(particles.size());
}

Studio::Target Studio::make_target(ivec2 size, const std::vector<vec4>& pixels) {
    images_.emplace_back(queue_).create(size.x, size.y, 1, OOZE_GPU_RGBA16F);
    images_.emplace_back(queue_).create(size.x, size.y, 1, OOZE_GPU_R32F);
    const Target target = {images_.end()[-2].id(), images_.back().id()};
    gpu::Buffer buffer(queue_);
    buffer.assign(pixels);
    const OozeGpuBinding bindings[] = {{0, OOZE_GPU_READ_BUFFER, buffer.id()},
                                       {1, OOZE_GPU_WRITE_IMAGE, target.color},
                                       {2, OOZE_GPU_WRITE_IMAGE, target.depth}};
    queue_.dispatch_unchecked(shaders::write_images_comp, bindings, vec4(0), divide_up(size.x, 8),
                              divide_up(size.y, 8));
    return target;
}

Studio::Target Studio::trace(const Lens& from, const Scene& scene) {
    std::vector<vec4> pixels;
    const dmat4 clip_from_eye = from.clip_from_eye();
    for_each_point(ivec3(0), {kSide - 1, kSide - 1, 0}, [&](ivec3 pixel) {
        const auto [origin, direction] = from.ray(pixel);
        const vec4 met = scene(origin, direction);
        const dvec4 clip = clip_from_eye * dvec4(origin + direction * double(met.w) - from.eye, 1);
        pixels.emplace_back(vec3(met), met.w == kNowhere ? double(!from.is_reversed) : clip.z / clip.w);
    });
    return make_target(ivec2(kSide), pixels);
}

Shot Studio::read(gpu::Id image) {
    Shot shot = {std::vector<vec4>(size_t(kSide) * kSide)};
    gpu::Buffer buffer(queue_);
    buffer.resize(shot.pixels.size() * sizeof(vec4));
    const OozeGpuBinding bindings[] = {{0, OOZE_GPU_FETCH_IMAGE, image}, {1, OOZE_GPU_WRITE_BUFFER, buffer.id()}};
    queue_.dispatch_unchecked(shaders::read_image_comp, bindings, vec4(0), divide_up(kSide, 8), divide_up(kSide, 8));
    queue_.read(queue_.read_back(buffer.id(), 0, buffer.size()), std::span(shot.pixels));
    return shot;
}

void Studio::set_sky(const std::function<vec3(dvec3)>& radiance) {
    constexpr int kRows = 128;
    std::vector<vec4> pixels;
    for_each_point(ivec3(0), {2 * kRows - 1, kRows - 1, 0}, [&](ivec3 pixel) {
        const double around = kPi * (pixel.x + 0.5 - kRows) / kRows, down = kPi * (pixel.y + 0.5) / kRows;
        pixels.emplace_back(radiance({sin(down) * sin(around), cos(down), -sin(down) * cos(around)}), 1);
    });
    view.sky_image = make_target({2 * kRows, kRows}, pixels).color;
    for (int i = 0; i < 3; ++i) view.sky[0][i] = float(std::sqrt(kPi)) * (pixels.front()[i] + pixels.back()[i]);
    scene_ = [radiance](dvec3, dvec3 direction) { return vec4(radiance(direction), kNowhere); };
}

void Studio::set_scene(const Scene& scene) { scene_ = scene; }

void Studio::add_light(const OozeLight& light) {
    lights_.push_back(light);
    view.lights = lights_.data();
    view.light_count = uint32_t(lights_.size());
}

void Studio::add_shadow_map(const Lens& from, const Scene& scene) {
    shadow_ = {.area = {0, 0, 1, 1}};
    std::copy_n(value_ptr(mat4(translate(from.clip_from_eye(), lens.eye - from.eye))), 16, shadow_.clip_from_eye);
    lights_.back().shadow_count = view.shadow_count = 1;
    view.shadows = &shadow_;
    view.shadow_map = trace(from, scene).depth;
}

void Studio::aim() {
    store3(lens.eye, view.eye);
    std::copy_n(value_ptr(mat4(lens.clip_from_eye())), 16, view.clip_from_eye);
    std::copy_n(value_ptr(lens.jitter), 2, view.jitter);
    view.reversed_depth = int(lens.is_reversed);
    const Target scene = trace(lens, scene_);
    const Target out = is_in_place ? scene : make_target(ivec2(kSide), std::vector(size_t(kSide) * kSide, vec4(1)));
    view.color = scene.color;
    view.depth = scene.depth;
    view.out_color = out.color;
    view.out_depth = out.depth;
    view.out_motion = make_target(ivec2(kSide), std::vector(size_t(kSide) * kSide, vec4(99))).color;
}

Shot Studio::draw() {
    aim();
    renderer.draw(subjects, view);
    Shot shot = read(view.out_color);
    const Shot depth = read(view.out_depth);
    const dmat4 eye_from_clip = inverse(lens.clip_from_eye());
    for (size_t i = 0; i < shot.pixels.size(); ++i) {
        const dvec4 place = eye_from_clip * dvec4(0, 0, depth.pixels[i].x, 1);
        shot.pixels[i].w = depth.pixels[i].x == float(!lens.is_reversed) ? kNowhere : float(-place.z / place.w);
    }
    return shot;
}

Shot Studio::draw_shadows(uint32_t light) {
    aim();
    renderer.draw_shadows(subjects, view, light, view.out_color);
    return read(view.out_color);
}

Shot Studio::draw_ambient() {
    aim();
    renderer.draw_ambient(subjects, view, view.out_color);
    return read(view.out_color);
}

void Studio::set_probe(const std::function<vec3(dvec3)>& radiance, dvec3 position, const Box<double>& box) {
    const OozeViewDef before = view;
    const Scene scene = scene_;
    set_sky(radiance);
    scene_ = scene;
    const gpu::Id image = std::exchange(view, before).sky_image;
    view.probe_image = image;
    store3(position, view.probe_position);
    store3(box.low, view.probe_min);
    store3(box.high, view.probe_max);
}

void Studio::set_flow(const std::function<dvec3(dvec3)>& velocity) {
    for (int i = 0; i < int(fill_.flows.size()); ++i)
        fill_.flows[i] =
            pack_flow(60.0 * velocity(first_cell(fill_.blocks.keys[i / kBlockNodes]) + node_in_block(i % kBlockNodes)));
}

Shot Studio::motion() { return read(view.out_motion); }

} // namespace test
