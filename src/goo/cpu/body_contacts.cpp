// GPU twins: find_contacts.comp and resolve_contacts.comp.
#include "goo/cpu/body_contacts.h"

#include <bit>

namespace ooze::cpu {
namespace {

using scalar::Constraint;

/// The functions of body_contact.glsl.
struct ContactSolver {
    const BodyParams* bodies;
    std::span<Grid> grids;

    Block& block_of(int body, int node) const { return grids[body].blocks[node >> 6]; }
    int node_in(int body, ivec3 cell) const { return grids[body].find_node(cell); }

    /// A node that does not exist is in the block of zeros.
    SHARED int node_beside(int body, int node, ivec3 step) const {
        if (step == ivec3(0)) return node;
        const ivec3 at = node_in_block(node & 63) + step;
        const Block* block = block_of(body, node).neighbours[link_to(at >> 2)];
        return int(block - grids[body].blocks.data()) * kBlockNodes + index_in_block(at);
    }

    SHARED vec4 flow_at(int body, int node) const {
        const Block& block = block_of(body, node);
        return {block.vector_at(kVelocity, node & 63), block.fields[kMass][node & 63]};
    }

    SHARED vec3 displacement_at(int body, int node) const {
        return block_of(body, node).vector_at(kDisplacement, node & 63);
    }

    vec3 slope_at(int body, int node) const {
        const auto blurred = [&](ivec3 step) {
            const int near = node_beside(body, node, step);
            return block_of(body, near).fields[kBlurredFill][near & 63];
        };
        return {blurred({1, 0, 0}) - blurred({-1, 0, 0}), blurred({0, 1, 0}) - blurred({0, -1, 0}),
                blurred({0, 0, 1}) - blurred({0, 0, -1})};
    }

    SHARED void kick(int body, int node, vec3 change) const {
        for (int axis = 0; axis < 3; ++axis) block_of(body, node).fields[kVelocity + axis][node & 63] += change[axis];
    }

#include "goo/body_contact.glsl"

    /// Whether the other body has mass in any block that this block's nodes could meet.
    bool is_near(int body, ivec4 key, int other) {
        const ivec3 low = bodies[other].anchor + ivec3(floor(position_among(body, first_cell(key), other)));
        const int corners = bodies[body].cell_size == bodies[other].cell_size ? 1 : 8;
        for (int corner = 0; corner < corners; ++corner) {
            const int node = node_in(other, low + 4 * tile_corner(corner));
            if (node >= 0 && block_of(other, node).filled_nodes != 0) return true;
        }
        return false;
    }
};

} // namespace

void find_contacts(const StepPlan& plan, std::span<Grid> grids, int body, BodyContacts& contacts) {
    ContactSolver solver = {plan.bodies.data(), grids};
    const Grid& grid = grids[body];
    contacts.clear();
    for (int n = plan.bodies[body].first_neighbour; n < plan.bodies[body].end_neighbour; ++n) {
        for (int block = 0; block < grid.table.size(); ++block) {
            const ivec4 key = grid.table.keys[block];
            if (grid.blocks[block].filled_nodes == 0 || !solver.is_near(body, key, plan.neighbours[n])) continue;
            for (uint64_t nodes = grid.blocks[block].filled_nodes; nodes != 0; nodes &= nodes - 1) {
                const int index = std::countr_zero(nodes), node = block * kBlockNodes + index;
                const NodeContact contact =
                    solver.find_contact(body, node, first_cell(key) + node_in_block(index), plan.neighbours[n]);
                if (contact.normal != 0) contacts.emplace_back(node, contact);
            }
        }
    }
}

void resolve_contacts(const StepPlan& plan, std::span<Grid> grids, int body, const BodyContacts& contacts) {
    ContactSolver solver = {plan.bodies.data(), grids};
    for (const auto& [node, contact] : contacts) solver.resolve_contact(body, node, contact);
}

} // namespace ooze::cpu
