// What makes goo a character, as both back ends hold it. Compiles as GLSL and as C++.
// Cells and seconds, unless it says otherwise. "Radii" are those of the ball with the body's volume.
#ifndef OOZE_GOO_CHARACTER_LAYOUT_GLSL
#define OOZE_GOO_CHARACTER_LAYOUT_GLSL
#include "core/shared.glsl"

CONSTANT float kStepSeconds = 1.0f / 60.0f;
CONSTANT int kBlendedMolds = 4;
CONSTANT int kSockets = 8;

// Signed distances in radii, x fastest, within the array `mold_values`.
struct MoldGrid {
    vec3 low;
    float points_per_radius;
    ivec3 size;
    int first;
};

// A weighted sum of molds, with the shift and offset that keep its centroid at the origin and its volume whole.
struct MoldBlend {
    MoldGrid grids[kBlendedMolds];
    vec4 weights; // those in use come first
    vec3 shift;
    float offset;
};

// On the mold's surface, in the body's frame.
struct SocketPlace {
    vec4 point; // radii
    vec4 normal;
};

CONSTANT int kHandAway = 0;
CONSTANT int kHandGrabs = 1; // takes hold in this step
CONSTANT int kHandHolds = 2;

// What the host asks of a body, for one step.
struct Intent {
    vec3 gravity;
    float radius;
    vec3 move;    // the velocity to keep over the ground
    float weight; // the acceleration that the body's strength is measured in: Earth's gravity, or its own if greater
    vec3 heading;
    float hold;
    vec3 kick;  // a change of velocity
    float jump; // the upward speed, in the step in which it is asked for

    ivec3 hand_cell; // where the body is grabbed, if it is in this step
    int hand;
    vec3 hand_fraction;
    float acceleration;
    vec3 hand_target; // from that
    float air_control;
    ivec3 poke_cell;
    float poke; // strength
    vec3 poke_fraction;
    float squash;

    float melt;      // 0 to 1; takes away the yield stress, so that the goo can flow into a new shape
    float log2_thin; // of the factor on the viscosity when it is melted
    float jump_buffer;
    float jump_grace;
    vec3 stretch; // the way that its mold is drawn out, with the logarithm of the factor for its length
    float rise;   // the speed that it needs along `slope`
    vec3 slope;   // the mean normal of the ground around it, where that is known and not level; or zero
    int socket_count;
};

// The body's frame as a step left it, and what its steering remembers. Places are from `anchor`.
struct Character {
    ivec3 anchor;
    int steps;
    vec3 center;
    float top_speed; // of any particle, along any axis
    vec3 velocity;
    float quiet_seconds;
    vec3 spin;    // radians a second
    float footed; // 0 to 1: how much of it stands on the level
    vec3 top;     // the body's +Y
    float borne;  // 0 to 1: how much of its weight something bore, other goo included
    vec3 front;   // the body's +Z
    float friction;
    vec3 least;
    float since_ground;
    vec3 most;
    float since_jump;
    vec3 ground_normal;
    float jump_wait; // for how long a jump that was asked for may still happen
    vec3 ground_velocity;
    float jump_speed;
    vec3 untouched_velocity; // what the step would end with if the body touched nothing
    float straining;         // 0 to 1: rises while the way is blocked
    vec3 lean;
    float squash; // the logarithm of its height's factor
    vec3 lean_rate;
    float squash_rate;
    vec3 footing_effort; // the integral term that stops a standing body's creep
    int touches_ground;
    vec3 gaze;
    float shoving;      // 0 to 1: rises while it is slower than it should be
    vec3 handhold;      // in the body's frame
    float lost_seconds; // for which some of it has been far from the rest
    vec3 leap;          // the change of velocity by impulses and jumps in this step; it is kept if the step stalls
    float unused;
};

// The mold and the finger during one step. Grid units; places are from BodyParams::anchor.
struct Shaping {
    vec4 to_mold[3]; // the columns of the matrix from an offset to radii in the mold
    vec3 center;
    float well; // Kd of Thuerey et al.
    vec3 acceleration;
    float fetch;
    vec3 spin;
    float drag;
    vec3 finger_tip;
    float finger_radius;
    vec3 finger_shaft; // from its tip to its other end
    float finger_push; // negative to draw goo in
    vec3 own_push;     // cells a second that the body adds to its velocity in this step, by pushing on the ground
    float radius;
};

struct Socket {
    vec3 offset;   // on the surface, from the body's centre
    float lift;    // how far the goo bulges beyond the mold there
    vec3 normal;   // zero until the socket is first placed
    int rider;     // the particle that it rode last
    vec3 smoothed; // in the body's frame
    uint pick;     // the least (distance, particle) offered in this step
};

struct BodyState {
    Character character;
    Shaping shaping;
    Socket sockets[kSockets];
};

// All that the host sends for a body's character.
struct Direction {
    Intent intent;
    MoldBlend mold;
    SocketPlace sockets[kSockets];
};

#endif
