#include "geometry/box_tree.h"

#include <gtest/gtest.h>

#include <random>

#include "core/id_pool.h"

namespace {

using namespace ooze;

TEST(BoxTree, finds_what_a_scan_finds_as_items_come_move_and_go) {
    std::mt19937 random(7);
    std::uniform_real_distribution<double> any(-10, 10);
    const auto any_point = [&] { return dvec3{any(random), any(random), any(random)}; };
    const auto any_box = [&] {
        const dvec3 low = any_point();
        return Box<double>{low, low + abs(any_point()) / 5.0};
    };
    BoxTree tree;
    std::vector<Box<double>> boxes;
    for (int change = 0; change < 3000; ++change) {
        const auto roll = random() % 100;
        const int item = roll < 40 || boxes.empty() ? int(boxes.size()) : int(random() % boxes.size());
        boxes.resize(std::max(boxes.size(), size_t(item) + 1));
        if (roll < 70) {
            const bool moves_a_little = roll >= 55 && !boxes[item].is_empty();
            boxes[item] = moves_a_little ? boxes[item].shifted(any_point() / 200.0) : any_box();
            tree.set(item, boxes[item]);
        } else if (roll < 98) {
            boxes[item] = {};
            tree.remove(item);
        } else {
            Vector<bool> is_gap(boxes.size());
            for (size_t i = 0; i < boxes.size(); ++i) is_gap[i] = boxes[i].is_empty();
            const Gaps gaps(is_gap);
            gaps.close(boxes);
            tree.close(gaps);
        }

        const Box<double> box = any_box().grown(1);
        const dvec3 origin = any_point(), direction = normalize(any_point());
        std::vector<int> found, hit, overlapping, on_ray;
        tree.find(box, found);
        tree.for_each_on_ray(origin, direction, 15, [&](int each) { hit.push_back(each); });
        std::ranges::sort(hit);
        for (int i = 0; i < std::ssize(boxes); ++i) {
            if (boxes[i].is_empty()) continue;
            if (boxes[i].overlaps(box)) overlapping.push_back(i);
            if (const auto [enters, leaves] = boxes[i].cut(origin, direction, 15); enters <= leaves)
                on_ray.push_back(i);
        }
        ASSERT_EQ(found, overlapping) << "change " << change;
        ASSERT_EQ(hit, on_ray) << "change " << change;
    }
}

TEST(BoxTree, a_ray_that_stops_at_its_first_hit_visits_few_of_10000_items) {
    BoxTree tree;
    for (int item = 0; item < 10'000; ++item)
        tree.set(item, Box<double>{dvec3(0), dvec3(1)}.shifted({2.0 * item, 0, 0}));
    double reach = 1e6;
    int visits = 0;
    tree.for_each_on_ray({9001.5, 0.5, 0.5}, {1, 0, 0}, reach, [&](int item) {
        ++visits;
        reach = std::min(reach, 2.0 * item - 9001.5);
    });
    EXPECT_EQ(reach, 0.5);
    EXPECT_LE(visits, 2);
}

TEST(IdPool, erasing_every_item_from_the_front_moves_each_a_few_times_at_most) {
    struct Id {
        uint32_t index, generation;
    };
    constexpr int kItems = 10'000;
    IdPool<Id> pool("item");
    std::vector<Id> ids(kItems);
    for (Id& id : ids) id = pool.append();
    std::vector<Id> items = ids;
    size_t passed_over = 0;
    for (const Id id : ids) {
        ASSERT_EQ(items[pool.erase(id)].index, id.index);
        if (!pool.is_mostly_gaps()) continue;
        passed_over += items.size();
        pool.take_gaps().close(items);
    }
    EXPECT_LE(passed_over, 2U * kItems);
}

} // namespace
