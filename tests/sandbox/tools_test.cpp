// The keys, the buttons and the pointer do what they say.

#include "sandbox/player.hpp"

namespace {

using namespace sandbox;
using test::Player;
using window::Key;

/// Works a tool by its key, or by its button.
void use(Player& player, bool by_pointer, Key tool, int ticks = 1) {
    if (!by_pointer) return player.hold(tool, ticks);
    for (const ToolButton& button : tool_buttons())
        if (button.key == tool) player.touch(button.area.center(), ticks);
}

} // namespace

TEST_CASE("each tool works by its key and by its button") {
    for (const bool by_pointer : {false, true}) {
        CAPTURE(by_pointer);
        Player player("cradle");
        const std::uint64_t start = player.world().hash();
        player.wait(10);

        use(player, by_pointer, keys::pause, 5); // held, it still acts once
        CHECK(player.step() == 10);
        use(player, by_pointer, keys::step, 5);
        CHECK(player.step() == 11);
        use(player, by_pointer, keys::pause);
        CHECK(player.step() == 12);
        use(player, by_pointer, keys::step, 5); // it pauses a scene that is running
        CHECK(player.step() == 13);

        use(player, by_pointer, keys::rewind, 3);
        CHECK(player.step() == 8);

        use(player, by_pointer, keys::contacts);
        CHECK((player.box.shows_contacts() && !player.box.shows_sleepers()));
        use(player, by_pointer, keys::sleepers);
        use(player, by_pointer, keys::contacts);
        CHECK((!player.box.shows_contacts() && player.box.shows_sleepers()));

        const std::size_t bodies = player.world().size();
        use(player, by_pointer, keys::drop);
        CHECK(player.world().size() == bodies + 1);

        use(player, by_pointer, keys::restart);
        CHECK(player.world().hash() == start);

        use(player, by_pointer, keys::slow);
        use(player, by_pointer, keys::pause, 10 * Sandbox::slow_ticks_per_step);
        CHECK(player.step() == 10);
    }
}

TEST_CASE("slow motion takes the same steps, and draws between them") {
    Player fast("seesaw");
    Player slow("seesaw");
    fast.wait(90);
    slow.tap(keys::slow);
    for (int tick = 1; tick < 90 * Sandbox::slow_ticks_per_step; ++tick) {
        if (tick <= Sandbox::slow_ticks_per_step) CHECK(slow.box.alpha() == share(tick, Sandbox::slow_ticks_per_step));
        slow.wait(1);
    }
    CHECK(slow.world().hash() == fast.world().hash());
    CHECK(fast.box.alpha() == 1);
}

TEST_CASE("every scene has a name and a button of its own, and the keys go round them") {
    Player player("pit");
    player.tap(keys::pause);
    for (std::size_t scene = scenes().size(); scene-- > 0;) {
        CHECK(find_scene(scenes()[scene].name) == scene);
        player.touch(scene_button(scene).center());
        CHECK(player.box.scene() == scene);
    }
    CHECK(!find_scene("Pit"));
    player.tap(keys::previous_scene);
    CHECK(player.box.scene() == scenes().size() - 1);
    player.tap(keys::next_scene);
    CHECK(player.box.scene() == 0);
}

TEST_CASE("every scene takes dropped balls and a wild drag, and replays the same after a rewind") {
    for (const Scene& scene : scenes()) {
        CAPTURE(scene.name);
        Player player(scene.name);
        player.hold(keys::drop, 12);
        const BodyId ball = player.balls([](const Ball& body) { return body.mass > 0; }).at(0);
        player.input.pointer = to_pixels(player.world().position(ball));
        player.input.set(Key::pointer, true);
        player.wait(1);
        CHECK(player.box.held_ball() == ball);
        player.input.pointer = {5000, -5000};
        player.hold(Key::pointer, 11);

        // The scene's own state goes back too: its random numbers, and whether the hero's jump key was down.
        const auto play = [&] {
            player.hold(Key::up, 3);
            player.hold(Key::right, 21);
            return player.world().hash();
        };
        const std::uint64_t before = player.world().hash();
        const std::uint64_t after = play();
        CHECK(after != before);
        player.hold(keys::rewind, 24 / Timeline::steps_between_copies * Sandbox::ticks_per_rewind);
        CHECK(player.world().hash() == before);
        CHECK(play() == after);
    }
}

TEST_CASE("a rewind stops at the oldest copy") {
    Player player("cradle");
    player.wait(400);
    const std::uint64_t oldest = player.world().hash();
    player.wait(600);
    CHECK(player.box.timeline().copies() == Timeline::most_copies);
    player.hold(keys::rewind, 1000);
    CHECK(player.step() == 400);
    CHECK(player.world().hash() == oldest);
}

TEST_CASE("a dragged ball follows the pointer, and flies on when it is let go") {
    Player player("pool");
    const BodyId ball = player.ball(ivory);
    const std::size_t bodies = player.world().size();
    player.input.pointer = to_pixels(player.world().position(ball) + Vec{0.3f, 0}); // just off its edge
    player.input.set(Key::pointer, true);
    for (int i = 0; i < 20; ++i) {
        player.wait(1);
        player.input.pointer.y -= 3 * pixels_per_metre * dt;
    }
    CHECK(length(player.world().position(ball) - to_metres(player.input.pointer)) < 0.1f);
    player.input.set(Key::pointer, false);
    player.wait(2);
    CHECK(!player.box.held_ball());
    CHECK(length(player.world().velocity(ball) - Vec{0, 3}) < 0.2f);
    CHECK(player.world().size() == bodies);
}

TEST_CASE("a drag presses no button that it passes, and outlives its ball") {
    Player player("pool");
    const BodyId ball = player.ball(violet); // at the lower corner of the rack
    player.input.pointer = to_pixels(player.world().position(ball));
    player.input.set(Key::pointer, true);
    player.wait(1);
    player.input.pointer = tool_buttons().back().area.center(); // past the pocket in that corner
    player.wait(40);
    CHECK(!player.box.shows_sleepers());
    CHECK(!player.world().contains(ball));
    CHECK(!player.box.held_ball());
}

TEST_CASE("a press on empty space pours balls there, up to a limit") {
    Player player("cradle");
    const std::size_t bodies = player.world().size();
    player.touch(to_pixels({4.5f, 6}), 30);
    CHECK(player.world().size() > bodies + 2);
    CHECK(player.count([](const Ball& ball) { return std::abs(ball.position.x - 4.5f) < 0.7f; }) ==
          player.world().size() - bodies);

    player.tap(keys::pause);
    for (int column = 0; column < 24; ++column)
        for (int row = 0; row < 16; ++row) player.touch(to_pixels({share(column, 2) - 5.75f, share(row, 2) + 0.25f}));
    CHECK(player.world().size() == bodies + Timeline::most_dropped);
}
