#include "soft/form/repair.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace ooze::soft {
namespace {

void drop_unused(TriangleMesh& patch) {
    OrderedSet<std::array<int, 3>> seen;
    std::erase_if(patch.faces, [&](ivec3 face) {
        std::array corners = {face.x, face.y, face.z};
        std::ranges::sort(corners);
        return corners[0] == corners[1] || corners[1] == corners[2] || !seen.insert(corners).second;
    });
    Vector<int> renamed(patch.points.size(), -1);
    Vector<vec3> used;
    for (ivec3& face : patch.faces) {
        for (int k = 0; k < 3; ++k) {
            int& name = renamed[face[k]];
            if (name < 0) {
                name = int(used.size());
                used.push_back(patch.points[face[k]]);
            }
            face[k] = name;
        }
    }
    patch.points = std::move(used);
}

struct Neighbour {
    int face;
    bool disagrees; ///< the two faces run the same way along their shared edge
};

/// Each face's neighbours across the edges that have exactly two faces.
Vector<Vector<Neighbour>> neighbours_of_faces(const TriangleMesh& patch) {
    struct Side {
        std::pair<int, int> ends;
        int face;
        bool rises;
        auto operator<=>(const Side&) const = default;
    };
    Vector<Side> sides;
    for (int i = 0; const ivec3& face : patch.faces) {
        for (int k = 0; k < 3; ++k)
            sides.push_back({std::minmax(face[k], face[(k + 1) % 3]), i, face[k] < face[(k + 1) % 3]});
        ++i;
    }
    std::sort(sides.begin(), sides.end());
    Vector<Vector<Neighbour>> neighbours(patch.faces.size());
    for (size_t first = 0, end = 0; first < sides.size(); first = end) {
        while (end < sides.size() && sides[end].ends == sides[first].ends) ++end;
        if (end != first + 2) continue;
        const Side &a = sides[first], &b = sides[first + 1];
        neighbours[a.face].push_back({b.face, a.rises == b.rises});
        neighbours[b.face].push_back({a.face, a.rises == b.rises});
    }
    return neighbours;
}

void face_outward(TriangleMesh& patch) {
    const auto neighbours = neighbours_of_faces(patch);
    Vector<int> signs(patch.faces.size());
    for (size_t seed = 0; seed < signs.size(); ++seed) {
        if (signs[seed] != 0) continue;
        signs[seed] = 1;
        Vector<int> part = {int(seed)};
        dvec3 center(0);
        for (size_t i = 0; i < part.size(); ++i) {
            center += patch.points[patch.faces[part[i]].x];
            for (const auto& [face, disagrees] : neighbours[part[i]]) {
                if (signs[face] == 0) {
                    signs[face] = disagrees ? -signs[part[i]] : signs[part[i]];
                    part.push_back(face);
                }
            }
        }
        double volume = 0;
        for (const int face : part) {
            const auto corner = [&](int k) {
                return dvec3(patch.points[patch.faces[face][k]]) - center / double(part.size());
            };
            volume += signs[face] * dot(corner(0), cross(corner(1), corner(2)));
        }
        for (const int face : part) {
            if (signs[face] * (volume + 1e-9) < 0) std::swap(patch.faces[face].y, patch.faces[face].z);
        }
    }
}

/// Ear clipping, best-shaped ear first.
void fill_hole(Vector<int> rim, TriangleMesh& patch) {
    vec3 normal(0);
    for (size_t i = 0; i < rim.size(); ++i)
        normal += area_of(patch.points[rim[0]], patch.points[rim[i]], patch.points[rim[(i + 1) % rim.size()]]);
    const auto ear_at = [&](size_t i) {
        return ivec3(rim[(i + rim.size() - 1) % rim.size()], rim[i], rim[(i + 1) % rim.size()]);
    };
    const auto merit = [&](size_t i) {
        const vec3 a = patch.points[ear_at(i).x], b = patch.points[ear_at(i).y], c = patch.points[ear_at(i).z];
        return dot(area_of(a, b, c), normal) / (dot(a - b, a - b) + dot(b - c, b - c) + dot(c - a, c - a));
    };
    while (rim.size() >= 3) {
        size_t best = 0;
        for (size_t i = 1; i < rim.size(); ++i) best = merit(i) > merit(best) ? i : best;
        patch.faces.push_back(ear_at(best));
        rim.erase(rim.begin() + ptrdiff_t(best));
    }
}

} // namespace

TriangleMesh weld_points(const TriangleMesh& patch, float tolerance) {
    // Points are sorted along an arbitrary direction, in which no mesh has many at the same height.
    const auto along = [&](int point) { return dot(dvec3(patch.points[point]), dvec3(0.4367, 0.7198, 0.5396)); };
    Vector<int> order(patch.points.size()), kept, joined(patch.points.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, along);
    for (const int point : order) {
        joined[point] = point;
        for (auto other = kept.rbegin(); other != kept.rend() && along(point) - along(*other) <= tolerance; ++other) {
            if (distance(patch.points[point], patch.points[*other]) <= tolerance) joined[point] = *other;
        }
        if (joined[point] == point) kept.push_back(point);
    }
    TriangleMesh whole = patch;
    for (ivec3& face : whole.faces) face = {joined[face.x], joined[face.y], joined[face.z]};
    tidy(whole);
    return whole;
}

void tidy(TriangleMesh& patch) {
    drop_unused(patch);
    face_outward(patch);
}

void cap_holes(TriangleMesh& patch) {
    // The half-edges that have no opposite. As many lead out of a point as into it.
    std::multiset<std::pair<int, int>> missing;
    for (const ivec3& face : patch.faces) {
        for (int k = 0; k < 3; ++k) {
            if (!missing.extract({face[k], face[(k + 1) % 3]})) missing.insert({face[(k + 1) % 3], face[k]});
        }
    }
    while (!missing.empty()) {
        Vector<int> path = {missing.begin()->first};
        do {
            const int next = missing.extract(missing.lower_bound({path.back(), 0})).value().second;
            const auto start = std::ranges::find(path, next);
            if (start != path.end()) {
                fill_hole({start, path.end()}, patch);
                path.erase(start, path.end());
            }
            path.push_back(next);
        } while (path.size() > 1);
    }
}

} // namespace ooze::soft
