// The potential of a body's mold and of a poke. Compiles as GLSL and as C++, as material.glsl does. Grid units.
// Needs mold.glsl and swells.glsl, and reads the posed balls through ball_value(first) and ball_value(first, index).

// The blurred fill that goo would have at `distance` cells outside a surface.
SHARED Real fill_at_distance(Real distance) {
    Real t = clamp(0.5f - 0.22f * distance, 0.0f, 1.0f);
    return t * t * (3.0f - 2.0f * t);
}

struct MoldPotential {
    Real energy;
    Real distance; // cells from the mold's surface
    Real ball;     // the nearest ball of a posed mold
};

// The distance to the union of a posed mold's balls, in radii, with no energy. See PosedBall.
SHARED MoldPotential nearest_ball(int body, Real3 point) {
    Real square = dot(point, point);
    Real least = Real(1e4f);
    MoldPotential nearest;
    nearest.energy = nearest.ball = Real(0.0f);
    int count = directions[body].mold.ball_count;
    for (int i = 0, at = directions[body].mold.first_ball; i < count; ++i, at += kBallFloats) {
        Real power = square * ball_value(at + 3) + ball_value(at + 7) + point.x * ball_value(at) +
                     point.y * ball_value(at + 1) + point.z * ball_value(at + 2);
        nearest.ball = max(nearest.ball, step(power, least) * float(i));
        least = min(least, power);
    }
    float radius = directions[body].mold.ball_radius;
    nearest.distance = sqrt(max(radius * radius + 2.0f * radius * least, Real(0.0f))) - radius;
    return nearest;
}

// The velocity of a posed mold at a node, relative to the body's frame.
SHARED Real3 mold_velocity(int body, ShapingField s, Real ball) {
    int posed = directions[body].mold.posed_term;
    int first = directions[body].mold.first_ball + 4;
    Real index = ball * float(kBallFloats);
    Real3 velocity = Real3(ball_value(first, index), ball_value(first + 1, index), ball_value(first + 2, index));
    // The warp is slight, so the matrix's transpose stands for its inverse.
    return Real3(dot(Real3(vec3(s.to_mold[0])), velocity), dot(Real3(vec3(s.to_mold[1])), velocity),
                 dot(Real3(vec3(s.to_mold[2])), velocity)) *
           (directions[body].mold.weights[posed] * s.radius * s.radius * s.dt);
}

// `position` is relative to the anchor. The acceleration is the difference in energy between neighbouring nodes. The
// true gradient, sampled at nodes, has a curl at every crease, which makes the goo flutter.
SHARED MoldPotential potential_at(int body, ShapingField s, Real3 position) {
    MoldPotential potential;
    potential.distance = Real(1e3f);
    potential.energy = potential.ball = Real(0.0f);
    if (s.well > 0.0f) {
        Real3 point = in_mold(s, position - s.center);
        int posed = directions[body].mold.ball_count > 0 ? directions[body].mold.posed_term : -1;
        Real distance = blend_distance(body, point, posed);
        if (posed >= 0) {
            potential = nearest_ball(body, point + directions[body].mold.shift);
            distance += potential.distance * directions[body].mold.weights[posed];
        }
        distance = distance * s.radius;
        Real near = clamp(distance, 0.0f, 2.0f);
        potential.distance = distance;
        potential.energy = s.fetch * (0.25f * near * near + max(distance - 2.0f, Real(0.0f))) -
                           s.well * min(fill_at_distance(distance) * (1.0f / kFullFill), Real(1.0f));
    }
    if (s.poke_push != 0.0f) {
        Real3 from_tip = position - s.poke_tip;
        Real3 shaft = Real3(s.poke_shaft);
        Real along = dot(from_tip, shaft) * (1.0f / max(dot(s.poke_shaft, s.poke_shaft), 1e-6f));
        Real within = fill_at_distance(length(from_tip - shaft * clamp(along, 0.0f, 1.0f)) - s.poke_radius);
        // A poke that attracts goo acts as part of the mold.
        potential.energy = s.poke_push > 0.0f ? potential.energy + s.poke_push * within
                                              : mix(potential.energy, Real(s.poke_push), within);
    }
    return potential;
}
