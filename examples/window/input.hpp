#pragma once

#include "window/math.hpp"

#include <bitset>

namespace window {

/// `pointer` is the left mouse button or a finger. The directions are the arrows, and the keys where QWERTY has WASD.
/// A new key needs a line in each back end.
enum class Key {
    pointer,
    left,
    right,
    up,
    down,
    space,
    enter,
    escape,
    tab,
    backspace,
    b,
    c,
    e,
    m,
    n,
    p,
    q,
    r,
    t,
    z,
    count
};

/// What the player did since the last update.
class Input {
public:
    Vec pointer{}; // in canvas pixels

    [[nodiscard]] bool pressed(Key key) const { return pressed_[index(key)]; }
    /// A tap that begins and ends between two updates still counts as held for one.
    [[nodiscard]] bool held(Key key) const { return held_[index(key)] || pressed(key); }

    void set(Key key, bool down) {
        if (down && !held_[index(key)]) pressed_.set(index(key));
        held_[index(key)] = down;
    }
    void forget_presses() { pressed_.reset(); }

private:
    static std::size_t index(Key key) { return static_cast<std::size_t>(key); }

    std::bitset<static_cast<std::size_t>(Key::count)> held_, pressed_;
};

} // namespace window
