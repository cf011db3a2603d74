#pragma once

#include "window/canvas.hpp"
#include "window/input.hpp"

#include <deque>

namespace window {

/// Takes a back end's events as they come, and deals them out to the ticks.
class InputQueue {
public:
    InputQueue() { input_.pointer = pointer_; }

    void point(Vec at) { pointer_ = at; }
    void set(Key key, bool down) { events_.push_back({key, down, pointer_}); }

    const Input& next_tick() {
        input_.forget_presses();
        // Whatever follows a click waits for the next tick, so that the click is seen where it was made.
        for (; !events_.empty() && !input_.pressed(Key::pointer); events_.pop_front()) {
            input_.pointer = events_.front().pointer;
            input_.set(events_.front().key, events_.front().down);
        }
        if (!input_.pressed(Key::pointer)) input_.pointer = pointer_;
        return input_;
    }

private:
    struct Event {
        Key key;
        bool down;
        Vec pointer;
    };

    Vec pointer_ = Canvas::size / 2;
    std::deque<Event> events_;
    Input input_;
};

} // namespace window
