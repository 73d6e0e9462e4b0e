#include "crawl/navigation/search_tree.h"

#include <algorithm>
#include <bit>

namespace ooze::crawl {

// Fibonacci hashing with linear probing. Returns the polygon's slot, or the empty slot where the polygon belongs.
size_t SearchTree::slot_of(dtPolyRef polygon) const {
    size_t slot = (uint64_t(polygon) * 0x9e3779b97f4a7c15 >> 32) & (slots_.size() - 1);
    while (slots_[slot] >= 0 && nodes_[slots_[slot]].polygon != polygon) slot = (slot + 1) & (slots_.size() - 1);
    return slot;
}

void SearchTree::rehash() {
    slots_.assign(std::bit_ceil(3 * nodes_.size() + 128), -1);
    for (int node = 0; node < size(); ++node) slots_[slot_of(nodes_[node].polygon)] = node;
}

int SearchTree::find(dtPolyRef polygon) const { return slots_.empty() ? -1 : slots_[slot_of(polygon)]; }

void SearchTree::push(int node, float priority) {
    priorities_[node] = priority;
    queue_.emplace_back(priority, node);
    std::ranges::push_heap(queue_, std::greater());
}

void SearchTree::offer(const Node& node, float priority) {
    if (2 * nodes_.size() >= slots_.size()) rehash();
    int& number = slots_[slot_of(node.polygon)];
    if (number < 0) {
        number = size();
        nodes_.emplace_back();
        priorities_.emplace_back();
    } else if (nodes_[number].is_closed != 0 || priority >= priorities_[number]) {
        return;
    }
    nodes_[number] = node;
    push(number, priority);
}

void SearchTree::reopen(int node, float priority) {
    if (std::exchange(nodes_[node].is_closed, 0) != 0) push(node, priority);
}

int SearchTree::next() {
    // Lazy deletion: the heap keeps the entries of closed nodes until they reach the top.
    while (!queue_.empty() && nodes_[queue_[0].second].is_closed != 0) {
        std::ranges::pop_heap(queue_, std::greater());
        queue_.pop_back();
    }
    return queue_.empty() ? -1 : queue_[0].second;
}

size_t SearchTree::memory() const {
    return nodes_.capacity() * (sizeof(Node) + sizeof(float)) + queue_.capacity() * sizeof(queue_[0]) +
           slots_.capacity() * sizeof(int);
}

void SearchTree::serialize(Archive& archive) {
    archive.streams("nodes", nodes_);
    archive("priorities", priorities_);
    archive.streams("queue", queue_);
    if (!archive.is_loading()) return;
    const auto is_node = [&](int node) { return node >= 0 && node < size(); };
    archive.expect(priorities_.size() == nodes_.size() &&
                   std::ranges::all_of(queue_, is_node, &std::pair<float, int>::second) &&
                   std::ranges::all_of(nodes_, [&](const Node& node) { return node.parent < size(); }));
    rehash();
}

} // namespace ooze::crawl
