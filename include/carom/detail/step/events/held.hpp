// The open overlaps that are known to last through the slice. Such an overlap is held: it has no transition, and needs
// no span. Nothing here outlives the slice, so no edit can put it out of date.
#pragma once

#include <carom/detail/store/state.hpp>

namespace carom::detail::inline CAROM_ABI {

/// The first index from `from` on whose key is not below `key`, in a sorted buffer. It takes strides that double, so
/// the cost is the logarithm of the distance.
inline u32 skip_below(const Buffer<u64>& sorted, u32 from, u64 key) {
    const auto stays_below = [&](u64 stride) {
        return from + stride <= sorted.size() && sorted.data()[from + stride - 1] < key;
    };
    u64 stride = 1;
    for (; stays_below(stride); stride *= 2) from += static_cast<u32>(stride);
    for (stride /= 2; stride > 0; stride /= 2) from += stays_below(stride) ? static_cast<u32>(stride) : 0;
    return from;
}

/// Eight flags from `first` on, each 0 or 1, as one bit each. Those past the end are unspecified.
CAROM_INLINE u32 set_lanes(const Buffer<u8>& flags, u32 first) {
    const u8* const bytes = flags.data() + first;
    u64 word = 0;
    CAROM_UNROLL
    for (u32 lane = 0; lane < width; ++lane) word |= u64{bytes[lane]} << (8 * lane);
    return static_cast<u32>(((word & 0x0101010101010101U) * 0x0102040810204080U) >> 56U);
}

/// The open overlaps of one sensor, as indices into `State::overlaps`.
struct OverlapRun {
    u32 sensor = none;
    u32 begin = 0, end = 0;

    template <Scalar T> static OverlapRun of(const State<T>& state, u32 sensor) {
        return {sensor, lower_bound(state.overlaps, ordered_key(sensor, 0)),
                lower_bound(state.overlaps, ordered_key(sensor, none))};
    }

    [[nodiscard]] u32 size() const { return end - begin; }

    /// Finds the overlap with each of some bodies, or `none`. The binary searches run in step, with no branch, so none
    /// waits for the memory of another.
    template <Scalar T>
    CAROM_NOINLINE void find(const State<T>& state, const Buffer<u32>& bodies, Buffer<u32>& found) const {
        const u32 wanted = bodies.size();
        found.assign(wanted, begin == end ? none : begin);
        if (begin == end) return;
        const u64* const overlaps = state.overlaps.data();
        for (u32 count = size(); count > 1; count -= count / 2)
            for (u32 nth = 0; nth < wanted; ++nth)
                found[nth] += count / 2 * u32{second_of(overlaps[found[nth] + count / 2]) <= bodies[nth]};
        for (u32 nth = 0; nth < wanted; ++nth)
            if (second_of(overlaps[found[nth]]) != bodies[nth]) found[nth] = none;
    }
};

class HeldOverlaps {
public:
    void begin_slice(u32 open_overlaps) {
        held_.assign(open_overlaps, 0);
        count_ = 0;
    }

    /// `overlap` is an index into `State::overlaps`.
    [[nodiscard]] CAROM_INLINE bool has(u32 overlap) const { return held_[overlap] != 0; }
    [[nodiscard]] CAROM_INLINE u32 lanes_from(u32 first) const { return set_lanes(held_, first); }
    [[nodiscard]] u32 count() const { return count_; }

    /// The first overlap from this one on that is not held, or `end` if there is none before that.
    [[nodiscard]] CAROM_INLINE u32 next_unheld(u32 overlap, u32 end) const {
        if (overlap == end || !has(overlap)) return overlap;
        const void* const found = std::memchr(held_.data() + overlap, 0, end - overlap);
        return found == nullptr ? end : static_cast<u32>(static_cast<const u8*>(found) - held_.data());
    }

    /// Holds the overlaps in a list.
    void hold(const Buffer<u32>& overlaps) {
        u8* const held = held_.data(); // a local, since a store to a byte could change any member
        u32 held_before = 0;
        for (const u32 overlap : overlaps) held_before += std::exchange(held[overlap], u8{1});
        count_ += overlaps.size() - held_before;
    }

    /// Holds a sensor's overlaps with the bodies in a list. Those that have no open overlap with it stay in the list.
    template <Scalar T> CAROM_NOINLINE void hold_bodies(const State<T>& state, OverlapRun run, Buffer<u32>& bodies) {
        if (run.size() / tuning::overlaps_per_look_up <= bodies.size()) return hold_in_one_pass(state, run, bodies);
        run.find(state, bodies, found_);
        const u32* overlap = found_.begin();
        bodies.keep_if([&](u32) { return *overlap++ == none; });
        found_.keep_if([](u32 each) { return each != none; });
        hold(found_);
    }

private:
    template <Scalar T> void hold_in_one_pass(const State<T>& state, OverlapRun run, Buffer<u32>& bodies) {
        is_listed_.extend(state.registry.entries.size(), 0);
        u8* const is_listed = is_listed_.data();
        u8* const held = held_.data();
        const u64* const overlaps = state.overlaps.data();
        for (const u32 body : bodies) is_listed[body] = 1;

        u32 matched = 0;
        u32 held_before = 0;
        for (u32 overlap = run.begin; overlap < run.end; ++overlap) {
            const u8 listed = std::exchange(is_listed[second_of(overlaps[overlap])], u8{0});
            matched += listed;
            held_before += listed & held[overlap];
            held[overlap] |= listed;
        }
        count_ += matched - held_before;
        if (matched == bodies.size()) return bodies.clear();
        bodies.keep_if([&](u32 body) { return std::exchange(is_listed[body], u8{0}) != 0; });
    }

    Buffer<u8> held_;      // by open overlap
    Buffer<u8> is_listed_; // by body; all 0 between calls
    Buffer<u32> found_;    // overlaps
    u32 count_ = 0;
};

/// False only if the filters of every open overlap still let its sensor sense the other body.
template <Scalar T> bool has_new_filters(const State<T>& state) { return !state.registry.parting_tags.empty(); }

} // namespace carom::detail::inline CAROM_ABI
