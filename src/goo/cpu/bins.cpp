// GPU twins: claim.comp and place.comp.
#include "goo/cpu/bins.h"

#include <algorithm>

namespace ooze::cpu {

void Bin::admit_arrivals() {
    if (arrivals.empty()) return;
    record().current_anchor.reset();
    std::ranges::sort(arrivals);
    size_t kept = members.size();
    if (size() > members.capacity()) members.reserve(size() + size() / 4);
    members.resize(size());
    // Merged from the back, so that no second buffer is needed.
    for (size_t to = members.size(); !arrivals.empty();) {
        const bool takes_member = kept > 0 && members[kept - 1] > arrivals.back();
        members[--to] = takes_member ? members[--kept] : arrivals.back();
        if (!takes_member) arrivals.pop_back();
    }
    if (arrivals.capacity() > size_t(kBlockNodes)) arrivals = Vector<int>();
}

void Bin::release_leavers(std::span<const Particle> particles) {
    std::erase_if(unsettled, [&](const UnsettledParticle& each) { return key_of(particles[each.index]) == key; });
    if (unsettled.empty()) return;
    auto to = std::ranges::lower_bound(members, unsettled[0].index), from = to;
    for (size_t i = 1; i <= unsettled.size(); ++i) {
        const auto next = i < unsettled.size() ? std::find(from, members.end(), unsettled[i].index) : members.end();
        to = std::copy(from + 1, next, to);
        from = next;
    }
    members.erase(to, members.end());
}

void Bins::hand_over_leavers(Bin& bin, std::span<const Particle> particles, BinLocks& locks) {
    bin.release_leavers(particles);
    // One new bin at a time, since a bin's leavers have few.
    for (auto rest = bin.unsettled.begin(); rest != bin.unsettled.end();) {
        const ivec4 key = key_of(particles[rest->index]);
        const auto goes_there = [&](const UnsettledParticle& each) { return key_of(particles[each.index]) == key; };
        const auto end = std::partition(rest, bin.unsettled.end(), goes_there);
        const int target = find(key);
        if (target < 0) {
            rest = end;
            continue;
        }
        {
            const std::scoped_lock lock(locks[target % locks.size()].mutex);
            for (auto leaver = rest; leaver != end; ++leaver) bins_[target].arrivals.push_back(leaver->index);
        }
        rest = bin.unsettled.erase(rest, end);
    }
}

void Bins::clear() {
    bins_.clear();
    table_.clear();
    free_.clear();
    is_sorted_ = false;
}

void Bins::add(int particle, ivec4 key) {
    const int bin = table_.find_or_add(key);
    if (bin == int(bins_.size())) bins_.push_back({key});
    bins_[bin].arrivals.push_back(particle);
}

bool Bins::update(std::span<const Particle> particles, bool is_between_steps) {
    const size_t old_count = bins_.size();
    const bool is_new = !std::exchange(is_sorted_, true);
    for (int i = 0; is_new && i < int(particles.size()); ++i) add(i, key_of(particles[i]));
    for (size_t bin = 0; bin < old_count; ++bin) {
        // By index, since adding a bin moves the others.
        for (size_t i = 0; i < bins_[bin].unsettled.size(); ++i) {
            const int leaver = bins_[bin].unsettled[i].index;
            add(leaver, key_of(particles[leaver]));
        }
        bins_[bin].unsettled.clear();
    }
    if (is_between_steps) {
        admit_free_particles(particles);
        free_sparse_bins(particles);
    }
    const bool has_grown = bins_.size() > old_count;
    if (std::erase_if(bins_, [](const Bin& bin) { return bin.size() == 0; }) == 0 && !has_grown) return is_new;
    std::ranges::sort(bins_, {}, [](const Bin& bin) { return std::tuple(bin.key.z, bin.key.y, bin.key.x); });
    table_.clear();
    for (const Bin& bin : bins_) table_.find_or_add(bin.key);
    return true;
}

void Bins::admit_free_particles(std::span<const Particle> particles) {
    if (free_.empty()) return;
    BlockTable keys;
    Vector<int> counts, numbers(free_.size());
    for (size_t i = 0; i < free_.size(); ++i) {
        numbers[i] = keys.find_or_add(key_of(particles[free_[i].index]));
        counts.resize(keys.size());
        ++counts[numbers[i]];
    }
    Vector<bool> joins(keys.size());
    for (int i = 0; i < keys.size(); ++i) joins[i] = !is_free_bin(counts[i], 0) || find(keys.keys[i]) >= 0;
    size_t kept = 0;
    for (size_t i = 0; i < free_.size(); ++i) {
        if (joins[numbers[i]])
            add(free_[i].index, keys.keys[numbers[i]]);
        else
            free_[kept++] = free_[i];
    }
    free_.resize(kept);
}

void Bins::free_sparse_bins(std::span<const Particle> particles) {
    const size_t old_count = free_.size();
    for (Bin& bin : bins_) {
        if (!is_free_bin(int(bin.size()), 0)) continue;
        bin.admit_arrivals();
        float max_fill = 0;
        for (const int member : bin.members) max_fill = max(max_fill, particles[member].fill);
        if (!is_free_bin(int(bin.size()), max_fill)) continue;
        for (const int member : bin.members) free_.push_back({member});
        bin.members.clear();
    }
    if (free_.size() > old_count) std::ranges::sort(free_, {}, &FreeParticle::index);
}

size_t Bins::memory() const {
    size_t bytes = bytes_of(bins_, table_.table, table_.keys, free_);
    for (const Bin& bin : bins_) bytes += bytes_of(bin.members, bin.arrivals, bin.unsettled, bin.only_record);
    return bytes;
}

} // namespace ooze::cpu
