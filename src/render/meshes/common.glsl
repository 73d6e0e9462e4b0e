// What every kernel of this folder starts with.
#include "crawl/layout.glsl"
#include "geometry/layout.glsl"
#include "render/constants.glsl"

#include "render/meshes/layout.glsl"
