// Character state and input, as both back ends hold them. Compiles as GLSL and as C++.
// Units are cells and seconds unless stated. A "radius" is that of the sphere with the body's volume.
#ifndef OOZE_GOO_CHARACTER_LAYOUT_GLSL
#define OOZE_GOO_CHARACTER_LAYOUT_GLSL
#include "core/shared.glsl"

CONSTANT float kStepSeconds = 1.0f / 60.0f;
CONSTANT int kBlendedMolds = 4;
CONSTANT int kSockets = 8;
CONSTANT int kRipples = 2;
CONSTANT int kGaitSwells = 2;
CONSTANT int kSwells = kRipples + kGaitSwells;
// The blurred fill at which a mold's well and its density control both end. If one reached deeper than the other, they
// would pull the goo under the surface apart.
CONSTANT float kFullFill = 0.96f;

// A grid of signed distances in radii, stored x fastest from index `first` of the array `mold_values`.
struct MoldGrid {
    vec3 low;
    float points_per_radius;
    ivec3 size;
    int first;
};

// A weighted sum of molds. `shift` keeps the blend's centroid at the origin, and `offset` preserves its volume.
struct MoldBlend {
    MoldGrid grids[kBlendedMolds];
    vec4 weights; // nonzero weights come first
    vec3 shift;
    float offset;
    int posed_term; // the term whose balls stand in for its grid, if there are any
    int first_ball; // in floats
    int ball_count;
    float ball_radius; // the mean
};

// A ball of a posed mold, in radii and seconds. Its power at a point x is square |x|^2 + linear . x + constant, which
// is
// (|x - centre|^2 - radius^2) / (2 radius). Near the ball that is the distance, and it needs no square root.
struct PosedBall {
    vec3 linear;
    float square;
    vec3 velocity;
    float constant;
};
CONSTANT int kBallFloats = 8;

// A warp of the mold that is symmetric about an axis: a sum of the Legendre polynomials of degrees 2 to 5, none of
// which changes the volume or the centroid.
struct Swell {
    vec3 axis;
    float unused;
    vec4 modes;
};

// A wave that runs round a body from where it was hit.
struct Ripple {
    vec3 jolt; // toward that place, in the body's frame; the length is the wave's height in radii
    float seconds;
};

// A socket's point and normal on the mold's surface, in the body's frame.
struct SocketPose {
    vec4 point; // radii
    vec4 normal;
};

CONSTANT int kHandAway = 0;
CONSTANT int kHandGrabs = 1; // the grab starts in this step
CONSTANT int kHandHolds = 2;

// What the host asks of a body, for one step.
struct Intent {
    vec3 gravity;
    float radius;
    vec3 move;    // target velocity relative to the ground
    float weight; // acceleration that scales the body's forces: the greater of Earth's gravity and the body's
    vec3 heading;
    float hold;
    vec3 kick;  // a change of velocity
    float jump; // upward speed; nonzero only in the step in which a jump is requested

    ivec3 hand_cell; // with `hand_fraction`, the point where the body is grabbed
    int hand;
    vec3 hand_fraction;
    float acceleration;
    vec3 hand_target; // offset from the grabbed point to the hand
    float air_control;
    ivec3 poke_cell;
    float poke; // strength of the poke, or 0 for none
    vec3 poke_fraction;
    float squash;

    float melt;      // 0 to 1; fraction of the yield stress removed, so that the goo can flow into a new shape
    float log2_thin; // log2 of the factor on the viscosity when `melt` is 1
    float jump_buffer;
    float jump_grace;
    vec3 stretch; // axis along which the mold is stretched; the length is the logarithm of the stretch factor
    float rise;   // target speed along `slope`
    vec3 slope;   // mean normal of the surrounding ground, or zero if the ground is level or unknown
    int socket_count;
    vec3 stir; // axis about which the core turns within the rest; the length is in units of `weight`
    float jiggle;
    vec3 jolt;    // starts a ripple; see Ripple, but in the world's axes
    float stance; // cells from the centre down to the feet of a posed mold; 0 for any other

    vec3 gait_stretch;              // as `stretch`, but only on the ground, like `crouch` and `gait_swells`
    float crouch;                   // adds to Character::squash
    Swell gait_swells[kGaitSwells]; // in the world's axes
    vec3 cling;                     // what a climber adds to the real gravity, to make `gravity`
    float hop;                      // upward speed; nonzero only in the step in which a hop starts

    vec3 plane_normal; // zero unless the centre is held to a plane
    float unused0;
    ivec3 plane_cell; // with `plane_fraction`, a point of that plane
    float unused1;
    vec3 plane_fraction;
    float unused2;
};

// A body's frame at the end of a step, and its steering state. Positions are relative to `anchor`.
struct Character {
    ivec3 anchor;
    int steps;
    vec3 center;
    float top_speed; // the largest velocity component of any particle
    vec3 velocity;
    float quiet_seconds;
    vec3 spin;              // radians per second
    float ground_contact;   // 0 to 1: how firmly the body stands on the level
    vec3 top;               // the body's +Y
    float support_fraction; // 0 to 1: fraction of the body's weight that contacts supported, other goo included
    vec3 front;             // the body's +Z
    float friction;
    vec3 min_corner;
    float since_ground;
    vec3 max_corner;
    float since_jump;
    vec3 ground_normal;
    float jump_wait; // seconds for which a buffered jump request stays valid
    vec3 ground_velocity;
    float jump_speed;
    vec3 predicted_velocity; // the velocity at the end of the step if the body touched nothing
    float straining;         // 0 to 1: rises while the body's path is blocked
    vec3 lean;
    float squash; // logarithm of the factor on the body's height
    vec3 lean_rate;
    float squash_rate;
    vec3 footing_effort; // the integral term that stops a standing body's creep
    int touches_ground;
    vec3 gaze;
    float shoving;        // 0 to 1: rises while the body is slower than its target speed
    vec3 grab_offset;     // the grabbed point, in the body's frame
    float lost_seconds;   // time for which some particles have been far from the rest
    vec3 velocity_change; // change of velocity from impulses and jumps in this step; carried over if the step stalls
    float flow_speed;     // the largest velocity component of any particle relative to the body, spray left out
    Ripple ripples[kRipples]; // the newest first
    float striding;           // 0 to 1: follows the traction, and scales the gait's warp
    float hop_seconds;        // until a hop should land
    float hop_speed;          // upward, as that hop began
    float since_launch;       // seconds since a jump or an upward impulse
};

// `wanted` is a direction in which the host would have the eyes look, and its weight.
SHARED vec3 gaze_of(Character c, vec4 wanted) { return normalize(mix(c.gaze, vec3(wanted), wanted.w) + 1e-4f * c.top); }

// The force field of the mold and the poke during one step. Grid units; positions are relative to BodyParams::anchor.
struct ShapingField {
    vec4 to_mold[3]; // columns of the matrix from an offset in cells to a mold position in radii
    vec3 center;
    float well; // depth of the mold's potential well; Kd of Thuerey et al. 2006
    vec3 acceleration;
    float fetch;
    vec3 spin;
    float drag;
    vec3 poke_tip;
    float poke_radius;
    vec3 poke_shaft;          // from the poke's tip to its other end
    float poke_push;          // potential energy inside the poke; negative attracts goo
    vec3 locomotion_velocity; // cells per second that the body gains in this step by pushing on the ground
    float radius;
    vec3 stir; // the angular acceleration of the core
    float dt;
    Swell swells[kSwells]; // in the mold's axes
    int swell_count;       // of those with any height
    float swell_variance;  // the mean square of their height
    float unused0, unused1;
};

struct Socket {
    vec3 offset;   // from the body's centre to the socket on the surface
    float lift;    // cells by which the goo bulges beyond the mold at the socket
    vec3 normal;   // zero until the socket is first placed
    int tracer;    // the particle that carried the socket in the last step
    vec3 smoothed; // low-pass filtered position, in the body's frame
    uint pick;     // the smallest packed (distance, particle) of this step; see pick_of()
};

struct BodyState {
    Character character;
    ShapingField shaping;
    Socket sockets[kSockets];
};

// Everything that the host sends to a body's character for one step.
struct CharacterInput {
    Intent intent;
    MoldBlend mold;
    SocketPose sockets[kSockets];
};

#endif
