// What has to hold whatever a game does.
#include "physics/lasting_contact.hpp"
#include "stress/brute_force.hpp"
#include "stress/either_parts.hpp"
#include "stress/random_game.hpp"
#include "support/compiled_saves.hpp"
#include "support/layout.hpp"
#include "support/support.hpp"

#include <limits>
#include <map>
#include <set>
#include <string>

using namespace test;

namespace {

constexpr int steps_in_a_game = 150;

// `count` when CAROM_SEEDS is 8, and in proportion otherwise. Not for a test that needs a least number of events.
std::uint64_t scaled(int count) {
    return static_cast<std::uint64_t>((count * count_from_environment("CAROM_SEEDS", 8) + 7) / 8);
}

// Each test takes its own seeds, so that together they see more games.
template <class T, class Play> void for_games(std::uint64_t first_seed, std::uint64_t count, Play play) {
    const Parts parts = either_parts();

    for (std::uint64_t seed = first_seed; seed < first_seed + count; ++seed) {
        CAPTURE(seed);
        RandomGame<T> game(seed, parts);
        play(game);
    }
}

// Which bodies are inside which sensors, going by the events alone.
class OpenOverlaps {
public:
    std::set<std::pair<BodyId, BodyId>> pairs;
    std::size_t enters = 0;

    template <class T> void follow(const EventLog<T>& events) {
        auto enter = events.enters.begin();
        auto exit = events.exits.begin();
        for (const char kind : events.order) {
            if (kind == 'e') REQUIRE(pairs.insert({enter->sensor, enter->other}).second);
            if (kind == 'x') REQUIRE(pairs.erase({exit->sensor, exit->other}) == 1);
            enter += kind == 'e' ? 1 : 0;
            exit += kind == 'x' ? 1 : 0;
        }
        enters += events.enters.size();
    }
};

template <class T> void check_overlaps(const RandomGame<T>& game, const OpenOverlaps& open) {
    const auto outlines = active_outlines(game.world);
    for (const auto& [id, sensor] : outlines) {
        if (!sensor.sensor && sensor.sense_mask == 0) continue;
        std::set<BodyId> listed;
        game.world.each_overlap(id, [&](BodyId other) { listed.insert(other); });
        for (const auto& [other_id, other] : outlines) {
            const double apart = sensor.senses(other) ? sensor.gap(other) / game.scale : 1;
            if (std::abs(apart) < 1e-3) continue;
            const bool entered = open.pairs.count({id, other_id}) == 1;
            if (entered == (apart < 0) && entered == (listed.count(other_id) == 1)) continue;
            FAIL("sensor ", id, " and ", other_id, " are ", apart, " apart, and entered is ", entered);
        }
    }
}

template <class T> void check_queries(RandomGame<T>& game) {
    const carom::Vec2<T> centre = game.spot();
    const T reach = game.length(game.random.log_uniform(0.1, 10));
    const carom::QueryFilter filter{.mask = static_cast<std::uint32_t>(game.random.bits()),
                                    .sensors = game.random.chance(0.5)};
    const double margin = 1e-4 * game.scale;
    std::multiset<BodyId> found;
    game.world.overlap_circle(
        centre, reach, [&](BodyId id) { found.insert(id); }, filter);

    std::size_t explained = 0;
    double least = std::numeric_limits<double>::infinity();
    for (const auto& [id, body] : active_outlines(game.world)) {
        if ((body.category & filter.mask) == 0 || (body.sensor && !filter.sensors)) continue;
        const double distance = body.gap(widen(centre));
        least = std::min(least, distance);
        const bool on_the_edge = std::abs(distance - reach) < margin;
        explained += found.count(id);
        if (!on_the_edge && found.count(id) != (distance < reach ? 1 : 0)) FAIL(id, " is at ", distance, " of ", reach);
    }
    REQUIRE(explained == found.size());

    const auto nearest = game.world.nearest(centre, reach, filter);
    if (std::abs(least - reach) > margin) REQUIRE(nearest.has_value() == (least < reach));
    if (nearest && least > 0) REQUIRE(nearest->distance == near(least, margin));
}

template <class T> void make_refused_calls(carom::World<T>& world, BodyId live, BodyId stale) {
    constexpr T nan = std::numeric_limits<T>::quiet_NaN();
    constexpr T huge = T(1e20);
    const std::uint64_t before = world.hash();
    const std::array accepted{
        static_cast<bool>(world.add_circle({.velocity = {nan, 0}})),
        static_cast<bool>(world.add_circle({.mass = -1})),
        static_cast<bool>(world.add_line({.b = {huge, 0}})),
        static_cast<bool>(world.add_chain({{0, 0}, {1, 0}, {nan, 1}}, false)),
        static_cast<bool>(world.add_circle({.kick = -1})),
        static_cast<bool>(world.add_arc({.sweep = 7})),
        static_cast<bool>(world.add_arc({}, {.hinge = {.inertia = 1}})),
        static_cast<bool>(world.add_box({1, nan})),
        static_cast<bool>(world.add_chain({{0, 0}, {1, 0}, {1, 1}}, false, {.filled = true})),
        world.set_arc(live, {.radius = 2, .from = nan}),
        world.set_line(live, {.b = {1, 0}, .hinge = {.inertia = 1, .min_angle = 1}}),
        world.apply_torque(live, nan),
        world.apply_impulse_at(live, {1, 1}, {nan, 0}),
        static_cast<bool>(world.add_joint({.a = live, .length = -1})),
        static_cast<bool>(world.add_joint({.a = live, .b = live})),
        static_cast<bool>(world.add_joint({.a = live, .b = stale})),
        world.set_joint(carom::JointId::from_bits(std::uint64_t{1} << 32U), {.a = live, .stiffness = nan}),
        world.drag_to(live, {1, 1}, -1),
        world.drag_to(stale, {1, 1}, 1),
        world.set_settings({.gravity = {0, nan}}),
        world.set_circle(live, {.position = {1, 1}, .restitution = 2}),
        world.set_position(live, {0, huge}),
        world.set_velocity(live, {1, nan}),
        world.apply_force(live, {nan, 1}),
        world.apply_radial_impulse({0, 0}, 100, nan),
        world.remove(stale),
        world.set_circle(stale, {}),
        world.set_line(stale, {.b = {1, 0}}),
        world.set_position(stale, {1, 1}),
        world.set_active(stale, false),
        world.apply_impulse(stale, {1, 1}),
        world.set_arc(stale, {}),
        world.apply_torque(stale, 1),
        world.apply_impulse_at(stale, {1, 1}, {}),
        world.move_to(stale, {1, 1}),
        world.step(-1).awake > 0,
        carom::load(world, std::array<std::byte, 40>{}),
    };
    REQUIRE(std::count(accepted.begin(), accepted.end(), true) == 0);
    REQUIRE(world.hash() == before);
}

template <class T>
void count_hit(const carom::World<T>& world, const carom::Hit<T>& hit, std::map<std::string, int>& hits) {
    const auto wall = world.line(hit.b);
    if (!wall) return;
    const bool moves = wall->velocity != carom::Vec2<T>{} || wall->angular_velocity != 0;
    if (world.arc(hit.b)) ++hits[wall->one_way ? "one-way arc" : moves ? "moving arc" : "static arc"];
    if (wall->filled) ++hits["filled"];
    if (wall->hinge.inertia > 0) ++hits["hinge"];
    if (wall->kick > 0) ++hits["kick"];
}

// A pivot must go where it would with no ball in the world.
template <class T> void check_hinges(const carom::World<T>& before, const RandomGame<T>& game) {
    carom::World<T> empty = before;
    empty.each_circle([&](BodyId id, const auto&) { empty.remove(id); });
    empty.step(game.dt);
    before.each_line([&](BodyId id, const carom::LineBody<T>& line) {
        const carom::Hinge<T>& hinge = line.hinge;
        if (hinge.inertia == 0) return;
        CAPTURE(id);
        const carom::Vec2<double> pivot = widen(empty.position(id));
        REQUIRE(game.world.position(id) == near(pivot, 1e-4 * (game.scale + length(pivot))));
        if (hinge.min_angle == hinge.max_angle || line.angle < hinge.min_angle || line.angle > hinge.max_angle) return;
        const T angle = game.world.angle(id);
        REQUIRE(angle == near(std::clamp(angle, hinge.min_angle, hinge.max_angle), 1e-5));
    });
}

// A step takes a joint away only with a body, or with one JointBreak that describes it.
template <class T> void check_joints(const carom::World<T>& before, const RandomGame<T>& game) {
    std::size_t explained = 0;
    before.each_joint([&](carom::JointId id, const carom::Joint<T>& joint) {
        CAPTURE(id);
        const auto& breaks = game.events.breaks;
        const auto broken = std::find_if(breaks.begin(), breaks.end(), [&](const auto& e) { return e.joint == id; });
        if (broken == breaks.end()) {
            if (!game.world.contains(joint.a) || (joint.b && !game.world.contains(joint.b))) return;
            REQUIRE((game.world.joint(id) == joint));
            if (joint.rope) REQUIRE(game.world.tension(id) >= 0);
            return;
        }
        ++explained;
        REQUIRE((joint.break_force > 0 && !game.world.joint(id)));
        REQUIRE((broken->tag == joint.tag && broken->a == joint.a && broken->b == joint.b));
        REQUIRE(
            (broken->a_tag == before.tag(joint.a) && broken->b_tag == (joint.b ? before.tag(joint.b) : carom::Tag{})));
    });
    REQUIRE(explained == game.events.breaks.size());
}

template <class T> void play_in_lockstep(RandomGame<T>& game, RandomGame<T>& twin) {
    play_step(game);
    play_step(twin);
    REQUIRE(game.world.hash() == twin.world.hash());
    REQUIRE(game.events.same_as(twin.events));
    REQUIRE(game.ids == twin.ids);
    REQUIRE(game.joints.ids == twin.joints.ids);
}

} // namespace

TEST_CASE_TEMPLATE("no centre crosses a static wall, and every number stays finite", T, float, double) {
    for_games<T>(1000, scaled(60), [](RandomGame<T>& game) {
        for (int step = 0; step < steps_in_a_game; ++step) {
            CAPTURE(step);
            play_step(game);
            REQUIRE(game.lost == 0);
            REQUIRE(count_not_finite(game.world) == 0);
        }
    });
}

TEST_CASE_TEMPLATE("balls hit every kind of part, no pivot moves, no hinge passes a stop and no joint is lost", T,
                   float, double) {
    std::map<std::string, int> hits;
    std::size_t breaks = 0;
    for (std::uint64_t seed = 7000; seed < 7030; ++seed) {
        CAPTURE(seed);
        RandomGame<T> game(seed, Parts::all);
        for (int step = 0; step < steps_in_a_game; ++step) {
            CAPTURE(step);
            game.prepare();
            const carom::World<T> before = game.world;
            game.step();
            game.inspect();
            REQUIRE(game.lost == 0);
            for (const carom::Hit<T>& hit : game.events.hits) count_hit(before, hit, hits);
            if (game.edited_inside_step) continue;
            check_hinges(before, game);
            check_joints(before, game);
            breaks += game.events.breaks.size();
        }
    }
    for (const char* kind : {"static arc", "moving arc", "one-way arc", "filled", "hinge", "kick"})
        CHECK_MESSAGE(hits[kind] > 20, std::string(kind));
    CHECK(breaks > 20);
}

TEST_CASE_TEMPLATE("events come in order, every enter and begin is closed once, and they agree with brute force", T,
                   float, double) {
    std::size_t enters = 0;
    std::size_t begins = 0;
    for_games<T>(2000, 40, [&](RandomGame<T>& game) {
        OpenOverlaps overlaps;
        OpenContacts contacts;
        for (int step = 0; step < steps_in_a_game; ++step) {
            CAPTURE(step);
            play_step(game);
            overlaps.follow(game.events);
            contacts.follow(game.events, game.dt);
            if (game.edited_inside_step || game.dt == 0) continue;
            check_overlaps(game, overlaps);
            contacts.check(game.world);
        }
        game.world.clear();
        EventLog<T> last;
        last.step_with_contacts(game.world, 0);
        overlaps.follow(last);
        contacts.follow(last, T(0));
        CHECK(overlaps.pairs.empty());
        CHECK(contacts.pairs.empty());
        enters += overlaps.enters;
        begins += contacts.begins;
    });
    CHECK(enters > 1000);
    CHECK(begins > 1000);
}

TEST_CASE_TEMPLATE("queries agree with brute force after any edit and any step", T, float, double) {
    for_games<T>(3000, scaled(15), [](RandomGame<T>& game) {
        for (int step = 0; step < steps_in_a_game; ++step) {
            CAPTURE(step);
            game.edit();
            check_queries(game);
            play_step(game);
            check_queries(game);
        }
    });
}

TEST_CASE_TEMPLATE("among any bodies, a cast from a cast's end is stopped", T, float, double) {
    int checked = 0;
    for_games<T>(6000, 40, [&](RandomGame<T>& game) {
        for (int cast = 0; cast < 100; ++cast) checked += check_cast_again(game) ? 1 : 0;
    });
    CHECK(checked > 1000);
}

TEST_CASE_TEMPLATE("a copy or a save, taken at any moment, goes on bit for bit", T, float, double) {
    carom::World<T> reused; // keeps whatever earlier games left in it
    for_games<T>(4000, scaled(20), [&](RandomGame<T>& game) {
        RandomGame<T> twin = game;
        for (int step = 0; step < steps_in_a_game; ++step) {
            CAPTURE(step);
            game.edit();
            twin.edit();
            if (step % 10 == 0) {
                reused = twin.world;
                std::swap(reused, twin.world);
            } else if (step % 10 == 5) {
                reused.set_settings(twin.world.settings()); // a save does not hold the error handler
                REQUIRE(carom::load(reused, carom::save(twin.world)));
                std::swap(reused, twin.world);
            }
            play_in_lockstep(game, twin);
        }
    });
}

TEST_CASE_TEMPLATE("refused calls and stale ids change neither the hash nor the future", T, float, double) {
    for_games<T>(5000, scaled(8), [](RandomGame<T>& game) {
        const BodyId stale = game.world.add_circle({});
        game.world.remove(stale);
        RandomGame<T> twin = game;
        Random choices(1);
        for (int step = 0; step < steps_in_a_game; ++step) {
            CAPTURE(step);
            const BodyId invented = BodyId::from_bits(choices.bits());
            make_refused_calls(twin.world, twin.ids[choices.below(twin.ids.size())], step % 2 == 0 ? stale : invented);
            play_in_lockstep(game, twin);
        }
    });
}
