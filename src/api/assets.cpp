#include "api/handlers.h"

namespace ooze::api {
namespace {

template <class Channel>
void make_sheet_maps(const OozeSheetDef& def, Channel* normal_map, Channel* transmittance_map) {
    const AllocatorLock lock;
    Threads threads(0);
    sprite::write_maps(def, sprite::make_maps(def, threads), normal_map, transmittance_map);
}

} // namespace

int32_t world_add_shape(OozeWorld& world, const OozeMesh& mesh) { return world->goos().molds().add(mesh); }

int32_t world_add_skinned_shape(OozeWorld& world, const OozeMesh& mesh, const OozeRig& rig) {
    check_rig(rig, 0, "rig");
    return world->goos().molds().add(mesh, rig);
}

int32_t world_add_texture(OozeWorld& world, const uint8_t* pixels, uint32_t width, uint32_t height) {
    world->compact();
    return world->models().textures.add(pixels, min(uvec2(width, height), 1u << 30));
}

int32_t world_add_model(OozeWorld& world, const OozeModelDef& def) {
    world->compact();
    return world->models().add(def);
}

int32_t world_add_sheet(OozeWorld& world, const OozeSheetDef& def) {
    world->compact();
    return world->sprites().add_sheet(def);
}

void world_release_shape(OozeWorld& world, int32_t shape) {
    world->goos().molds().release(shape);
    world->note_discard();
}

void world_release_texture(OozeWorld& world, int32_t texture) {
    world->models().textures.release(texture);
    world->note_discard();
}

void world_release_model(OozeWorld& world, int32_t model) {
    world->models().release(model);
    world->note_discard();
}

void world_release_sheet(OozeWorld& world, int32_t sheet) {
    world->sprites().release_sheet(sheet);
    world->note_discard();
}

void sheet_make_maps(const OozeSheetDef& def, uint8_t* normal_map, uint8_t* transmittance_map) {
    make_sheet_maps(def, normal_map, transmittance_map);
}

void sheet_make_maps_16(const OozeSheetDef& def, uint16_t* normal_map, uint16_t* transmittance_map) {
    make_sheet_maps(def, normal_map, transmittance_map);
}

} // namespace ooze::api
