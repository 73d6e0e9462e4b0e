// The loops over soft bodies' points and springs, compiled once for each instruction set.
#pragma once

#include "soft/form/rest_shape.h"
#include "soft/mass_point.h"
#include "soft/plane_contact.h"

namespace ooze::soft {

inline constexpr int kMaxLanes = 16;
inline constexpr size_t kMaxPackedWalls = 3;

/// How far a body's points are from where they were a substep ago, in metres. Both are taken before the contacts are
/// solved, since springs push a loaded body into its neighbour by much the same distance in every substep.
struct SubstepMove {
    vec3 mean;
    float spread; ///< the furthest that a point's move is from the mean
};

/// One body's constants for a substep of h seconds.
struct SubstepParams {
    MassPoint* points;
    vec3 fall; ///< gravity times h^2
    float size;
    float stiffness;               ///< the spring constant times h^2
    float hardening;               ///< times the fourth power of a spring's strain, is added to `stiffness`
    float drag;                    ///< the damping constant times h, less what `stiffness` damps by itself
    float volume_correction;       ///< fraction of the volume error that is corrected
    std::span<PlaneContact> walls; ///< to solve after the springs; at most kMaxPackedWalls
    float depenetration;           ///< is subtracted from each wall's allowed depth
    SubstepMove* move = nullptr;   ///< gets the last substep's move, if relax() is given a MoveHistory
};

struct MoveHistory {
    float* positions; ///< 3 for each point and lane
    bool is_empty;    ///< so the move counts from the start of the substep
};

/// Sums and extremes over a body's points, and over their moves in the last substep.
struct PointTotals {
    Box<float> bounds;
    vec3 positions, moves;
    float longest_move_squared;
};

struct SoftKernels {
    int lanes;
    /// Takes substeps of up to `lanes` bodies of one rest shape: integrates their points, and solves their springs,
    /// volume and walls. A body's result does not depend on the others.
    void (*relax)(const RestShape& rest_shape, std::span<const SubstepParams> bodies, int substeps,
                  const MoveHistory* history);
    PointTotals (*total)(std::span<const MassPoint> points);
};

const SoftKernels& best_kernels();

} // namespace ooze::soft
