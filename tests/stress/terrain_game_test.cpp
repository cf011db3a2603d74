// What has to hold on any ground.
#include "stress/brute_force.hpp"
#include "stress/either_parts.hpp"
#include "stress/terrain_game.hpp"

using namespace test;

namespace {

// Each test takes its own seeds, so that together they see more games.
template <class T, class Check>
void for_terrains(Parts parts, Play play, std::uint64_t first_seed, std::uint64_t count, Check check) {
    for (std::uint64_t seed = first_seed; seed < first_seed + count; ++seed) {
        CAPTURE(seed);
        TerrainGame<T> game(seed, play, parts);
        check(game);
    }
}

template <class T> void check_none_lost(Play play, std::uint64_t first_seed, std::uint64_t count, int steps) {
    for_terrains<T>(either_parts(), play, first_seed, count, [&](TerrainGame<T>& game) {
        game.listens = false;
        for (int step = 0; step < steps && game.lost == 0; ++step) play_step(game);
        CHECK(game.lost == 0);
    });
}

// In radii.
template <class T> double shift(const carom::World<T>& from, const carom::World<T>& to, BodyId ball) {
    return static_cast<double>(length(to.position(ball) - from.position(ball)) / from.radius(ball));
}

template <class T> std::ptrdiff_t count_of(const TerrainGame<T>& game, char kind) {
    return std::count(game.events.order.begin(), game.events.order.end(), kind);
}

template <class T> void switch_sleep_off(carom::World<T>& world) {
    world.set_settings({.gravity = world.settings().gravity, .sleep = false});
}

} // namespace

TEST_CASE_TEMPLATE("no shot passes the ground, however finely it is cut and wherever it is", T, float, double) {
    check_none_lost<T>(Play::shots, 100, 12, 30);
}

TEST_CASE_TEMPLATE("no thick line presses a ball through a corner of the ground", T, float, double) {
    check_none_lost<T>(Play::presses, 200, 16, 150);
}

TEST_CASE_TEMPLATE("no ball of a pour falls through the ground, though it is one-way", T, float, double) {
    check_none_lost<T>(Play::pour, 300, 24, 100);
}

TEST_CASE_TEMPLATE("once at_rest is true, nothing moves", T, float, double) {
    const Parts parts = either_parts();
    for (const Play play : {Play::putts, Play::pour}) {
        int rests = 0;
        for_terrains<T>(parts, play, 400, play == Play::putts ? 60 : 3, [&](TerrainGame<T>& game) {
            if (game.random.chance(0.7)) switch_sleep_off(game.world);
            for (int step = 0; step < 1200 && !game.world.at_rest(); ++step) game.world.step(game.dt);
            if (!game.world.at_rest()) return;
            ++rests;
            const carom::World<T> rested = game.world;
            for (int step = 0; step < 600; ++step) game.world.step(game.dt);
            for (const BodyId ball : game.balls) CHECK(shift(rested, game.world, ball) < 0.05);
        });
        CHECK(rests >= (play == Play::putts ? 20 : 1));
    }
}

TEST_CASE_TEMPLATE("balls on hills go the same way with sleep on and off", T, float, double) {
    int sleepers = 0;
    for_terrains<T>(either_parts(), Play::putts, 500, 60, [&](TerrainGame<T>& game) {
        // Balls that strike each other would blow up the smallest difference.
        for (const BodyId ball : game.balls) {
            carom::CircleBody<T> body = game.world.circle(ball).value();
            body.category = 2;
            body.mask = 1;
            game.world.set_circle(ball, body);
        }
        carom::World<T> awake = game.world;
        switch_sleep_off(awake);
        for (int step = 0; step < 1200; ++step) {
            game.world.step(game.dt);
            awake.step(game.dt);
        }
        for (const BodyId ball : game.balls) {
            CHECK(shift(awake, game.world, ball) < 0.05);
            sleepers += game.world.asleep(ball) ? 1 : 0;
        }
    });
    CHECK(sleepers > 40);
}

TEST_CASE_TEMPLATE("on any ground, every begin has one end, and the open contacts match brute force", T, float,
                   double) {
    const Parts parts = either_parts();
    for (const Play play : {Play::putts, Play::pour, Play::presses}) {
        std::size_t begins = 0;
        for_terrains<T>(parts, play, 600, 5, [&](TerrainGame<T>& game) {
            OpenContacts contacts;
            for (int step = 0; step < 150; ++step) {
                CAPTURE(step);
                play_step(game);
                contacts.follow(game.events, game.dt);
                contacts.check(game.world);
            }
            game.world.clear();
            game.events.clear();
            game.step();
            contacts.follow(game.events, game.dt);
            CHECK(contacts.pairs.empty());
            begins += contacts.begins;
        });
        CHECK(begins >= 5);
    }
}

TEST_CASE_TEMPLATE("who listened to earlier steps does not change the motion, and hardly a step's events", T, float,
                   double) {
    std::ptrdiff_t events = 0;
    std::ptrdiff_t differences = 0;
    for_terrains<T>(either_parts(), Play::pour, 700, 6, [&](TerrainGame<T>& game) {
        TerrainGame<T> twin = game;
        for (int step = 0; step < 200; ++step) {
            CAPTURE(step);
            twin.listens = step % 7 < 2;
            const carom::StepStats stats = play_step(game);
            REQUIRE(play_step(twin).contacts == stats.contacts);
            REQUIRE(twin.world.hash() == game.world.hash());
            if (!twin.listens) continue;
            // A ball that hovers just off a wall when listening starts may meet it a second time.
            for (const char kind : {'h', 'b', 'n'})
                differences += std::abs(count_of(twin, kind) - count_of(game, kind));
            events += std::ssize(twin.events.order);
        }
    });
    CHECK(events > 1000);
    CHECK(differences * 1000 <= events);
}

TEST_CASE_TEMPLATE("on any ground, a cast from a cast's end is stopped", T, float, double) {
    int checked = 0;
    const Parts parts = either_parts();
    for (const Play play : {Play::putts, Play::shots})
        for_terrains<T>(parts, play, 800, 20, [&](TerrainGame<T>& game) {
            for (int cast = 0; cast < 100; ++cast) checked += check_cast_again(game) ? 1 : 0;
        });
    CHECK(checked > 1000);
}
