#pragma once

#include "window/math.hpp"

#include <chrono>

namespace window {

/// Keeps a game at 60 ticks a second, however often its frames come.
class Pacer {
public:
    using Seconds = std::chrono::duration<double>;

    [[nodiscard]] Seconds next_tick() const { return played_ + period; }

    /// How many ticks to run before drawing a frame at `now`. A fast screen gets 0 for some frames.
    int take_due_ticks(Seconds now) {
        const double owed = (now - played_) / period;
        if (!started_ || owed >= most_ticks + 1) {
            const int due = started_ ? most_ticks : 1;
            started_ = true;
            played_ = now;
            return due;
        }
        const int due = owed < least_for_one ? 0 : std::clamp(static_cast<int>(owed + jitter), 1, most_ticks);
        played_ += period * due;
        return due;
    }

private:
    static constexpr Seconds period{tick};
    /// Ticks in one frame. A machine that is further behind plays slower instead.
    static constexpr int most_ticks = 4;
    /// Ticks. One tick runs for anything from least_for_one to 2 - jitter. That range is more than a tick wide, so a
    /// 60 Hz screen whose frames come a little early and late settles on one tick each, and not on 0 and 2 by turns.
    static constexpr double least_for_one = 0.6, jitter = 0.1;

    bool started_ = false;
    Seconds played_{}; // the time that the game has reached
};

} // namespace window
