#include "crawl/navigation.h"

#include "core/id_pool.h"

namespace ooze::crawl {
namespace {

[[noreturn]] void refuse_navigation(const char* what, const char* setting = "") {
    throw Error(OOZE_BAD_ARGUMENT, std::string(what) + " needs a library that was built with OOZE_WITH_NAVIGATION",
                setting);
}

} // namespace

#if !OOZE_WITH_NAVIGATION
std::unique_ptr<Navigation> Navigation::create(const Level& /*level*/, const uint64_t& /*now*/) {
    return std::make_unique<Navigation>();
}
#endif

std::unique_ptr<Navigator> Navigation::make_navigator(const NavAgent& /*agent*/, std::optional<dvec3> /*near*/,
                                                      const LevelProbe& /*probe*/, uint32_t /*owner*/) {
    refuse_navigation("a crawler with navigates on", "navigates");
}

OozeLinkId Navigation::add_link(const OozeLinkDef& /*def*/) { refuse_navigation("a link"); }

void Navigation::remove_link(OozeLinkId /*id*/) { refuse_navigation("a link"); }

void Navigation::serialize(Archive& archive, void (* /*serialize_link*/)(Archive&, OozeLinkDef&)) {
    Vector<OozeLinkDef> links;
    IdPool<OozeLinkId> link_ids("link");
    archive.each("links", links, [](OozeLinkDef& /*link*/) { refuse_navigation("a link"); });
    archive("link_ids", link_ids);
}

} // namespace ooze::crawl
