#include "nodes/goo.h"

namespace godot {

Class Socket::declare() {
    Class type = {
        "OozeSocket",
        "Node3D",
        "Node3D",
        "Rides on the surface of the OozeGoo that is its parent.",
        "Its children turn with the goo, and tilt as its surface does. A goo has room for eight directions, of "
        "which its eyes take two.",
        make_instance<Socket>};
    type.add({"direction", kVector3, vec3(0, 1, 0),
              "From the goo's centre, in its own frame: +Y is its top, and +Z its front."});
    return type;
}

std::vector<std::string> Socket::warnings() {
    if (self().call("get_parent").is_a("OozeGoo")) return {};
    return {"A socket must be a child of an OozeGoo."};
}

void Socket::refresh_parent() const {
    Goo* goo = is_editor() ? find_as<Goo>(self().call("get_parent")) : nullptr;
    if (goo != nullptr) goo->rebuild();
}

void Socket::notify(int what) {
    if (what == kEnterTree) refresh_parent();
}

void Socket::changed(const Property& /*property*/) { refresh_parent(); }

} // namespace godot
