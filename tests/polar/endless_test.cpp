#include "polar/playing.hpp"
#include "polar/session.hpp"
#include "polar/tuning.hpp"

namespace {

using namespace polar;

Session endless_session(std::uint32_t seed) {
    Session session({test::level_of("hero 1 1\nstar 2 2")}, seed);
    session.choose(Choice::endless);
    session.update();
    return session;
}

} // namespace

TEST_CASE("a seed names one endless game, on a restart too") {
    Session session = endless_session(7);
    const std::vector<Vec> stars = test::places_of(session.game(), Kind::star);
    CHECK(stars.size() == tuning::endless::stars_in_play);
    CHECK(stars == test::places_of(endless_session(7).game(), Kind::star));
    CHECK(stars != test::places_of(endless_session(8).game(), Kind::star));
    test::wait(session, 1);
    session.choose(Choice::restart);
    session.update();
    CHECK(stars == test::places_of(session.game(), Kind::star));
}

TEST_CASE("nothing appears on top of the hero") {
    for (std::uint32_t seed = 0; seed < 50; ++seed) {
        const Session session = endless_session(seed);
        const Game& game = session.game();
        CHECK_FALSE(game.world().nearest(test::hero_position(game), 0.9f * tuning::endless::safe_distance,
                                         {.ignore = game.hero(), .sensors = true}));
    }
}

TEST_CASE("endless mode restocks its stars, adds every kind of hazard, and is never won") {
    Session session = endless_session(3);
    const Game& game = session.game();
    Pilot pilot;
    while (session.screen() == Screen::playing && game.stars() < 15 && game.seconds() < 120)
        session.update(pilot.click(game));
    session.update();
    CHECK(session.screen() == Screen::playing);
    CHECK(game.stars() >= 15);
    CHECK(test::places_of(game, Kind::star).size() == tuning::endless::stars_in_play);
    for (const Kind kind : {Kind::mob, Kind::laser, Kind::turret})
        CHECK(game.world().nearest({}, 100, {.mask = bits(kind), .sensors = true}));
}

TEST_CASE("every tenth star restores one lost heart") {
    Level level = Endless::level();
    level.lasers.push_back({level.hero, level.hero + Vec{1, 0}});
    level.stars.assign(tuning::endless::stars_per_heal, level.hero);
    Game game(level);
    game.update();
    REQUIRE(game.health() == level.health - 1);
    Endless(1).restock(game);
    CHECK(game.health() == level.health);
}
