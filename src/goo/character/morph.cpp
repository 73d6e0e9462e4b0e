#include "goo/character/morph.h"

#include <algorithm>

namespace ooze {
namespace {

constexpr int kCorrectionSteps = 12, kSamplesPerSide = 26;
constexpr double kFadeFraction = 0.05; // of a morph's duration

struct BlendSample {
    vec3 point;
    float from, to; ///< signed distances to the starting shape and to the target, in radii
};

/// Returns the centroid of the deepest `count` samples of a blend, and the distance offset that puts exactly those
/// samples inside. `count` must be less than the number of samples.
vec4 correction_for(const Vector<BlendSample>& samples, float fraction, size_t count) {
    constexpr int kBins = 512;
    constexpr float kLowest = -0.5f, kBinsPerRadius = 256;
    std::array<vec4, kBins> sums{}; // of (point, 1), by distance
    for (const BlendSample& sample : samples) {
        const auto bin = int((mix(sample.from, sample.to, fraction) - kLowest) * kBinsPerRadius);
        sums[clamp(bin, 0, kBins - 1)] += vec4(sample.point, 1);
    }
    vec4 sum(0);
    int bin = 0;
    for (; sum.w + sums[bin].w <= float(count); ++bin) sum += sums[bin];
    const float part = (float(count) - sum.w) / sums[bin].w;
    sum += sums[bin] * part;
    return {vec3(sum) / sum.w, -(kLowest + (float(bin) + part) / kBinsPerRadius)};
}

} // namespace

void Morph::start(const MoldLibrary& molds, const Mold& target, double seconds) {
    if (&target == terms_.back().mold) return;
    const vec4 correction_now = correction();
    Vector<Term> kept;
    float target_weight = 0;
    for (const Term& term : terms_) {
        const auto same = std::ranges::find(kept, term.mold, &Term::mold);
        if (term.mold == &target) {
            target_weight += weight_of(term);
        } else if (same != kept.end()) {
            same->first_weight += weight_of(term);
        } else {
            kept.push_back({term.mold, weight_of(term), term.sockets});
        }
    }
    std::erase_if(kept, [](const Term& term) { return term.first_weight <= 0; });
    if (pose_.mold() != &target && std::ranges::count(kept, pose_.mold(), &Term::mold) == 0) pose_ = {};
    std::ranges::stable_sort(kept, {}, &Term::first_weight);
    // If the blend is full, its lightest mold fades out first, to make room for the target.
    const double fade = kept.size() == kBlendedMolds ? kFadeFraction * seconds : 0;

    Term& last = kept.emplace_back(Term{&target, target_weight, {}});
    for (int i = 0; i < socket_count(); ++i) last.sockets[i] = molds.place_socket(target, socket_ray(i));
    if (!target.balls.empty() && pose_.mold() != &target) pose_ = MoldPose(target);
    terms_ = std::move(kept);
    seconds_ = seconds;
    elapsed_ = -fade;
    tabulate_corrections(molds, correction_now);
}

// A blend of dissimilar shapes is smaller than either, and would squeeze the goo without a correction.
void Morph::tabulate_corrections(const MoldLibrary& molds, vec4 first) {
    Box<float> box;
    for (const Term& term : terms_) box.include(term.mold->solid.grown(0.1f));
    const vec3 step = box.size() / float(kSamplesPerSide);
    Vector<BlendSample> samples(size_t(kSamplesPerSide) * kSamplesPerSide * kSamplesPerSide);
    for (int i = 0; BlendSample & sample : samples) {
        const ivec3 cell(i % kSamplesPerSide, i / kSamplesPerSide % kSamplesPerSide,
                         i / (kSamplesPerSide * kSamplesPerSide));
        // Samples are jittered within their cells, or a flat face would cross a whole layer of them at once.
        const vec3 within = 0.5f + 0.5f * unpack_direction(hash_of(ivec4(i++, 0, 0, 0)));
        sample = {box.low + (vec3(cell) + within) * step, 0, 0};
        for (const Term& term : terms_) {
            const float distance = molds.distance(*term.mold, sample.point);
            sample.from += weight_after_fade(term) * distance;
            sample.to = distance;
        }
    }
    const size_t count = min(size_t(4 * kPi / 3 / (step.x * step.y * step.z)), samples.size() - 1);
    corrections_.resize(kCorrectionSteps + 1);
    for (int i = 0; i <= kCorrectionSteps; ++i)
        corrections_[i] = correction_for(samples, float(i) / kCorrectionSteps, count);
    // The corrections at both ends are known exactly, so remove the sampling error there.
    const vec4 first_error = corrections_.front() - first, last_error = corrections_.back();
    for (int i = 0; i <= kCorrectionSteps; ++i)
        corrections_[i] -= mix(first_error, last_error, float(i) / kCorrectionSteps);
}

void Morph::advance(double seconds, float max_pose_speed) {
    elapsed_ += seconds;
    if (terms_.size() > kBlendedMolds && elapsed_ >= 0) {
        for (size_t i = 1; i < terms_.size(); ++i) terms_[i].first_weight = weight_after_fade(terms_[i]);
        terms_.erase(terms_.begin());
    }
    if (elapsed_ >= seconds_) terms_.erase(terms_.begin(), terms_.end() - 1);
    if (pose_.mold() == nullptr) return;
    if (std::ranges::count(terms_, pose_.mold(), &Term::mold) == 0)
        pose_ = {};
    else
        pose_.advance(max_pose_speed);
}

float Morph::weight_of_mold(int number) const {
    float weight = 0;
    for (const Term& term : terms_) weight += term.mold->number == number ? weight_of(term) : 0;
    return weight;
}

int Morph::add_socket(const MoldLibrary& molds, const SocketRay& ray) {
    for (Term& term : terms_) term.sockets[socket_count()] = molds.place_socket(*term.mold, ray);
    sockets_from_front_ |= uint32_t(ray.is_from_front) << socket_count();
    socket_directions_.push_back(ray.direction);
    return socket_count() - 1;
}

float Morph::fraction_done() const { return is_under_way() ? smoothstep(0.0f, 1.0f, float(elapsed_ / seconds_)) : 1; }

float Morph::weight_after_fade(const Term& term) const {
    if (terms_.size() <= kBlendedMolds) return term.first_weight;
    return &term == terms_.data() ? 0 : term.first_weight / (1 - terms_[0].first_weight);
}

float Morph::weight_of(const Term& term) const {
    if (elapsed_ < 0) return mix(weight_after_fade(term), term.first_weight, -elapsed_ / (kFadeFraction * seconds_));
    return mix(term.first_weight, &term == &terms_.back() ? 1.0f : 0.0f, fraction_done());
}

vec4 Morph::correction() const {
    if (!is_under_way()) return vec4(0);
    const float at = fraction_done() * kCorrectionSteps;
    const int before = min(int(at), kCorrectionSteps - 1);
    return mix(corrections_[before], corrections_[before + 1], at - float(before));
}

MoldBlend Morph::blend() const {
    MoldBlend blend{};
    for (int used = 0; const Term& term : terms_) {
        if (weight_of(term) <= 0) continue;
        blend.grids[used] = term.mold->grid;
        if (term.mold == pose_.mold()) {
            blend.posed_term = used;
            blend.ball_count = int(term.mold->balls.size());
            blend.ball_radius = pose_.mean_radius();
        }
        blend.weights[used++] = weight_of(term);
    }
    blend.shift = correction();
    blend.offset = correction().w;
    return blend;
}

SocketPose Morph::socket(int index) const {
    SocketPose place = {-vec4(vec3(correction()), 0), vec4(0)};
    for (const Term& term : terms_) {
        const SocketPose own = term.mold == pose_.mold() ? pose_.carried(term.sockets[index]) : term.sockets[index];
        place.point += weight_of(term) * own.point;
        place.normal += weight_of(term) * own.normal;
    }
    place.normal = vec4(normalize_or(place.normal, normalize_or(socket_directions_[index], {0, 0, 1})), 0);
    return place;
}

Box<float> Morph::bounds() const {
    Box<float> sum = {vec3(0), vec3(0)};
    for (const Term& term : terms_)
        sum = {sum.low + term.mold->solid.low * weight_of(term), sum.high + term.mold->solid.high * weight_of(term)};
    return sum;
}

float Morph::reach() const {
    float furthest = pose_.reach();
    for (const Term& term : terms_) furthest = max(furthest, term.mold->reach);
    return furthest;
}

void serialize_struct(Archive& archive, SocketPose& place) {
    archive("point", place.point);
    archive("normal", place.normal);
}

void Morph::serialize(Archive& archive, const MoldLibrary& molds) {
    archive.each("terms", terms_, [&](Term& term) {
        term.mold = &molds.get_stored(archive.pass("mold", term.mold != nullptr ? term.mold->number : 0));
        archive("first_weight", term.first_weight);
        archive("sockets", term.sockets);
    });
    archive("socket_directions", socket_directions_);
    archive("sockets_from_front", sockets_from_front_);
    archive.object("pose", [&] { pose_.serialize(archive, molds); });
    archive.expect(pose_.mold() == nullptr || std::ranges::count(terms_, pose_.mold(), &Term::mold) > 0);
    archive("corrections", corrections_);
    archive("seconds", seconds_);
    archive("elapsed", elapsed_);
    archive.expect(!terms_.empty() &&
                   terms_.size() <= kBlendedMolds + size_t(elapsed_ < 0 && terms_.back().first_weight == 0) &&
                   socket_count() <= kSockets && (!is_under_way() || corrections_.size() == kCorrectionSteps + 1));
}

} // namespace ooze
