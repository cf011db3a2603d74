// The scripts here steer by what is on the screen. Recorded clicks would break whenever the simulation was tuned.

#include "polar/playing.hpp"
#include "polar/session.hpp"

namespace {

using namespace polar;

constexpr float time_limit = 180;

} // namespace

TEST_CASE("the pilot wins every level, one after another, from the title to the end") {
    const std::vector<Level> levels = load_levels(POLAR_LEVELS_DIR);
    REQUIRE(levels.size() >= 5);
    Session session(levels, 1);
    session.choose(Choice::play);
    for (const Level& level : levels) {
        CAPTURE(level.name);
        REQUIRE(session.game().level() == level);
        Pilot pilot;
        while (session.screen() == Screen::playing && session.game().seconds() < time_limit)
            session.update(pilot.click(session.game()));
        REQUIRE(session.screen() == Screen::won);
        CHECK(session.game().stars() == level.goal);
        session.choose(session.choices().front());
    }
    CHECK(session.screen() == Screen::title);
}

TEST_CASE("charging at the nearest hazard loses every level") {
    for (const Level& level : load_levels(POLAR_LEVELS_DIR)) {
        CAPTURE(level.name);
        Level starless = level; // so that it cannot win by accident
        starless.stars.clear();
        Game game(starless);
        while (game.outcome() == Outcome::open && game.seconds() < time_limit) {
            const Vec hero = test::hero_position(game);
            const carom::QueryFilter hazards{.mask = bits(Kind::mob, Kind::laser, Kind::shot), .sensors = true};
            const auto nearest = game.world().nearest(hero, 100, hazards);
            game.update(nearest ? std::optional(hero + normalized(nearest->point - hero) * 4) : std::nullopt);
            test::wait(game, 0.5f);
        }
        CHECK(game.outcome() == Outcome::lost);
        CHECK(game.health() == 0);
    }
}

TEST_CASE("no level hurts a player who takes three seconds to look at it") {
    for (const Level& level : load_levels(POLAR_LEVELS_DIR)) {
        CAPTURE(level.name);
        Game game(level);
        test::wait(game, 3);
        CHECK(game.health() == level.health);
        CHECK(game.stars() == 0);
    }
}
