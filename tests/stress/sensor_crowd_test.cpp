// Large sensors that hold many balls. Most of their overlaps are never swept, and the events must not show it.
#include "query/random_outlines.hpp"
#include "stress/brute_force.hpp"

using carom::BodyId;

namespace {

constexpr std::uint32_t ball_kinds = 1 | 2;
constexpr std::uint32_t scenery = 4;

// Balls that bounce in a box and pass through each other, so that a shorter step finds them on the same paths.
template <class T> class SensedCrowd {
public:
    std::size_t stays = 0; // overlaps that were open after a step, over all the steps

    explicit SensedCrowd(unsigned trial) : random_(trial), scene_({.gravity = {0, trial % 2 == 0 ? T(0) : T(-10)}}) {
        scene_.world.add_chain({{-9, -9}, {9, -9}, {9, 9}, {-9, 9}}, true, {.category = scenery});
        for (int ball = 0; ball < 120; ++ball) {
            bodies_.push_back(scene_.world.add_circle({.position = random_.point<T>(-8, 8),
                                                       .radius = random_.log_uniform<T>(0.05, 0.6),
                                                       .velocity = random_.direction<T>(random_.log_uniform(1, 400)),
                                                       .category = 1U << random_.below(2),
                                                       .mask = scenery}));
        }
        // With few overlaps there is no table of paths, and among many sensors it is the balls that search.
        for (unsigned nth = 0; nth < (trial % 3 == 0 ? 1 : 4); ++nth) sensors_.push_back(add_sensor(trial / 3 + nth));
        for (int coin = 0; coin < (trial % 3 == 2 ? 45 : 0); ++coin) {
            scene_.world.add_circle(
                {.position = random_.point<T>(-8, 8), .mass = 0, .sensor = true, .category = scenery, .mask = 1});
        }
    }

    void edit() {
        carom::World<T>& world = scene_.world;
        const std::vector<BodyId>& among = random_.chance(0.2) ? sensors_ : bodies_;
        const BodyId id = among[random_.below(among.size())];
        const auto change = [&](auto body) {
            const std::size_t kind = random_.below(3);
            if (kind == 0) body.position = random_.point<T>(-6, 6);
            if (kind == 1) (body.sensor ? body.mask : body.category) ^= 2;
            if (kind == 2) body.active = !body.active;
            return body;
        };
        if (const auto line = world.line(id)) world.set_line(id, change(*line));
        if (const auto circle = world.circle(id)) {
            const bool removes = !circle->sensor && random_.chance(0.2);
            static_cast<void>(removes ? world.remove(id) : world.set_circle(id, change(*circle)));
        }
    }

    // The overlaps that the events tell of are the true ones, both within the step and at its end.
    void check_step(T dt) {
        carom::World<T> earlier = scene_.world;
        const T time = dt * random_.uniform<T>(0.05, 0.95);
        earlier.step(time);
        scene_.events.clear();
        scene_.step(static_cast<double>(dt));
        check_overlaps(earlier, open_at(time));
        open_ = open_at(dt);
        check_overlaps(scene_.world, open_);
        stays += open_.size();
    }

private:
    using Pairs = std::set<std::pair<BodyId, BodyId>>;

    BodyId add_sensor(unsigned shape) {
        carom::World<T>& world = scene_.world;
        carom::LineBody<T> like = test::random_wall_fields<T>(random_, 2);
        like.sensor = like.active = true;
        like.category = scenery;
        like.mask = ball_kinds;
        if (shape % 6 == 0) {
            return world.add_circle({.position = like.position,
                                     .radius = 6,
                                     .velocity = random_.direction<T>(shape % 12 == 0 ? 0 : 8),
                                     .mass = 0,
                                     .sensor = true,
                                     .category = scenery,
                                     .mask = ball_kinds});
        }

        if (shape % 6 == 1) return world.add_box({7, 5}, like);
        if (shape % 6 == 2) return test::add_random_filled(world, random_, like, T(2));
        like.radius = T(2.5);
        if (shape % 6 == 3) return world.add_chain({{-5, 0}, {0, 2}, {5, 0}}, false, like);
        if (shape % 6 == 4) return world.add_arc({.radius = 5, .sweep = random_.chance(0.5) ? T(0) : T(4)}, like);
        like.b = {5, 0};
        like.infinite = random_.chance(0.5);
        return world.add_line(like);
    }

    [[nodiscard]] Pairs open_at(T time) const {
        Pairs open = open_;
        std::size_t enters = 0, exits = 0;
        for (const char kind : scene_.events.order) {
            if (kind == 'e') {
                const carom::SensorEnter<T>& enter = scene_.events.enters[enters++];
                if (enter.time <= time && !open.insert({enter.sensor, enter.other}).second) FAIL("a second enter");
            } else if (kind == 'x') {
                const carom::SensorExit<T>& exit = scene_.events.exits[exits++];
                if (exit.time <= time && open.erase({exit.sensor, exit.other}) == 0) FAIL("an exit with no enter");
            }
        }
        return open;
    }

    static void check_overlaps(const carom::World<T>& world, Pairs open) {
        constexpr double margin = 0.005;
        const auto outlines = test::active_outlines(world);
        for (const auto& [sensor_id, sensor] : outlines) {
            if (!sensor.sensor) continue;
            for (const auto& [other_id, other] : outlines) {
                if (!sensor.senses(other)) continue;
                const bool is_open = open.erase({sensor_id, other_id}) == 1;
                const double gap = sensor.gap(other);
                if (is_open ? gap > margin : gap < -margin) FAIL("open is ", is_open, " at a gap of ", gap);
            }
        }
        REQUIRE(open.empty());
    }

    test::Random random_;
    test::Fixture<T> scene_;
    std::vector<BodyId> bodies_, sensors_;
    Pairs open_;
};

// A row of balls that drift deep inside a sensor, which is either a circle or a filled box.
struct Row : test::Fixture<float> {
    std::vector<BodyId> balls;

    explicit Row(bool filled, std::uint32_t max_pairs = 1000) : Fixture({.max_pairs = max_pairs}) {
        if (filled) {
            world.add_box({100, 100}, {.sensor = true});
        } else {
            world.add_circle({.radius = 100, .mass = 0, .sensor = true});
        }
        for (int ball = 0; ball < 20; ++ball) add_ball();
        run(2);
    }

    BodyId add_ball(bool projectile = false) {
        const float x = 2 * static_cast<float>(balls.size());
        return balls.emplace_back(
            world.add_circle({.position = {x, 0}, .velocity = {0, 1}, .remove_on_hit = projectile}));
    }
};

} // namespace

TEST_CASE_TEMPLATE("the stays of a crowd in large sensors match brute force", T, float, double) {
    std::size_t stays = 0;
    for (unsigned trial = 0; trial < 21; ++trial) {
        CAPTURE(trial);
        SensedCrowd<T> crowd(trial);
        for (int step = 0; step < 16; ++step) {
            CAPTURE(step);
            for (int edit = 0; edit < step % 4; ++edit) crowd.edit();
            crowd.check_step(step % 5 == 4 ? T(0.1) : T(1) / 60);
        }
        stays += crowd.stays;
    }
    CHECK(stays > 20'000);
}

TEST_CASE("a projectile that appears deep inside a crowded sensor ends there") {
    for (const bool filled : {false, true}) {
        CAPTURE(filled);
        Row row(filled);
        REQUIRE(row.events.order == std::string(20, 'e'));
        row.events.clear();
        const BodyId projectile = row.add_ball(true);
        row.run(2);
        REQUIRE(row.events.order == "ex");
        CHECK((row.events.enters[0].other == projectile && row.events.exits[0].other == projectile));
        CHECK(row.events.exits[0].removed);
    }
}

TEST_CASE("a ball that max_pairs has refused enters as soon as there is room, however deep inside it is") {
    Row row(false, 20);
    row.events.clear();
    const BodyId late = row.add_ball();
    CHECK(row.run(2).pairs_refused > 0);
    CHECK(row.events.order.empty());
    row.world.remove(row.balls[0]);
    CHECK(row.run(2).pairs_refused == 0);
    REQUIRE(row.events.order == "xe");
    CHECK(row.events.enters[0].other == late);
}
