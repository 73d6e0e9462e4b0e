#pragma once

#include <functional>

#include "goo/particles.h"
#include "goo/solver.h"
#include "support/machine.h"

namespace test {

using namespace ooze;

inline constexpr double kCell = 1.0 / 64;
inline constexpr double kGravity = 9.81;
inline constexpr double kNoYield = 1e12;

/// A solver on its own, with particles laid out by the test. The lattice is kCell, and positions are in cells.
class Lab {
public:
    Lab(OozeBackend backend, dvec3 gravity);

    /// The solid side of a plane through `point`, as a large box.
    void add_wall(dvec3 point, int axis, int side, float friction, float adhesion = 0);
    /// `packing` is whether J is tied to the real packing, as it always is in a world.
    void add(const MaterialParams& substance, Vector<Particle> particles, bool packing = false);

    void remove(int body);
    /// Changes the first body's velocity in the next step.
    void kick(dvec3 change) { kick_ = change; }

    void step(int count = 1);
    Vector<Particle> particles(int body = 0) { return solver_->read_particles(body); }
    GooMotion motion(int body = 0) const { return motion_of(solver_->state(body).character, bodies_[body]); }
    GooSolver& solver() { return *solver_; }

    StepSettings settings;

private:
    dvec3 gravity_, kick_{0};
    std::vector<GooBody> bodies_;
    Threads threads_{0};
    std::unique_ptr<gpu::Queue> queue_;
    Level level_;
    std::unique_ptr<GooSolver> solver_;
};

/// Eight particles in each cell, wherever `is_inside` holds within the box.
Vector<Particle> fill(ivec3 low, ivec3 high, const std::function<bool(dvec3)>& is_inside = {});
Vector<Particle> ball(double radius, dvec3 center = dvec3(0), dvec3 stretch = dvec3(1));

/// Gives each particle the value and gradient of a velocity field, in metres a second over cells.
void set_flow(Vector<Particle>& particles, const std::function<dvec3(dvec3)>& velocity);

/// The radius in cells of the ball with the particles' volume.
double radius_of(const Vector<Particle>& particles);

/// The mean time between every second crossing of zero, in samples.
double period_of(const std::vector<double>& samples);

} // namespace test
