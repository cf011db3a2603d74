// Each benchmark scene holds its quality. The large ones run smaller here, but in full depth and for all their frames.
#include "support/support.hpp"

#include "scenes/carom_engine.hpp"
#include "scenes/catalog.hpp"

#include <cstdint>
#include <string>

namespace {

template <class T> scenes::Quality play(const std::string& name, const scenes::Options& options) {
    scenes::Quality quality;
    REQUIRE(scenes::with_scene<scenes::Carom<T>>(name, options, {}, [&](auto& scene) {
        scenes::run(scene);
        quality = scene.quality();
    }));
    for (const scenes::Figure& figure : quality.figures) {
        INFO(name, ", seed ", options.seed, ": ", std::string(figure.name));
        CHECK(figure.value <= figure.limit);
        CHECK(figure.value >= figure.least);
    }
    return quality;
}

std::uint64_t hash_after_a_while(const char* name, std::uint64_t seed, const scenes::CaromOptions& engine = {}) {
    std::uint64_t hash = 0;
    scenes::with_scene<scenes::Carom<>>(name, {.seed = seed, .size = 0.02}, engine, [&](auto& scene) {
        scenes::run(scene, scene.frames.timed / 4);
        hash = scene.stage.engine().world.hash();
    });
    return hash;
}

} // namespace

TEST_CASE_TEMPLATE("gas keeps its energy and never overlaps", T, float, double) { play<T>("gas", {.size = 0.1}); }

TEST_CASE_TEMPLATE("the pile comes to rest", T, float, double) {
    CHECK(play<T>("pile", {.size = 0.1})["mean_overlap"] > 0);
}

TEST_CASE_TEMPLATE("the crowd follows its target without squashing", T, float, double) {
    CHECK(play<T>("crowd", {.size = 0.1})["top_speed"] > 1);
}

TEST_CASE_TEMPLATE("plinko keeps its balls going round", T, float, double) {
    CHECK(play<T>("plinko", {.size = 0.1})["laps"] > 50);
}

TEST_CASE_TEMPLATE("bullets report every crossing and no other", T, float, double) {
    CHECK(play<T>("bullets", {.size = 0.1})["crossings"] > 500);
}

TEST_CASE_TEMPLATE("arcade stays firm under fire", T, float, double) { play<T>("arcade", {.size = 0.1}); }

TEST_CASE_TEMPLATE("pool keeps its balls on the table", T, float, double) {
    CHECK(play<T>("pool", {.size = 0.1})["rms_speed"] > 0);
}

TEST_CASE_TEMPLATE("the pit keeps its height", T, float, double) {
    CHECK(play<T>("pit", {.size = 0.1})["height"] < 1.3);
}

TEST_CASE_TEMPLATE("the swarm overlaps no more than it does in Box2D 3", T, float, double) {
    constexpr double box2d_mean_overlap = 0.041; // at this size and seed
    const scenes::Quality quality = play<T>("swarm", {.size = 0.1});
    CHECK(quality["mean_overlap"] <= box2d_mean_overlap);
    CHECK(quality["top_speed"] > 0);
}

TEST_CASE_TEMPLATE("the ring keeps its balls and their energy", T, float, double) {
    CHECK(play<T>("ring", {})["rms_speed"] == test::near(5, 0.001));
    CHECK(play<T>("ring_falling", {})["rms_speed"] > 10);
}

TEST_CASE_TEMPLATE("the drum keeps its balls in, and tumbling", T, float, double) {
    const scenes::Quality quality = play<T>("drum", {});
    CHECK(quality["mean_overlap"] > 0);
    CHECK(quality["rms_speed"] > 1);
}

TEST_CASE("the balls of a ring start inside it and apart, at any size") {
    for (const double size : {0.001, 0.113, 0.5, 1.0, 10.0}) {
        INFO("size ", size);
        const scenes::Drum<scenes::Carom<>> drum({.size = size});
        CHECK(drum.stage.bodies.size() == drum.stage.disc_count());
        CHECK(drum.quality()["escapes"] == 0);
        CHECK(drum.quality()["worst_overlap"] == 0);
    }
}

TEST_CASE_TEMPLATE("the cloth keeps its lengths", T, float, double) { play<T>("cloth", {.size = 0.1}); }

TEST_CASE("the ropes keep their lengths") { play<float>("ropes", {.size = 0.1}); }

TEST_CASE("the ropes start apart, and swing through the balls to meet those that face them") {
    scenes::Ropes<scenes::Carom<>> ropes({.size = 0.1});
    REQUIRE(ropes.stage.bodies.size() == ropes.stage.disc_count());
    CHECK(scenes::measure_overlap(ropes.stage.states()).pairs == 0);

    // The five ropes on the left have the first groups, and a loose ball has none.
    carom::World<>& world = ropes.stage.engine().world;
    int on_balls = 0;
    int across = 0;
    for (int frame = 0; frame < 150; ++frame) {
        world.step(scenes::dt, [&](const carom::ContactBegin<>& contact) {
            if (!world.circle(contact.a) || !world.circle(contact.b)) return;
            const std::uint32_t a = world.circle(contact.a)->group;
            const std::uint32_t b = world.circle(contact.b)->group;
            on_balls += (a == 0) != (b == 0);
            across += a != 0 && b != 0 && (a <= 5) != (b <= 5);
        });
    }
    CHECK(on_balls > 20);
    CHECK(across > 0);
}

TEST_CASE("stretch is a share of a rigid joint's length, and a scene remembers its worst") {
    scenes::RiggedStage<scenes::Carom<>> stage({}, {}, {});
    const carom::BodyId end = stage.add_rod_chain({}, {2, 0}, 2, {}, 1);
    stage.join(end, stage.add_anchor({9, 0}), {.length = 1, .stiffness = 1});
    stage.engine().set_position(end, {5, 0});
    stage.watch();
    CHECK(stage.stretch().whole == 0.25);
    CHECK(stage.quality().failures() == "last_stretch");

    stage.engine().set_position(end, {2.5f, 0});
    stage.watch();
    CHECK(stage.stretch().misfit == 0.75);
    CHECK(stage.quality()["last_stretch"] == 0);
    CHECK(stage.quality()["worst_stretch"] == 0.5);
}

TEST_CASE("the cliff scenes hold too") {
    for (const std::string name : scenes::cliff_scenes)
        play<float>(name, {.seed = 2, .size = name == "impact" ? 1 : 0.1});
}

TEST_CASE("the variants of the gas hold too") {
    for (const char* name : scenes::gas_scenes) play<float>(name, {.size = 0.01});
    for (const char* name : scenes::shape_scenes) play<float>(name, {.size = 0.01});
}

TEST_CASE("no ball of the gas starts on a slanted line") {
    scenes::Gas<scenes::Carom<>> gas({.size = 0.1});
    int lines = 0;
    scenes::each_slanted_line(gas, [&](scenes::Vec a, scenes::Vec b) {
        ++lines;
        CHECK_FALSE(gas.stage.engine().world.raycast(a + (b - a) * 0.001f, a + (b - a) * 0.999f));
    });
    CHECK(lines == 13);
}

TEST_CASE("the balls of a small world fly or rest, as its name says") {
    for (const std::string name : scenes::small_scenes)
        CHECK(play<float>(name, {.size = 0.001})["rms_speed"] == test::near(name.starts_with("flying") ? 5 : 0, 0.01));
}

TEST_CASE("a scene depends on its seed, and not on who listens") {
    const auto check = [](const char* name) {
        INFO(std::string(name));
        const std::uint64_t hash = hash_after_a_while(name, 1);
        CHECK(hash_after_a_while(name, 1, {.listen = true}) == hash);
        CHECK(hash_after_a_while(name, 2) != hash);
    };
    for (const char* name : scenes::standard_scenes) check(name);
    for (const char* name : scenes::arc_scenes) check(name);
}

TEST_CASE("a disc outside the box counts as an escape") {
    scenes::Gas<scenes::Carom<>> gas({.size = 0.01});
    gas.stage.engine().set_position(gas.stage.bodies.front().id, {0, 100});
    CHECK(gas.quality()["escapes"] == 1);
    CHECK(gas.quality().failures() == "escapes");
}

TEST_CASE("a disc outside the ring counts as an escape") {
    scenes::Drum<scenes::Carom<>> drum({});
    drum.stage.engine().set_position(drum.stage.bodies.front().id, {18, 18});
    CHECK(drum.quality()["escapes"] == 1);
    CHECK(drum.quality().failures() == "escapes");
}
