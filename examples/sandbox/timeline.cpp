#include "sandbox/timeline.hpp"

#include <chrono>

namespace sandbox {

Timeline::Timeline(const Scene& scene, carom::Settings<float> settings) {
    settings.gravity = scene.gravity;
    now_.world.set_settings(settings);
    now_.world.add_chain({room_lower, {room_upper.x, room_lower.y}, room_upper, {room_lower.x, room_upper.y}}, true);
    now_.script = scene.build(now_.world);
}

void Timeline::advance(const Controls& controls) {
    if (now_.step % steps_between_copies == 0) {
        ring_[next_] = now_; // assignment reuses the memory of the world that it replaces
        next_ = (next_ + 1) % most_copies;
        copies_ = std::min(copies_ + 1, most_copies);
    }
    if (now_.script) now_.script(now_.world, now_.step, controls);

    const auto start = std::chrono::steady_clock::now();
    now_.stats = now_.world.step(dt);
    const std::chrono::duration<float> taken = std::chrono::steady_clock::now() - start;
    ++now_.step;

    // A browser rounds its clock to as much as a millisecond, so one reading says little.
    constexpr int steps_averaged = 20;
    step_seconds_ = std::lerp(step_seconds_, taken.count(), share(1, std::min(now_.step, steps_averaged)));
}

void Timeline::drop(const Ball& ball) {
    if (now_.dropped == most_dropped) return;
    ++now_.dropped;
    now_.world.add_circle(ball);
}

void Timeline::rewind() {
    if (copies_ == 0) return;
    --copies_;
    next_ = (next_ + most_copies - 1) % most_copies;
    now_ = ring_[next_];
}

} // namespace sandbox
