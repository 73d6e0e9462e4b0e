#include "soft/form/spring_network.h"

#include <algorithm>
#include <queue>

#include "soft/form/flexibility.h"

namespace ooze::soft {
namespace {

// The compliance allowed between two points, relative to one spring. A limb may swing, so more is allowed across open
// air.
constexpr double kMaxComplianceInside = 2, kMaxComplianceOutside = 12;
// Points with this compliance are free to fold, and the shortest spring will do.
constexpr double kLoose = 300;

class SpringNetworkBuilder {
public:
    explicit SpringNetworkBuilder(const CollisionHull& hull) : hull_(hull), flexibility_(hull.points) {}

    SpringNetwork build() {
        for (const HullEdge& edge : hull_.edges) add(edge.a, edge.b, SpringRole::kEdge);
        for (const HullEdge& edge : hull_.edges) {
            if (edge.is_flat && span_of(edge.left, edge.right) < 1.3f * span_of(edge.a, edge.b))
                add(edge.left, edge.right, SpringRole::kAcross);
        }
        brace(kMaxComplianceInside, true);
        brace(kMaxComplianceOutside, false);
        flexibility_.add_volume(hull_.faces, kVolumeSprings);
        SpringNetwork network = {.bounce = flexibility_.bounce()};
        group_independent_springs(network);
        return network;
    }

private:
    static constexpr float kShortest = 1e-6f;

    float span_of(int a, int b) const { return distance(hull_.points[a], hull_.points[b]); }

    void add(int a, int b, SpringRole role) {
        if (span_of(a, b) < kShortest || !joined_.insert(std::minmax(a, b)).second) return;
        springs_.push_back({a, b, span_of(a, b), role});
        flexibility_.add_spring(a, b);
    }

    bool is_within(int a, int b) const {
        return hull_.is_convex ||
               std::ranges::all_of(std::array{0.5f, 0.15f, 0.85f, 0.32f, 0.68f}, [&](float fraction) {
                   const vec3 position = mix(hull_.points[a], hull_.points[b], fraction);
                   return winding_number(hull_.faces, [&](int point) { return hull_.points[point] - position; }) > 0.4f;
               });
    }

    /// Joins the two most compliant points until no pair is too compliant. A new spring never raises a compliance, so
    /// only the head of the queue needs recomputing (lazy greedy, Minoux 1978).
    void brace(double max_compliance, bool only_within) {
        struct Pair {
            double need;
            int a, b;
            auto operator<=>(const Pair&) const = default;
        };
        std::priority_queue<Pair> queue;
        const auto need_of = [&](int a, int b) {
            const double compliance = flexibility_.between(a, b);
            return compliance > max_compliance
                       ? min(compliance, kLoose) / (only_within ? sqrt(span_of(a, b)) : span_of(a, b))
                       : 0;
        };
        const auto offer = [&](const Pair& pair) {
            if (pair.need > 0) queue.push(pair);
        };
        for (int a = 0; a < int(hull_.points.size()); ++a) {
            for (int b = 0; b < a; ++b) offer({span_of(a, b) < kShortest ? 0 : need_of(a, b), a, b});
        }
        while (!queue.empty()) {
            const auto [stale, a, b] = queue.top();
            queue.pop();
            if (const double need = need_of(a, b); need < stale)
                offer({need, a, b});
            else if (!only_within || is_within(a, b))
                add(a, b, SpringRole::kBrace);
        }
    }

    void group_independent_springs(SpringNetwork& network) const {
        Vector<Spring> left = springs_;
        for (size_t joined = kSpringGroupSize; joined >= kSpringGroupSize;) {
            Vector<bool> is_taken(hull_.points.size());
            joined = 0;
            for (Spring& spring : left) {
                if (is_taken[spring.a] || is_taken[spring.b]) continue;
                is_taken[spring.a] = is_taken[spring.b] = true;
                std::swap(spring, left[joined++]);
            }
            joined -= joined % kSpringGroupSize;
            network.springs.insert(network.springs.end(), left.begin(), left.begin() + ptrdiff_t(joined));
            left.erase(left.begin(), left.begin() + ptrdiff_t(joined));
        }
        network.grouped_count = network.springs.size();
        network.springs.insert(network.springs.end(), left.begin(), left.end());
    }

    const CollisionHull& hull_;
    Flexibility flexibility_;
    Vector<Spring> springs_;
    OrderedSet<std::pair<int, int>> joined_;
};

} // namespace

SpringNetwork build_spring_network(const CollisionHull& hull) { return SpringNetworkBuilder(hull).build(); }

} // namespace ooze::soft
