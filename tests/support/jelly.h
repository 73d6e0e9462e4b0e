// Scenes with soft bodies, and measures of their skins that are independent of the library.
#pragma once

#include "support/chase.h"

namespace test {

std::string soft(const std::string& keys, const std::string& name = "jelly");
/// The triangles as the text of a Wavefront OBJ file.
std::string text_of(const std::vector<Corners>& triangles);
std::vector<Corners> box_triangles(dvec3 size, dvec3 center = dvec3(0));

/// The root mean square distance between two sets of points, after the best rotation and translation.
double misfit(const std::vector<dvec3>& from, const std::vector<dvec3>& to);
/// How far a point is inside a closed surface; 0 outside.
double depth_in(const std::vector<Corners>& surface, dvec3 point);

class Jelly : public Play {
public:
    explicit Jelly(const std::string& toml, int threads = 0) : Play(toml, OOZE_BACKEND_CPU, threads) {}
    Jelly(const std::string& toml, const stage::BackendOptions& backend_options) : Play(toml, backend_options) {}

    size_t count() const { return scene.softs.size(); }
    OozeSoftId id(size_t body = 0) const { return simulation.soft_bodies().id(body); }
    OozeSoftState state(size_t body = 0) const { return simulation.soft_bodies().state(body); }
    OozeSoftNetwork network(size_t body = 0) const { return simulation.soft_bodies().network(body); }
    dvec3 middle(size_t body = 0) const { return make_vec3(state(body).center); }
    stage::BodyExtent extent(size_t body = 0) const {
        return stage::extent_of_skin(simulation.soft_bodies().skin(body));
    }
    double skin_volume(size_t body = 0) const {
        return stage::volume_of_skin(simulation.soft_bodies().skin(body), middle(body));
    }
    std::vector<dvec3> skin(size_t body = 0) const;
    std::vector<Corners> triangles(size_t body = 0) const;

    /// Steps until every body sleeps. Returns false if a body is still awake after `seconds`.
    bool settle(double seconds);
    /// The deepest that any body's centre, corner or edge lies in another.
    double deepest_overlap() const;
};

} // namespace test
