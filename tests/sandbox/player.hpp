#pragma once

#include "sandbox/sandbox.hpp"
#include "support/support.hpp"

#include <string>
#include <vector>

namespace test {

/// Works a sandbox through its Input alone. A bad call to the library fails the test, and so does a lost ball.
class Player {
public:
    explicit Player(std::string_view scene)
        : box(sandbox::find_scene(scene).value(), 1,
              {.on_error = [](const carom::Error& error) { FAIL(std::string(error.message)); }}) {}

    void wait(int ticks) {
        for (int i = 0; i < ticks; ++i) {
            box.update(input);
            input.forget_presses();
            if (box.timeline().now().stats.bodies_out_of_range > 0) FAIL("a body left the range of numbers");
        }
        // The room is closed, so a ball that has left it stays out.
        const sandbox::Rect room{sandbox::room_lower, sandbox::room_upper};
        if (count([&](const sandbox::Ball& ball) { return !room.contains(ball.position); }) > 0) FAIL("a ball is lost");
    }

    void hold(window::Key key, int ticks) {
        input.set(key, true);
        wait(ticks);
        input.set(key, false);
    }
    void tap(window::Key key) { hold(key, 1); }

    void touch(sandbox::Vec pixel, int ticks = 1) {
        input.pointer = pixel;
        hold(window::Key::pointer, ticks);
    }

    [[nodiscard]] const sandbox::World& world() const { return box.world(); }
    [[nodiscard]] int step() const { return box.timeline().now().step; }

    template <std::predicate<const sandbox::Ball&> Test>
    [[nodiscard]] std::vector<carom::BodyId> balls(Test passes) const {
        std::vector<carom::BodyId> found;
        world().each_circle([&](carom::BodyId id, const sandbox::Ball& ball) {
            if (passes(ball)) found.push_back(id);
        });
        return found;
    }
    template <std::predicate<const sandbox::Ball&> Test> [[nodiscard]] std::size_t count(Test passes) const {
        return balls(passes).size();
    }
    /// The first ball of this colour.
    [[nodiscard]] carom::BodyId ball(sandbox::Rgb color) const {
        return balls([&](const sandbox::Ball& ball) { return ball.tag == color; }).at(0);
    }

    sandbox::Sandbox box;
    window::Input input;
};

} // namespace test
