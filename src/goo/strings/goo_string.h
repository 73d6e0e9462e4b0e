// A string of goo, far thinner than a cell: a chain of points that the host steps for both back ends. SI units.
#pragma once

#include <optional>

#include "core/archive.h"
#include "core/containers.h"
#include "core/math.h"

namespace ooze {

/// An Oldroyd-B liquid in uniaxial flow.
struct StringMaterial {
    double density;
    double viscosity; ///< Newtonian
    double modulus;
    double relaxation; ///< s
    double surface_tension;
    double min_radius; ///< at which the string snaps
    double max_radius;

    void serialize(Archive& archive) {
        archive("density", density);
        archive("viscosity", viscosity);
        archive("modulus", modulus);
        archive("relaxation", relaxation);
        archive("surface_tension", surface_tension);
        archive("min_radius", min_radius);
        archive("max_radius", max_radius);
        archive.expect(density > 0 && relaxation > 0 && min_radius > 0 && max_radius > 0);
    }
};

/// A point, and the segment from there to the next point.
struct StringPoint {
    dvec3 position{0}, velocity{0};
    double bead = 0;    ///< the volume that has gathered at the point
    double volume = 0;  ///< of the segment
    double strain = 1;  ///< the polymers' conformation along the segment: the square of their stretch
    double tension = 0; ///< in the last step
    int gathers = 0;    ///< nonzero if a bead grows at the point
    int is_landed = 0;  ///< nonzero if the point met the level in the last step

    void serialize(auto& archive) {
        archive("position", position);
        archive("velocity", velocity);
        archive("bead", bead);
        archive("volume", volume);
        archive("strain", strain);
        archive("tension", tension);
        archive("gathers", gathers);
        archive("is_landed", is_landed);
    }
};

class GooString {
public:
    static constexpr size_t kMaxPoints = 32;
    /// Where each end is held at the end of a step, or nothing for a free end.
    using Holds = std::array<std::optional<dvec3>, 2>;

    StringMaterial material{};
    Vector<StringPoint> points; ///< at least two

    /// Takes one implicit step, and returns the impulse on what holds each end. A segment that lengthens draws the
    /// fraction `feed` of its new length from the ends.
    std::array<dvec3, 2> step(const Holds& holds, dvec3 gravity, double feed);
    /// Capillary thinning: the radius falls as exp(-t / 3 relaxation) (Clasen et al. 2006). Some of what leaves the
    /// segments gathers in beads, and the rest goes back to the ends.
    void thin();
    /// Draws the short segments at a free end into that end's bead, as the string recoils.
    void gather_free_end(int end);
    /// Removes the segment at an end, unless it is the only one.
    void drop_segment(int end);
    /// Halves a segment that is much longer than the rest.
    void refine();
    /// Cuts the string where it is too thin, if anywhere, and returns the part with end 1.
    std::optional<GooString> snap();

    const StringPoint& end_point(int end) const { return end == 0 ? points.front() : points.back(); }
    size_t segments() const { return points.size() - 1; }
    double length_of(size_t segment) const;
    double radius_of(size_t segment) const;
    double length() const;
    double volume() const;
    /// The greatest radius of a segment or a bead.
    double greatest_radius() const;
    void serialize(Archive& archive);

private:
    void halve(size_t segment);
};

} // namespace ooze
