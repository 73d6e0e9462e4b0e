#include "nodes/goo.h"

namespace godot {

ClassInfo SocketNode::declare() {
    ClassInfo type = {"OozeSocket",
                      "Node3D",
                      "Node3D",
                      "Rides on the surface of the OozeGoo that is its parent.",
                      "The socket's children turn with the goo, and tilt with its surface. A goo has room for eight "
                      "socket directions, of which the eyes take two.",
                      make_instance<SocketNode>};
    type.add({"direction", kVector3, vec3(0, 1, 0),
              "The direction from the goo's centre, in the goo's frame: +Y is the top, and +Z the front."});
    return type;
}

std::vector<std::string> SocketNode::warnings() {
    if (self().call("get_parent").is_a("OozeGoo")) return {};
    return {"A socket must be a child of an OozeGoo."};
}

void SocketNode::refresh_parent() const {
    GooNode* goo = is_editor() ? find_as<GooNode>(self().call("get_parent")) : nullptr;
    if (goo != nullptr) goo->rebuild();
}

void SocketNode::notify(int what) {
    if (what == kEnterTree) refresh_parent();
}

void SocketNode::changed(const PropertyInfo& /*property*/) { refresh_parent(); }

} // namespace godot
