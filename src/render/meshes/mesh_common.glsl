// The prelude of every kernel in this folder.
#include "crawl/crawl_types.glsl"
#include "geometry/geometry_types.glsl"
#include "render/constants.glsl"

#include "render/meshes/mesh_render_types.glsl"
