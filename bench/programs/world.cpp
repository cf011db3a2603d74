// What a world's own operations cost: finding pairs, adding and removing, rolling back, and sleeping.
#include "carom_name.hpp"
#include "scenes/carom_engine.hpp"
#include "scenes/pile.hpp"

#include <memory>
#include <optional>
#include <vector>

namespace {

using Pile = scenes::Pile<scenes::Carom<>>;
using scenes::Vec;

/// Discs on a square lattice, so close that any broadphase pairs each with its four neighbours, yet not touching.
std::vector<carom::BodyId> add_lattice(carom::World<>& world, int side) {
    constexpr float pitch = 1.002f;
    std::vector<carom::BodyId> ids;
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column) {
            const Vec position{scenes::row_length(pitch, column), scenes::row_length(pitch, row)};
            ids.push_back(world.add_circle({.position = position}));
        }
    }
    return ids;
}

/// Every disc is teleported before every step, so no pair can be kept from the last one. The time is that of the
/// whole public step, and the teleports.
void broadphase_pairs(benchmark::State& state, int side) {
    carom::World<> world({.sleep = false});
    const std::vector<carom::BodyId> ids = add_lattice(world, side);
    Vec jump{8, 0};
    while (state.KeepRunning()) {
        for (const carom::BodyId id : ids) world.set_position(id, world.position(id) + jump);
        world.step(scenes::dt);
        jump = -jump;
    }
    state.SetItemsProcessed(state.iterations() * 2 * side * (side - 1));
}

/// An item is one add and one remove, with its share of a step after each lot, where deferred work is done.
void add_and_remove(benchmark::State& state, int side) {
    carom::World<> world({.sleep = false});
    while (state.KeepRunning()) {
        const std::vector<carom::BodyId> ids = add_lattice(world, side);
        world.step(scenes::dt);
        for (const carom::BodyId id : ids) world.remove(id);
        world.step(scenes::dt);
    }
    state.SetItemsProcessed(state.iterations() * side * side);
}

/// Registers `body(state, world)` on the world that the pile scene ends with, which is built when first needed.
class SettledPile {
public:
    SettledPile(const scenes::Options& options, bool sleep) : options_(options), sleep_(sleep) {}

    template <class Body> void add(const std::string& name, Body body) const {
        bench::add("micro/" + name, [*this, body](benchmark::State& state) {
            if (!*pile_) scenes::run(pile_->emplace(options_, scenes::CaromOptions{.sleep = sleep_}));
            body(state, (*pile_)->stage.engine().world);
        });
    }

private:
    scenes::Options options_;
    bool sleep_;
    std::shared_ptr<std::optional<Pile>> pile_ = std::make_shared<std::optional<Pile>>();
};

void step(benchmark::State& state, carom::World<>& world) {
    carom::StepStats stats;
    while (state.KeepRunning()) stats = world.step(scenes::dt);
    state.counters["awake"] = stats.awake;
}

void roll_back(benchmark::State& state, carom::World<>& world) {
    const carom::World<> snapshot = world;
    while (state.KeepRunning()) {
        world = snapshot;
        benchmark::ClobberMemory();
    }
}

} // namespace

int main(int argc, char** argv) {
    bench::Flags flags = bench::start(argc, argv);
    const scenes::Options options = flags.scene_options();
    const int side = options.scaled_side(100);
    bench::add("micro/broadphase_pairs", [=](benchmark::State& state) { broadphase_pairs(state, side); });
    bench::add("micro/add_and_remove", [=](benchmark::State& state) { add_and_remove(state, side); });

    const SettledPile awake(options, false);
    awake.add("pile_awake_step", step);
    awake.add("pile_rollback", roll_back);
    SettledPile(options, true).add("pile_asleep_step", step);
    return bench::finish(flags, bench::carom_name());
}
