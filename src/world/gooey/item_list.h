#pragma once

#include "core/archive.h"
#include "core/id_pool.h"

namespace ooze {

/// A short list of items with ids, which leaves no gaps. `Item` has serialize().
template <class Id, class Item>
class ItemList {
public:
    explicit ItemList(const char* noun) : ids_(noun) {}

    Id add(const Item& item) {
        items_.push_back(item);
        return ids_.append();
    }
    void remove(Id id) {
        ids_.erase(id);
        ids_.take_gaps().close(items_);
    }
    Item& operator[](Id id) { return items_[ids_.dense_index_of(id)]; }
    std::span<Item> all() { return items_; }

    void serialize(Archive& archive) {
        archive("ids", ids_);
        archive("bodies", items_);
        archive.expect(std::ssize(items_) == ids_.count());
    }

private:
    Vector<Item> items_;
    IdPool<Id> ids_;
};

} // namespace ooze
