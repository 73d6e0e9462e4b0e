#include "soft/form/flexibility.h"

#include <algorithm>
#include <numeric>

namespace ooze::soft {
namespace {

constexpr double kAnchorStiffness = 1e-6;

/// Removes the net force and torque from a load.
void balance(Vector<dvec3>& load, std::span<const vec3> points) {
    dvec3 center(0), force(0), torque(0);
    for (size_t i = 0; i < load.size(); ++i) {
        center += points[i];
        force += load[i];
    }
    center /= double(load.size());
    glm::dmat3 inertia(0);
    for (size_t i = 0; i < load.size(); ++i) {
        const dvec3 arm = dvec3(points[i]) - center;
        inertia += glm::dmat3(dot(arm, arm)) - outerProduct(arm, arm);
        torque += cross(arm, load[i]);
    }
    const dvec3 spin = inverse(inertia) * torque;
    for (size_t i = 0; i < load.size(); ++i)
        load[i] -= force / double(load.size()) + cross(spin, dvec3(points[i]) - center);
}

} // namespace

Flexibility::Flexibility(std::span<const vec3> points)
    : points_(points), dimension_(3 * points.size()), matrix_(start_of(dimension_)) {
    for (size_t i = 0; i < dimension_; ++i) matrix_[start_of(i) + i] = 1 / kAnchorStiffness;
}

void Flexibility::add_spring(int a, int b) {
    const dvec3 along = normalize(dvec3(points_[a]) - dvec3(points_[b]));
    Vector<double> moved(dimension_);
    for (size_t k = 0; k < 3; ++k) {
        for (size_t i = 0; i < dimension_; ++i)
            moved[i] += along[int(k)] * (entry(3 * size_t(a) + k, i) - entry(3 * size_t(b) + k, i));
    }
    stiffen(std::move(moved), between(a, b));
}

void Flexibility::add_volume(std::span<const ivec3> faces, double constant) {
    Vector<dvec3> pressure(points_.size(), dvec3(0));
    for (const ivec3& face : faces) {
        for (int k = 0; k < 3; ++k) pressure[face[k]] += area_of(points_[face.x], points_[face.y], points_[face.z]);
    }
    double squared = 1e-12;
    for (const dvec3& force : pressure) squared += dot(force, force);
    for (dvec3& force : pressure) force *= sqrt(constant / squared);
    balance(pressure, points_);
    stiffen(displacement_under(pressure), work_of(pressure));
}

Vector<double> Flexibility::displacement_under(std::span<const dvec3> load) const {
    Vector<double> moved(dimension_);
    for (size_t row = 0; row < dimension_; ++row) {
        for (size_t i = 0; i < dimension_; ++i) moved[row] += (&load[0].x)[i] * entry(row, i);
    }
    return moved;
}

double Flexibility::work_of(std::span<const dvec3> load) const {
    const Vector<double> moved = displacement_under(load);
    return std::inner_product(moved.begin(), moved.end(), &load[0].x, 0.0);
}

// By the Sherman-Morrison formula.
void Flexibility::stiffen(Vector<double> moved, double compliance) {
    const double scale = 1 / sqrt(1 + compliance);
    for (double& each : moved) each *= scale;
    for (size_t row = 0; row < dimension_; ++row) {
        const double factor = moved[row];
        if (factor == 0) continue;
        double* const entries = &matrix_[start_of(row)];
        for (size_t i = 0; i <= row; ++i) entries[i] -= factor * moved[i];
    }
}

double Flexibility::between(int a, int b) const {
    const dvec3 along = normalize(dvec3(points_[a]) - dvec3(points_[b]));
    const auto block = [&](int row, int column, int k) {
        const size_t i = 3 * size_t(row) + k, j = 3 * size_t(column);
        return dvec3(entry(i, j), entry(i, j + 1), entry(i, j + 2));
    };
    double sum = 0;
    for (int k = 0; k < 3; ++k) sum += along[k] * dot(block(a, a, k) + block(b, b, k) - 2.0 * block(a, b, k), along);
    return sum;
}

double Flexibility::bounce() const {
    constexpr float kFoot = 0.12f; // the fraction of the body's height that bears its weight
    double logarithms = 0;
    for (int side = 0; side < 6; ++side) {
        dvec3 down(0);
        down[side / 2] = side % 2 == 0 ? 1 : -1;
        const auto depth_of = [&](vec3 point) { return dot(dvec3(point), down); };
        const auto [top, bottom] = std::ranges::minmax(points_, {}, depth_of);
        const auto bears = [&, min_depth = depth_of(mix(bottom, top, kFoot))](vec3 point) {
            return depth_of(point) >= min_depth;
        };
        const double borne = double(points_.size()) / double(std::ranges::count_if(points_, bears));
        Vector<dvec3> load(points_.size());
        for (size_t i = 0; i < load.size(); ++i) load[i] = down * (bears(points_[i]) ? 1 - borne : 1);
        balance(load, points_);
        logarithms += std::log(double(points_.size()) / max(work_of(load), 1e-3));
    }
    return std::exp(logarithms / 6);
}

} // namespace ooze::soft
