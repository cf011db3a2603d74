#include "polar/playing.hpp"
#include "polar/tuning.hpp"

namespace {

using namespace polar;
using doctest::Approx;
using test::hero_position;
using test::hero_velocity;
using test::places_of;
using test::wait;

/// The hero at (4, 9), with one star out of everything's way, so that the game stays open.
Game game_with(const std::string& lines) { return Game(test::level_of("hero 4 9\nstar 31 1\n" + lines)); }

/// One click, which adds this much to the hero's velocity.
void push(Game& game, Vec change) {
    game.update(hero_position(game) +
                normalized(change) * tuning::pull_reach * (1 - length(change) / tuning::pull_impulse));
}

} // namespace

TEST_CASE("a click pulls the hero toward it, less from farther off, and not at all out of reach") {
    for (const float fraction : {0.1f, 0.5f, 0.9f, 1.1f}) {
        Game game = game_with("mob 8 7");
        game.update(hero_position(game) + Vec{0.6f, -0.8f} * (fraction * tuning::pull_reach));
        const float speed = tuning::pull_impulse * std::max(0.0f, 1 - fraction);
        CHECK(length(hero_velocity(game) - Vec{0.6f, -0.8f} * speed) < 1e-4f);
        CHECK(places_of(game, Kind::mob) == std::vector<Vec>{{8, 7}});
    }
}

TEST_CASE("the hero keeps its speed and bounces off all four boundaries") {
    Game game(test::level_of("arena 8 8\nhealth 1\nhero 4 4\nstar 1 1"));
    for (const Vec velocity : {Vec{5, 0}, Vec{0, 5}}) {
        Game trip = game;
        push(trip, velocity);
        wait(trip, 1);
        CHECK(length(hero_velocity(trip) + velocity) < 1e-3f);
        wait(trip, 1.8f - window::tick); // there, across and back is 14 units
        CHECK(length(hero_velocity(trip) - velocity) < 1e-3f);
        CHECK(length(hero_position(trip) - Vec{4, 4}) < 0.01f);
        CHECK(trip.outcome() == Outcome::open);
    }
}

TEST_CASE("a star is collected once, and does not deflect the hero") {
    Game game = game_with("star 8 9");
    push(game, {5, 0});
    wait(game, 2);
    CHECK(game.stars() == 1);
    CHECK(hero_velocity(game).x == Approx(5));
    wait(game, 20); // back and forth over the same spot
    CHECK(game.stars() == 1);
    CHECK(places_of(game, Kind::star).size() == 1);
}

TEST_CASE("mobs and shots pass over stars and through lasers") {
    Game game = game_with("star 16 3\nlaser 18 1 18 5\nmob 12 3 velocity 4 0\nturret 8 3 aim 0 every 0.5 speed 3");
    wait(game, 3);
    CHECK(places_of(game, Kind::mob).at(0).x == Approx(24).epsilon(1e-3));
    CHECK(places_of(game, Kind::star).size() == 2);
    CHECK(game.stars() == 0);
    CHECK(game.health() == 3);
}

TEST_CASE("quick pickups make a combo, and a pause ends it") {
    Game game = game_with("star 6 9\nstar 8 9\nstar 10 9\nstar 12 9\nstar 24 9");
    push(game, {5, 0});
    std::vector<std::string> texts;
    while (game.seconds() < 5) {
        game.update();
        for (const Event& event : game.events())
            if (event.type == Event::Type::star) texts.push_back(combo_text(game.combo()));
    }
    CHECK(texts == std::vector<std::string>{"", "DOUBLE!", "TRIPLE!", "COMBO x4", ""});
}

TEST_CASE("a mob is solid and costs health, and a wall or a turret is only solid") {
    for (const auto& [thing, health] :
         {std::pair{"mob 8 9 radius 1", 2}, std::pair{"wall 8 5 8 12", 3}, std::pair{"turret 8 9 aim 0", 3}}) {
        Game game = game_with(thing);
        push(game, {5, 0});
        wait(game, 1);
        CHECK(hero_velocity(game).x < 0);
        CHECK(game.health() == health);
    }
}

TEST_CASE("a laser costs health and lets the hero through") {
    Game game = game_with("laser 8 5 8 12");
    push(game, {5, 0});
    wait(game, 2);
    CHECK(hero_velocity(game).x == Approx(5));
    CHECK(game.health() == 2);
}

TEST_CASE("a turning laser reaches a hero who keeps still, from the side that it turns to") {
    for (const auto& [turn, health] : {std::pair{"90", 2}, std::pair{"-90", 3}}) {
        Game game = game_with(std::string("laser 4 12 10 6 turn ") + turn); // its left end is below the hero
        wait(game, 0.7f);
        CHECK(game.health() == health);
    }
}

TEST_CASE("staying in a laser costs health once for each spell of grace") {
    Game game = game_with("laser 4 5 4 12");
    wait(game, 0.9f * tuning::grace_time);
    CHECK(game.health() == 2);
    wait(game, 0.2f * tuning::grace_time);
    CHECK(game.health() == 1);
    wait(game, tuning::grace_time);
    CHECK(game.outcome() == Outcome::lost);
}

TEST_CASE("a turret shoots in its set directions, and each shot vanishes when it hits") {
    Game game = game_with("turret 10 9 aim 180 90 0 every 5 speed 10\nwall 16 5 16 12");
    wait(game, 4.9f);
    CHECK(places_of(game, Kind::shot).empty());
    wait(game, 0.3f);
    Vec sum;
    for (const Vec shot : places_of(game, Kind::shot)) sum += normalized(shot - Vec{10, 9});
    CHECK(places_of(game, Kind::shot).size() == 3);
    CHECK(length(sum - Vec{0, 1}) < 1e-3f);
    wait(game, 1);
    CHECK(places_of(game, Kind::shot).empty());
    CHECK(game.health() == 2);
}

TEST_CASE("a turret against the boundary shoots nothing out of the arena") {
    Game game = game_with("turret 0.5 3 aim 180 every 0.2");
    wait(game, 2);
    CHECK(places_of(game, Kind::shot).empty());
}

TEST_CASE("a game is won at its goal, lost at no health, and then stands still") {
    for (const auto& [lines, outcome] :
         {std::pair{"goal 1\nhealth 1\nstar 8 9\nlaser 7.66 5 7.66 12", Outcome::won},
          std::pair{"goal 1\nhealth 1\nstar 8 9\nlaser 7.58 5 7.58 12", Outcome::lost}}) {
        Game game = game_with(lines); // the star and the laser are met within one tick, in either order
        push(game, {5, 0});
        wait(game, 1);
        CHECK(game.outcome() == outcome);
        CHECK(game.health() == game.stars());
        const std::uint64_t hash = game.world().hash();
        push(game, {0, 5});
        CHECK(game.world().hash() == hash);
    }
}
