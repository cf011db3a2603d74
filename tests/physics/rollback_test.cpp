#include "physics/measures.hpp"

using namespace test;

namespace {

struct Future {
    EventLog<double> events;
    std::vector<BodyId> new_ids;
    std::vector<std::uint64_t> hashes;
    std::vector<Vec> positions;
};

// Steps 90 to 360, in which a ball is now and then replaced.
Future play_on(Stage& stage) {
    Future future;
    stage.restart_clock();
    for (int step = 90; step < 360; ++step) {
        if (step % 30 == 0) {
            if (step % 60 == 0) stage.remove(future.new_ids.back());
            future.new_ids.push_back(stage.add_circle({.position = {7, 30}, .velocity = {3, -20}, .restitution = 0.7}));
        }
        stage.step();
        future.hashes.push_back(stage.hash());
    }
    future.events = stage.events;
    for (const Circle& ball : stage.circles()) future.positions.push_back(ball.position);
    return future;
}

void check_same(const Future& first, const Future& second) {
    CHECK(first.hashes == second.hashes);
    CHECK(first.positions == second.positions);
    CHECK(first.new_ids == second.new_ids);
    CHECK(first.events.same_as(second.events));
}

} // namespace

TEST_CASE("a copy, a rollback and a save of a bouncy pile all go on with the same bits, events and ids") {
    on_every_stage(costly, [](Stage& stage) {
        add_bouncy_pile(stage);
        stage.add_circle({.position = {10, 8}, .radius = 3, .mass = 0, .sensor = true});
        for (int step = 0; step < 90; ++step) stage.step();
        const Stage snapshot = stage;
        const std::vector<std::byte> saved = stage.save();

        const Future original = play_on(stage);
        CHECK(original.events.hits.size() > 100);
        CHECK(original.events.exits.size() > 1);

        Stage copy = snapshot;
        check_same(play_on(copy), original);

        stage = snapshot;
        check_same(play_on(stage), original);

        stage.restart();
        REQUIRE(stage.load(saved));
        check_same(play_on(stage), original);
    });
}
