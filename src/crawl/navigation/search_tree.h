#pragma once

#include "crawl/navigation/nav_mesh.h"

namespace ooze::crawl {

/// The polygons that a best-first search has reached, and its queue of open nodes.
class SearchTree {
public:
    struct Node {
        dtPolyRef polygon;
        vec3 point; ///< where the search entered the polygon
        float cost; ///< metres from the root
        int parent = -1;
        int link = -1; ///< the link that led to the polygon, or -1
        int is_closed = 0;

        void serialize(auto& archive) {
            archive("polygon", polygon);
            archive("point", point);
            archive("cost", cost);
            archive("parent", parent);
            archive("link", link);
            archive("is_closed", is_closed);
        }
    };

    /// The index of the polygon's node, or -1 if the polygon has not been reached.
    int find(dtPolyRef polygon) const;
    /// Adds a node to the queue, unless its polygon is closed or is queued with a lower priority value.
    void offer(const Node& node, float priority);
    /// Puts a closed node back in the queue.
    void reopen(int node, float priority);
    /// The open node with the lowest priority value, or -1.
    int next();
    void close(int node) { nodes_[node].is_closed = 1; }

    /// Gives each open node the priority value priority_of(node).
    template <class PriorityOf>
    void reprioritize(const PriorityOf& priority_of) {
        queue_.clear();
        for (int node = 0; node < size(); ++node) {
            if (nodes_[node].is_closed == 0) push(node, priority_of(nodes_[node]));
        }
    }

    int size() const { return int(nodes_.size()); }
    const Node& operator[](int node) const { return nodes_[node]; }
    size_t memory() const;
    void serialize(Archive& archive);

private:
    size_t slot_of(dtPolyRef polygon) const;
    void rehash();
    void push(int node, float priority);

    Vector<Node> nodes_;
    Vector<float> priorities_;            ///< for each node
    Vector<std::pair<float, int>> queue_; ///< a heap, in which a node's older entries stay until they are popped
    Vector<int> slots_;                   ///< an open-addressed table of nodes, with -1 for none
};

} // namespace ooze::crawl
