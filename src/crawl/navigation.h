#pragma once

#include "core/id_pool.h"
#include "crawl/search.h"

namespace ooze::crawl {

/// A level's navigation meshes, one for each size of crawler, and its links.
class Navigation {
public:
    Navigation(const Level& level, Threads& threads) : level_(level), threads_(threads) {}

    /// One that is safe for this walker, and at most a little stricter than it needs.
    std::shared_ptr<Search> search_for(const Walker& walker, dvec3 near);

    OozeLinkId add_link(const OozeLinkDef& def);
    void remove_link(OozeLinkId id);

    /// A collider has come, gone or stopped within this box.
    void disturb(const Box<double>& box, uint32_t layers);
    /// Before each step. Colliders that move are looked at a few times a second.
    void follow_colliders();
    size_t memory() const;
    void visit(Archive& archive);
    /// By its number among these.
    void visit_search(Archive& archive, std::shared_ptr<Search>& search) const;

private:
    std::vector<Link> one_way_links() const;

    const Level& level_;
    Threads& threads_;
    std::vector<std::shared_ptr<Search>> searches_;
    std::vector<OozeLinkDef> links_;
    IdPool<OozeLinkId> link_ids_{"link"};
    std::vector<Box<double>> moving_; ///< where those that move were last seen
    int steps_to_next_look_ = 0;
};

} // namespace ooze::crawl
