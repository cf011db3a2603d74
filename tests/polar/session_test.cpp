#include "polar/playing.hpp"
#include "polar/session.hpp"

namespace {

using namespace polar;

/// One click at (6, 9) wins the first level and loses the second.
Session short_session() {
    return {{test::level_of("hero 4 9\nstar 8 9"), test::level_of("health 1\nhero 4 9\nmob 8 9\nstar 1 1")}, 1};
}

void click_and_wait(Session& session) {
    session.update(Vec{6, 9});
    test::wait(session, 2);
}

} // namespace

TEST_CASE("a session goes from the title through a win, the next level and a loss") {
    Session session = short_session();
    CHECK(session.screen() == Screen::title);
    session.choose(Choice::play);
    CHECK(session.level_number() == 1);
    click_and_wait(session);
    CHECK(session.screen() == Screen::won);
    session.choose(Choice::next_level);
    CHECK(session.level_number() == 2);
    click_and_wait(session);
    CHECK(session.screen() == Screen::lost);
    session.choose(Choice::restart);
    CHECK(session.screen() == Screen::playing);
    CHECK(session.level_number() == 2);
    CHECK(session.game().health() == 1);
    CHECK(test::hero_position(session.game()) == Vec{4, 9});
}

TEST_CASE("a pause stops time and ignores clicks") {
    Session session = short_session();
    session.choose(Choice::play);
    session.update(Vec{4, 6});
    const std::uint64_t hash = session.game().world().hash();
    session.choose(Choice::pause);
    click_and_wait(session);
    CHECK(session.screen() == Screen::paused);
    CHECK(session.game().world().hash() == hash);
    session.choose(Choice::resume);
    session.update();
    CHECK(session.game().world().hash() != hash);
}

TEST_CASE("a level cannot be skipped, and one that is won stays won at the title") {
    Session session = short_session();
    session.choose(Choice::play);
    session.choose(Choice::next_level);
    CHECK(session.level_number() == 1);
    click_and_wait(session);
    session.choose(Choice::title);
    session.choose(Choice::play);
    CHECK(session.level_number() == 2);
}
