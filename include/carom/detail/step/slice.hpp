// One slice of a step, which every phase receives. Most steps are a single slice.
#pragma once

#include <carom/detail/step/scratch.hpp>
#include <carom/executor.hpp>

// The benchmarks define CAROM_STAGE_HOOK(name) to time each stage of the step.
#if defined(CAROM_STAGE_HOOK)
#define CAROM_STAGE_DONE(name) CAROM_STAGE_HOOK(name)
#else
#define CAROM_STAGE_DONE(name) static_cast<void>(0)
#endif

namespace carom::detail::inline CAROM_ABI {

/// Which events are worth recording. It never affects anything else.
struct Audience {
    bool anyone = false;
    bool hits = false;
};

template <Scalar T> struct Slice {
    static constexpr u32 most_chunks = 32;

    State<T>& state;
    Scratch<T>& scratch;
    StepStats& stats;
    Executor executor;
    Audience audience;
    T dt;         // seconds
    T per_second; // 1 / dt
    T offset;     // seconds into the step
    bool first;

    T drag_sag = 0;       // a length: how far damping and table friction can bend any pair's path
    bool sensing = false; // there are sensors, so paths are recorded
    bool impacts_began = false;
    bool solved = false;           // the solver ran
    u32 first_notice = 0;          // of this slice
    std::int64_t work_left = 0;    // predictions
    std::int64_t pressed_left = 0; // impacts of bodies under load

    /// Calls `work(index)` for each index below `count`, perhaps on many threads.
    template <class Work> void in_parallel(u32 count, const Work& work) const {
        run(count, FunctionRef<void(u32)>(work));
    }

    /// Calls `work(begin, end, chunk)` for ranges that make up [0, count), and returns how many.
    template <class Work> CAROM_INLINE u32 in_chunks(u32 count, const Work& work) const {
        if (count == 0) return 0;
        const u32 chunks = executor ? clamp(count / 256, 1U, most_chunks) : 1;
        run_chunks(count, chunks, FunctionRef<void(u32, u32, u32)>(work));
        return chunks;
    }

    /// Calls `work(group, position)` for each group in `scratch.groups`.
    template <class Work> void each_group(const Work& work) const {
        in_chunks(scratch.groups.size(), [&](u32 begin, u32 end, u32) {
            const Work local = work; // its captures can then stay in registers
            const u32* const groups = scratch.groups.data();
            for (u32 position = begin; position < end; ++position) local(groups[position], position);
        });
    }

    /// Calls `visit(slot)` for each lane that is set in a result of `each_group`.
    template <class Visit> void each_flagged(const Buffer<u8>& lane_bits, const Visit& visit) const {
        for (u32 position = 0; position < lane_bits.size(); ++position)
            for (const u32 lane : EachBit{lane_bits[position]}) visit(scratch.groups[position] * width + lane);
    }

    template <class Visit> void each_awake(const Visit& visit) const {
        for (const u32 group : scratch.groups)
            for (const u32 lane : EachBit{state.movers.awake_lanes[group]}) visit(group * width + lane);
    }

    [[nodiscard]] CAROM_INLINE bool held(u32 slot) const {
        return solved && has_lane(scratch.held[slot / width], slot % width);
    }

    /// Records a Hit between the bodies with these indices. `time` is in the slice.
    void post_hit(NoticeKind kind, u32 a, u32 b, Vec2<T> point, Vec2<T> normal, T speed, T impulse, T time) const {
        const Registry<T>& bodies = state.registry;
        state.notices.queue.push_back({{bodies.id_at(a), bodies.id_at(b), bodies[a].tag, bodies[b].tag, point, normal,
                                        speed, impulse, offset + time},
                                       kind});
    }

private:
    CAROM_INLINE void run_chunks(u32 count, u32 chunks, FunctionRef<void(u32, u32, u32)> work) const {
        if (chunks == 1) return work(0, count, 0);
        const auto edge = [=](u32 chunk) { return static_cast<u32>(u64{count} * chunk / chunks); };
        in_parallel(chunks, [=](u32 chunk) { work(edge(chunk), edge(chunk + 1), chunk); });
    }

    CAROM_INLINE void run(u32 count, FunctionRef<void(u32)> work) const {
        if (executor && count > 1) {
            const auto task = [work](std::size_t index) { work(static_cast<u32>(index)); };
            return executor(count, Task(task));
        }
        for (u32 index = 0; index < count; ++index) work(index);
    }
};

} // namespace carom::detail::inline CAROM_ABI
