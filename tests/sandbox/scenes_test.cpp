// Each scene does what its caption says. The scenes use std::sin and are chaotic, so the limits here are loose.

#include "sandbox/player.hpp"

#include <set>

namespace {

using namespace sandbox;
using test::Player;
using window::Key;

constexpr int second = 60; // ticks

bool has_mass(const Ball& ball) { return ball.mass > 0; }

} // namespace

TEST_CASE("the pit takes the heavy ball in, keeps its depth and falls asleep") {
    Player player("pit");
    for (int i = 0; i < 30 && !player.world().at_rest(); ++i) player.wait(second);
    CHECK(player.world().asleep(player.ball(ivory)));
    CHECK(player.world().position(player.ball(ivory)).y < 3);
    CHECK(player.count([](const Ball& ball) { return ball.position.y > 2.5f; }) > 100);
}

TEST_CASE("sand runs through the hourglass, which turns over and keeps every grain") {
    Player player("hourglass");
    const std::size_t grains = player.count(has_mass);
    const auto above = [&] { return player.count([](const Ball& ball) { return ball.position.y > room_center.y; }); };
    CHECK(above() == grains);
    player.wait(11 * second);
    CHECK(above() < grains / 10);
    player.wait(3 * second);
    CHECK(above() > grains * 3 / 4);
    CHECK(player.count([](const Ball& ball) { return std::abs(ball.position.x) < 1.9f; }) == grains);
}

TEST_CASE("the Galton board fills its middle bins most") {
    Player player("galton");
    player.wait(20 * second);
    const auto landed = [&](float from, float to) {
        return player.count([&](const Ball& ball) {
            return ball.position.y < 3 && std::abs(ball.position.x) >= from && std::abs(ball.position.x) < to;
        });
    };
    CHECK(landed(0, 0.88f) > landed(0.88f, 1.76f));
    CHECK(landed(0.88f, 1.76f) > landed(1.76f, 2.64f));
    CHECK(landed(1.76f, 2.64f) > 0);
}

TEST_CASE("every marble goes over the top of the loop, and on to the drain") {
    Player player("marbles");
    player.wait(1);
    std::set<BodyId> looped;
    std::set<BodyId> left_the_jump;
    for (int i = 0; i < 20 * second; ++i) {
        player.wait(1);
        player.world().each_circle([&](BodyId id, const Ball& marble) {
            if (length(marble.position - Vec{-0.2f, 6}) < 0.1f && marble.velocity.x < -2) looped.insert(id);
            if (marble.position.x > 3) left_the_jump.insert(id);
        });
    }
    CHECK(left_the_jump.size() > 30);
    CHECK(std::includes(looped.begin(), looped.end(), left_the_jump.begin(), left_the_jump.end()));
    CHECK(!player.world().contains(*looped.begin()));
    CHECK(player.count(has_mass) < 30);
}

TEST_CASE("the seesaw throws its load") {
    Player player("seesaw");
    float highest = 0;
    for (int i = 0; i < 3 * second; ++i) {
        player.wait(1);
        highest = std::max(highest, player.world().position(player.ball(coral)).y);
    }
    CHECK(highest > 4);
    CHECK(player.world().position(player.ball(steel)).y < 1.5f);
}

TEST_CASE("balls escape the rings and multiply, up to a limit") {
    Player player("rings");
    player.wait(90 * second);
    CHECK(player.world().size() == 100);
}

TEST_CASE("the cradle passes its swing to the last ball, and to no other") {
    Player player("cradle");
    const std::vector<BodyId> bobs = player.balls(has_mass);
    const float start = player.world().position(bobs[0]).y;
    float last = 0;
    float middle = 0;
    for (int i = 0; i < 3 * second; ++i) {
        player.wait(1);
        last = std::max(last, player.world().position(bobs[4]).y);
        middle = std::max(middle, std::abs(player.world().position(bobs[2]).x));
    }
    CHECK(std::abs(last - start) < 0.01f);
    CHECK(middle < 0.01f);
}

TEST_CASE("the pyramid stands until the weight wrecks it, and the chain does not stretch") {
    Player player("wrecking");
    const BodyId weight = player.balls([](const Ball& ball) { return ball.mass > 100; }).at(0);
    const BodyId summit = player.ball(violet);
    const Vec start = player.world().position(summit);
    player.wait(second);
    CHECK(length(player.world().position(summit) - start) < 0.02f);
    float reach = 0;
    for (int i = 0; i < 3 * second; ++i) {
        player.wait(1);
        reach = std::max(reach, length(player.world().position(weight) - Vec{0, 7.7f}));
    }
    CHECK(length(player.world().position(summit) - start) > 1);
    CHECK(reach < 6.1f * 1.005f);
}

TEST_CASE("the bridge carries the balls, and breaks under the weight") {
    Player player("bridge");
    const std::size_t joints = player.world().joint_count();
    const auto fallen = [&] { return player.count([](const Ball& ball) { return ball.position.y < 1.5f; }); };
    player.wait(9 * second);
    CHECK(player.world().joint_count() == joints);
    CHECK(fallen() == 0);
    player.wait(3 * second);
    CHECK(player.world().joint_count() < joints);
    CHECK(fallen() > 20);
}

TEST_CASE("the cloth sways whole in the wind, bears a gentle pull and tears under a hard one") {
    Player player("cloth");
    const std::size_t threads = player.world().joint_count();
    const BodyId corner = player.ball(violet);
    const auto downwind = [&] { return player.count([](const Ball& knot) { return knot.position.x > -0.3f; }); };
    const std::size_t at_first = downwind();
    player.wait(3 * second);
    CHECK(downwind() > at_first + 10);

    player.input.pointer = to_pixels(player.world().position(corner));
    player.input.set(Key::pointer, true);
    for (int i = 0; i < second / 2; ++i) {
        player.wait(1);
        player.input.pointer += Vec{2, -4};
    }
    CHECK(player.box.held_ball() == corner);
    CHECK(player.world().joint_count() == threads);
    player.input.pointer = to_pixels({5.5f, 0.2f});
    player.wait(second);
    CHECK(player.world().joint_count() < threads);
}

TEST_CASE("a blob is squashed as it lands, and takes its shape again") {
    Player player("blobs");
    const std::vector<BodyId> blob = player.balls([](const Ball& ball) { return ball.tag == sky; });
    const auto shortest_spoke = [&] {
        float shortest = 1;
        for (const BodyId bead : std::span(blob).subspan(1))
            shortest = std::min(shortest, length(player.world().position(bead) - player.world().position(blob[0])));
        return shortest / 0.9f;
    };
    float least = 1;
    for (int i = 0; i < 8 * second; ++i) {
        player.wait(1);
        least = std::min(least, shortest_spoke());
    }
    CHECK(least < 0.4f);
    CHECK(shortest_spoke() > 0.5f);
}

TEST_CASE("the cart drives over the hills and back, and stays upright") {
    Player player("cart");
    const BodyId cab = player.ball(coral);
    const BodyId wheel = player.ball(steel);
    player.hold(Key::right, 7 * second);
    CHECK(player.world().position(cab).x > 4);
    CHECK(player.world().position(cab).y > player.world().position(wheel).y + 0.3f);
    player.touch(pad_buttons(Steering::drive).front().area.center(), 7 * second);
    CHECK(player.world().position(cab).x < -4);
    CHECK(player.world().position(cab).y > player.world().position(wheel).y + 0.3f);
}

TEST_CASE("the hero") {
    Player player("platformer");
    const BodyId hero = player.ball(coral);
    const auto place = [&] { return player.world().position(hero); };
    const auto run_to = [&](float x) {
        for (int i = 0; i < 10 * second && place().x < x; ++i) player.hold(Key::right, 1);
    };
    player.wait(5);
    const Vec start = place();

    SUBCASE("jumps up through a ledge, takes its coin, and drops back down") {
        const std::size_t bodies = player.world().size();
        player.hold(Key::space, 2 * second); // held, it jumps only once
        CHECK(std::abs(place().y - (start.y + 1.3f)) < 0.01f);
        CHECK(player.world().size() == bodies - 1);
        player.tap(Key::down);
        player.wait(second);
        CHECK(length(place() - start) < 0.01f);
    }
    SUBCASE("can climb to every coin") {
        for (const float x : {-6.0f, -6.0f, -2.6f, -0.2f, 2.0f}) {
            player.tap(Key::up);
            run_to(x);
            player.wait(second);
        }
        CHECK(player.count([](const Ball& ball) { return ball.sensor; }) == 0);
    }
    SUBCASE("stands still on a slope") {
        run_to(-2.4f);
        player.wait(second / 2);
        const Vec stopped = place();
        player.wait(2 * second);
        CHECK(stopped.y > start.y + 0.2f);
        CHECK(length(place() - stopped) < 0.01f);
    }
    SUBCASE("rides the lift up and down") {
        run_to(4.4f);
        player.wait(7 * second + second / 2 - player.step()); // until the lift is almost at the bottom
        player.tap(Key::up);
        player.wait(4 * second);
        CHECK(place().y > 5.8f);
        player.wait(2 * second);
        bool on_the_lift = false;
        player.world().each_contact(hero,
                                    [&](const carom::Touch<>& touch) { on_the_lift = touch.other_tag == violet; });
        CHECK(on_the_lift);
        CHECK(place().y < 4.5f);
    }
    SUBCASE("runs and jumps under one finger, even in slow motion") {
        player.tap(keys::slow);
        player.touch(pad_buttons(Steering::run_and_jump).at(4).area.center()); // between two steps
        player.wait(2);
        player.touch(pad_buttons(Steering::run_and_jump).back().area.center(), second);
        CHECK(place().x > start.x + 0.3f);
        CHECK(place().y > start.y + 1);
    }
}

TEST_CASE("the break scatters the rack, and the balls stop on the table") {
    Player player("pool");
    player.wait(second / 2);
    const auto racked = [&] {
        return player.count([](const Ball& b) { return length(b.position - Vec{3, 4}) < 1.1f; });
    };
    CHECK(racked() == 15);
    player.wait(15 * second);
    CHECK(racked() < 6);
    CHECK(player.world().at_rest());
}

TEST_CASE("an orbit keeps its radius until the comet comes") {
    Player player("orbits");
    const BodyId innermost = player.ball(coral);
    player.wait(3 * second); // more than one turn
    CHECK(std::abs(length(player.world().position(innermost) - room_center) - 1.2f) < 0.005f);
    const auto strays = [&] {
        return player.count(
            [](const Ball& ball) { return ball.mass < 1 && length(ball.position - room_center) > 3.8f; });
    };
    CHECK(strays() == 0);
    player.wait(10 * second);
    CHECK(strays() > 0);
}

TEST_CASE("no bullet leaves the thin walls") {
    Player player("bullets");
    player.wait(10 * second);
    for (int side = 0; side < 6; ++side) {
        const Vec outward = heading(pi / 6 + pi * share(side, 3));
        CHECK(player.count([&](const Ball& ball) { return dot(ball.position - room_center, outward) > 3.64f; }) == 0);
    }
    CHECK(player.count([](const Ball& ball) { return length(ball.velocity) > 40; }) > 20);
}
