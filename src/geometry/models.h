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
    float horizontal_radius; ///< greatest distance from the vertical line through the centre of `bounds`
    float longest_edge;
    bool is_inside_out;

    void serialize(auto& archive) {
        archive("first_vertex", first_vertex);
        archive("vertex_count", vertices);
        archive("first_triangle", first_triangle);
        archive("triangle_count", triangles);
        archive("bounds", bounds);
        archive("girth", horizontal_radius);
        archive("longest_edge", longest_edge);
        archive("is_inside_out", is_inside_out);
    }
};

inline bool is_free(const Model& model) { return model.triangles == 0; }

/// A world's models, end to end in arrays that a GPU can read.
class Models {
public:
    /// Validates and adds a model, and returns its number.
    int add(const OozeModelDef& def);
    /// See AssetTable. Model 0 is the built-in blob, which is never freed.
    const Model& get(int number) const { return table_.get(number); }
    const Model& get_held(int number) const { return table_.get_held(number); }
    bool is_held(int number) const { return table_.is_held(number); }
    /// The number of model and texture slots, free ones included.
    int count() const { return table_.size() + textures.count(); }
    void release(int number);
    void mark_used(int number) { table_.mark_used(number); }
    /// Frees unused models, and returns the textures of the materials that remain.
    Vector<Texture*> free_unused(Cleanup cleanup);

    std::span<const Vertex> vertices_of(const Model& model) const {
        return std::span(vertices_).subspan(model.first_vertex, model.vertices);
    }
    std::span<const uvec4> triangles_of(const Model& model) const {
        return std::span(triangles_).subspan(model.first_triangle, model.triangles);
    }

    const Vector<Vertex>& vertices() const { return vertices_; }
    /// Each triangle is three vertex indices within its model, and then a material index.
    const Vector<uvec4>& triangles() const { return triangles_; }
    const Vector<ModelMaterial>& paints() const { return paints_; }
    /// Changes whenever the vertices, triangles, materials or textures change, except by appending.
    uint64_t revision() const { return revision_ + textures.revision(); }

    void serialize(Archive& archive);

    Textures textures;

private:
    Vector<ModelMaterial> paints_of(const OozeModelDef& def) const;

    AssetTable<Model> table_{"model", 0};
    uint64_t revision_ = 0;
    Vector<Vertex> vertices_;
    Vector<uvec4> triangles_;
    Vector<ModelMaterial> paints_;
};

} // namespace ooze
