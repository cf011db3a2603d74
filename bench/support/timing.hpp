#pragma once

#include "scenes/stage.hpp"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <numeric>
#include <vector>

namespace bench {

class Stopwatch {
public:
    /// Milliseconds since the last lap, or since construction.
    double lap() {
        const Clock::time_point last = start_;
        start_ = Clock::now();
        return std::chrono::duration<double, std::milli>(start_ - last).count();
    }

private:
    using Clock = std::chrono::steady_clock;

    Clock::time_point start_ = Clock::now();
};

/// How long a scene's frames took, in milliseconds.
struct FrameTimes {
    double mean = 0;
    double worst = 0;
    double p99_over_median = 0; ///< Once warm: a scene with no warm-up has its first tenth left out.
};

/// Calls `frame()` for each of the timed frames, and after each `untimed()`.
template <class Frame, class Untimed> FrameTimes time_frames(scenes::Frames frames, Frame frame, Untimed untimed) {
    std::vector<double> times(static_cast<std::size_t>(frames.timed));
    Stopwatch watch;
    for (double& time : times) {
        frame();
        time = watch.lap();
        untimed();
        watch.lap();
    }
    const auto warm = times.begin() + (frames.warm == 0 ? frames.timed / 10 : 0);
    std::sort(warm, times.end());
    const std::ptrdiff_t last = times.end() - warm - 1;
    return {.mean = std::accumulate(times.begin(), times.end(), 0.0) / frames.timed,
            .worst = *std::max_element(times.begin(), times.end()),
            .p99_over_median = warm[last * 99 / 100] / warm[last / 2]};
}

template <class Frame> FrameTimes time_frames(scenes::Frames frames, Frame frame) {
    return time_frames(frames, frame, [] {});
}

} // namespace bench
