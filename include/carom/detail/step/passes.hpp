// Loops over the sims, on one thread or many. Tasks never share what they write, so the result is the same either way.
#pragma once

#include <carom/detail/core/function_ref.hpp>
#include <carom/detail/step/context.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Calls `work(index)` for each index below `count`, perhaps on many threads.
CAROM_NOINLINE inline void in_parallel(const Executor& executor, u32 count, FunctionRef<void(u32)> work) {
    if (executor && count > 1) {
        const auto task = [work](std::size_t index) { work(static_cast<u32>(index)); };
        executor(count, Task(task));
    } else {
        for (u32 index = 0; index < count; ++index) work(index);
    }
}

/// How many ranges `in_chunks` cuts `count` items into.
CAROM_INLINE u32 chunk_count(const Executor& executor, u32 count) {
    if (count < 2 * tuning::least_chunk || !executor) return lesser(count, 1U);
    return lesser(count / tuning::least_chunk, tuning::most_chunks);
}

/// Calls `work(begin, end, chunk)` for ranges that make up [0, count), perhaps on many threads.
CAROM_INLINE void in_chunks(const Executor& executor, u32 count, FunctionRef<void(u32, u32, u32)> work) {
    const u32 chunks = chunk_count(executor, count);
    if (chunks == 1) {
        work(0, count, 0);
    } else if (chunks > 1) {
        const auto edge = [=](u32 chunk) { return static_cast<u32>(u64{count} * chunk / chunks); };
        in_parallel(executor, chunks, [=](u32 chunk) { work(edge(chunk), edge(chunk + 1), chunk); });
    }
}

/// Groups of eight slots, by number. Most passes take the groups that hold an awake sim.
using SimGroups = Buffer<u32>;

/// Calls `work(group, position in groups)` for each, perhaps on many threads.
template <class Work>
CAROM_INLINE void each_group(const Executor& executor, const SimGroups& groups, const Work& work) {
    in_chunks(executor, groups.size(), [&](u32 begin, u32 end, u32) {
        const Work local = work; // its captures can then stay in registers
        const u32* const listed = groups.data();
        for (u32 nth = begin; nth < end; ++nth) local(listed[nth], nth);
    });
}

/// Calls `visit(slot)` for each awake sim in the groups.
template <Scalar T, class Visit> void each_awake(const BodySims<T>& sims, const SimGroups& groups, const Visit& visit) {
    for (const u32 group : groups)
        for (const u32 lane : EachBit{sims.awake_lanes[group]}) visit(group * width + lane);
}

/// The sims that a pass over some groups picked out.
struct SimSelection {
    const SimGroups& groups;
    const Buffer<u8>& lanes; // by position in `groups`

    [[nodiscard]] u32 count() const {
        u32 total = 0;
        for (const u8 picked : lanes) total += count_lanes(picked);
        return total;
    }

    /// Calls `visit(slot)` for each.
    template <class Visit> void each(const Visit& visit) const {
        CAROM_ASSERT(lanes.size() == groups.size(), "the groups have been listed again since the pass");
        for (u32 nth = 0; nth < lanes.size(); ++nth)
            for (const u32 lane : EachBit{lanes[nth]}) visit(groups[nth] * width + lane);
    }
};

} // namespace carom::detail::inline CAROM_ABI
