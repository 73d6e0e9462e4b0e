#pragma once

#include <array>
#include <functional>

#include "goo/character/mold_pose.h"

namespace ooze {

/// A body's mold as it blends from shape to shape, and the poses of the sockets on the blend.
class Morph {
public:
    using MoldMap = std::function<const Mold&(const Mold&)>;

    /// Creates an empty object for serialize() to load into.
    Morph() = default;
    explicit Morph(const Mold& mold)
        : terms_{{&mold, 0, {}}}, pose_(mold.balls.empty() ? MoldPose() : MoldPose(mold)) {}

    /// Starts a blend from the current shape, which may itself be a blend, to `target`.
    void start(const MoldLibrary& molds, const Mold& target, double seconds);
    /// `max_pose_speed` is in radii per second.
    void advance(double seconds, float max_pose_speed);
    const Mold& target() const { return *terms_.back().mold; }
    bool is_under_way() const { return terms_.size() > 1; }

    /// The pose of the newest skinned mold in the blend. Its mold() is null if there is none.
    MoldPose& pose() { return pose_; }
    const MoldPose& pose() const { return pose_; }
    /// The weight in the blend of the mold with this number.
    float weight_of_mold(int number) const;

    /// Returns the new socket's index. Expects fewer than kSockets sockets.
    int add_socket(const MoldLibrary& molds, const SocketRay& ray);
    int socket_count() const { return int(socket_directions_.size()); }
    void clear_sockets() {
        socket_directions_.clear();
        sockets_from_front_ = 0;
    }

    /// Replaces each mold with its equal in another library.
    void change_molds(const MoldMap& map) {
        for (Term& term : terms_) term.mold = &map(*term.mold);
        if (pose_.mold() != nullptr) pose_.change_mold(map(*pose_.mold()));
    }

    /// Inserts the number of each mold in the blend.
    void list_molds(OrderedSet<int>& numbers) const {
        for (const Term& term : terms_) numbers.insert(term.mold->number);
    }
    /// The blend of the molds' bounds at rest, in radii.
    Box<float> bounds() const;
    MoldBlend blend() const;
    SocketPose socket(int index) const;
    /// Distance from the centre to the furthest point of any mold in the blend, in radii.
    float reach() const;

    void serialize(Archive& archive, const MoldLibrary& molds);

private:
    struct Term {
        const Mold* mold;
        float first_weight; ///< weight at the start of the blend; the last term's rises to 1, and the others' fall to 0
        std::array<SocketPose, kSockets> sockets;
    };

    float fraction_done() const;
    float weight_after_fade(const Term& term) const;
    float weight_of(const Term& term) const;
    vec4 correction() const;
    SocketRay socket_ray(int index) const {
        return {socket_directions_[index], (sockets_from_front_ >> index & 1) != 0};
    }
    void tabulate_corrections(const MoldLibrary& molds, vec4 first);

    Vector<Term> terms_;
    MoldPose pose_;
    Vector<vec3> socket_directions_;
    uint32_t sockets_from_front_ = 0; ///< a bit for each socket; see SocketRay
    Vector<vec4> corrections_;        ///< MoldBlend's shift and offset, at even steps of fraction_done()
    double seconds_ = 1;
    double elapsed_ = 0; ///< negative while the first term fades out to make room for the last
};

} // namespace ooze
