#include "support/lab.h"

namespace test {

Lab::Lab(OozeBackend backend, dvec3 gravity) : settings{1, 1000, false}, gravity_(gravity), level_(OozeWorldDef{}) {
    if (backend == OOZE_BACKEND_GPU) queue_ = std::make_unique<gpu::Queue>(runner());
    solver_ = queue_ ? make_gpu_solver(*queue_) : make_cpu_solver(threads_, nullptr);
}

void Lab::add_wall(dvec3 point, int axis, int side, float friction, float adhesion) {
    constexpr float kSize = 16;
    OozeColliderDef def;
    ooze_collider_def_init(&def, sizeof def);
    store3(vec3(kSize), def.box);
    store3(point * kCell, def.position);
    def.position[axis] += side * double(kSize) / 2;
    def.friction = friction;
    def.adhesion = adhesion;
    level_.add(def);
}

void Lab::add(const MaterialParams& substance, Vector<Particle> particles, bool packing) {
    bodies_.push_back({substance, kCell, radius_of(particles) * kCell, packing});
    solver_->add({bodies_.back(), std::move(particles), {new_character()}});
}

void Lab::remove(int body) {
    Vector<bool> is_gap(bodies_.size());
    is_gap[body] = true;
    Gaps(is_gap).close(bodies_);
    solver_->close_gaps(Gaps(is_gap));
}

void Lab::step(int count) {
    std::vector<GooCommands> goo_commands(bodies_.size());
    for (size_t i = 0; i < goo_commands.size(); ++i) goo_commands[i] = passive_commands(bodies_[i], gravity_);
    for (int i = 0; i < count; ++i) {
        if (!goo_commands.empty()) goo_commands[0].direction.intent.kick = std::exchange(kick_, dvec3(0)) / kCell;
        solver_->step({level_, settings, goo_commands, {}, {}, false});
    }
    solver_->sync();
}

Vector<Particle> fill(ivec3 low, ivec3 high, const std::function<bool(dvec3)>& is_inside) {
    Vector<Particle> particles;
    const ivec3 side = 2 * (high - low);
    for (int i = 0; i < side.x * side.y * side.z; ++i) {
        const dvec3 place =
            dvec3(low) + 0.25 + 0.5 * dvec3(ivec3(i % side.x, i / side.x % side.y, i / (side.x * side.y)));
        if (!is_inside || is_inside(place)) particles.push_back(particle_at(place));
    }
    return particles;
}

Vector<Particle> ball(double radius, dvec3 center, dvec3 stretch) {
    const ivec3 reach = radius * stretch + 2.0;
    return fill(ivec3(center) - reach, ivec3(center) + reach,
                [&](dvec3 p) { return length((p - center) / stretch) < radius; });
}

void set_flow(Vector<Particle>& particles, const std::function<dvec3(dvec3)>& velocity) {
    for (Particle& particle : particles) {
        const dvec3 at = lattice_position(particle);
        for (int column = 0; column < 4; ++column) {
            const dvec3 step = 0.5 * dvec3(column == 0, column == 1, column == 2);
            const dvec3 value = (column < 3 ? velocity(at + step) - velocity(at - step) : velocity(at)) / kCell;
            for (int row = 0; row < 3; ++row) particle.motion[row][column] = float(value[row]);
        }
    }
}

double radius_of(const Vector<Particle>& particles) {
    return ball_radius(double(particles.size()) / kParticlesPerCell);
}

double period_of(const std::vector<double>& samples) {
    std::vector<double> crossings;
    for (size_t i = 1; i < samples.size(); ++i) {
        if ((samples[i - 1] < 0) != (samples[i] < 0))
            crossings.push_back(double(i) - samples[i] / (samples[i] - samples[i - 1]));
    }
    if (crossings.size() < 3) return 0;
    const size_t periods = (crossings.size() - 1) / 2;
    return (crossings[2 * periods] - crossings[0]) / double(periods);
}

} // namespace test
