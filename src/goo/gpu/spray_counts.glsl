// Decides between steps which particles are free; see spray.glsl. Follows common.glsl.
// Bins are counted in a hashed array with no keys, so that spray takes no room in the block table. Bins that collide
// there only keep some spray on the grid.
#include "goo/spray.glsl"

uint spray_slot(ivec4 bin) { return hash_of(bin + ivec4(7919 * bin.w, 0, 0, 0)) & pass.spray_mask; }

// In `places`, for a particle that is in no bin.
const int kFreePlace = -1;
