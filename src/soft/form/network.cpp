#include "soft/form/network.h"

#include <algorithm>
#include <queue>

#include "soft/form/flexibility.h"

namespace ooze::soft {
namespace {

// How many times as much as one spring two points may give. A limb may swing, so that is more across open air.
constexpr double kMostGiveWithin = 2, kMostGiveAcross = 12;
// What gives this much is free to fold, and the shortest spring will do.
constexpr double kLoose = 300;

class Builder {
public:
    explicit Builder(const Hull& hull) : hull_(hull), flexibility_(hull.points) {}

    Network build() {
        for (const Edge& edge : hull_.edges) add(edge.a, edge.b, Role::kEdge);
        for (const Edge& edge : hull_.edges) {
            if (edge.is_flat && span_of(edge.left, edge.right) < 1.3f * span_of(edge.a, edge.b))
                add(edge.left, edge.right, Role::kAcross);
        }
        brace(kMostGiveWithin, true);
        brace(kMostGiveAcross, false);
        flexibility_.add_volume(hull_.faces, kVolumeSprings);
        Network network = {.bounce = flexibility_.bounce()};
        form_teams(network);
        return network;
    }

private:
    static constexpr float kShortest = 1e-6f;

    float span_of(int a, int b) const { return distance(hull_.points[a], hull_.points[b]); }

    void add(int a, int b, Role role) {
        if (span_of(a, b) < kShortest || !joined_.insert(std::minmax(a, b)).second) return;
        springs_.push_back({a, b, span_of(a, b), role});
        flexibility_.add_spring(a, b);
    }

    bool is_within(int a, int b) const {
        return hull_.is_convex || std::ranges::all_of(std::array{0.5f, 0.15f, 0.85f, 0.32f, 0.68f}, [&](float share) {
                   const vec3 place = mix(hull_.points[a], hull_.points[b], share);
                   return winding_number(hull_.faces, [&](int point) { return hull_.points[point] - place; }) > 0.4f;
               });
    }

    /// Joins the two points that give most, until none give too much. A new spring never makes a pair give more, so
    /// only the head of the queue needs a fresh figure (Minoux 1978).
    void brace(double most_give, bool only_within) {
        struct Pair {
            double need;
            int a, b;
            auto operator<=>(const Pair&) const = default;
        };
        std::priority_queue<Pair> queue;
        const auto need_of = [&](int a, int b) {
            const double give = flexibility_.between(a, b);
            return give > most_give ? min(give, kLoose) / (only_within ? sqrt(span_of(a, b)) : span_of(a, b)) : 0;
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
                add(a, b, Role::kBrace);
        }
    }

    void form_teams(Network& network) const {
        Vector<Spring> left = springs_;
        for (size_t joined = kTeam; joined >= kTeam;) {
            Vector<bool> is_taken(hull_.points.size());
            joined = 0;
            for (Spring& spring : left) {
                if (is_taken[spring.a] || is_taken[spring.b]) continue;
                is_taken[spring.a] = is_taken[spring.b] = true;
                std::swap(spring, left[joined++]);
            }
            joined -= joined % kTeam;
            network.springs.insert(network.springs.end(), left.begin(), left.begin() + ptrdiff_t(joined));
            left.erase(left.begin(), left.begin() + ptrdiff_t(joined));
        }
        network.in_teams = network.springs.size();
        network.springs.insert(network.springs.end(), left.begin(), left.end());
    }

    const Hull& hull_;
    Flexibility flexibility_;
    Vector<Spring> springs_;
    OrderedSet<std::pair<int, int>> joined_;
};

} // namespace

Network network_for(const Hull& hull) { return Builder(hull).build(); }

} // namespace ooze::soft
