#pragma once

#include <ooze/ooze.h>

#include <span>

#include "geometry/textures.h"

namespace ooze {

/// An artist's mesh, in its own units.
struct Model {
    int first_vertex, vertices;
    int first_triangle, triangles;
    Box<float> bounds;
    float girth; ///< the furthest that it reaches from the upright line through the middle of its bounds
    float longest_edge;
    bool is_inside_out;

    void visit(auto& archive) {
        archive(first_vertex, vertices, first_triangle, triangles, bounds, girth, longest_edge, is_inside_out);
    }
};

/// A world's models, end to end in arrays that a GPU can read. They are only ever added to.
class Models {
public:
    /// Checks it, and returns its number.
    int add(const OozeModelDef& def);
    /// Throws for a number that was not handed out.
    const Model& get(int number) const;

    std::span<const Vertex> vertices_of(const Model& model) const {
        return std::span(vertices_).subspan(model.first_vertex, model.vertices);
    }
    std::span<const uvec4> triangles_of(const Model& model) const {
        return std::span(triangles_).subspan(model.first_triangle, model.triangles);
    }

    const std::vector<Vertex>& vertices() const { return vertices_; }
    /// Three of its model's vertices, and then a paint.
    const std::vector<uvec4>& triangles() const { return triangles_; }
    const std::vector<Paint>& paints() const { return paints_; }

    void visit(auto& archive) {
        archive(textures, models_, triangles_);
        archive.records(vertices_), archive.records(paints_);
    }

    Textures textures;

private:
    std::vector<Paint> paints_of(const OozeModelDef& def) const;

    std::vector<Model> models_;
    std::vector<Vertex> vertices_;
    std::vector<uvec4> triangles_;
    std::vector<Paint> paints_;
};

} // namespace ooze
