// Lasting contact and joints on carom: how right they are, and what they cost. The costs are counters, in microseconds
// a step.
#include "carom_name.hpp"
#include "scenes/carom_engine.hpp"
#include "scenes/gas.hpp"
#include "scenes/heap.hpp"
#include "support/contact_benchmarks.hpp"
#include "support/joint_benchmarks.hpp"
#include "support/timing.hpp"

#include <array>
#include <ctime>
#include <functional>

namespace {

using Engine = scenes::Carom<>;
using World = carom::World<>;
using Frame = std::function<void()>;
using contacts::frames_in;
using scenes::Vec;

class Timer {
public:
    explicit Timer(bool cpu_clock) : cpu_clock_(cpu_clock) {}

    /// The mean microseconds of `count` frames.
    [[nodiscard]] double time(int count, const Frame& frame) const {
        bench::Stopwatch watch;
        const std::clock_t start = std::clock();
        for (int done = 0; done < count; ++done) frame();
        const double cpu_seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
        return (cpu_clock_ ? 1e6 * cpu_seconds : 1e3 * watch.lap()) / count;
    }

    /// The mean microseconds of each world's frame. The worlds take turns of one second, so that a drift in the
    /// machine's speed hits all alike, and each has the caches to itself for most of its turn.
    [[nodiscard]] std::vector<double> time_in_turns(int seconds, const std::vector<Frame>& frames) const {
        std::vector<double> means(frames.size());
        for (int turn = 0; turn < seconds; ++turn) {
            for (std::size_t world = 0; world < frames.size(); ++world) {
                means[world] += time(frames_in(1), frames[world]) / seconds;
            }
        }
        return means;
    }

private:
    bool cpu_clock_;
};

void add_box(World& world, const scenes::Box& box, float friction) {
    const Vec lower_right{box.upper.x, box.lower.y};
    const Vec upper_left{box.lower.x, box.upper.y};
    world.add_chain({box.lower, lower_right, box.upper, upper_left}, true, {.friction = friction});
}

void add_marbles(World& world, scenes::Random random) {
    const scenes::Pour& pour = scenes::marbles;
    add_box(world, pour.box(), pour.material.friction);
    for (int index = 0; index < pour.count; ++index) {
        world.add_circle({.position = pour.disc(index, random).position,
                          .radius = pour.radius,
                          .restitution = pour.material.restitution,
                          .friction = pour.material.friction});
    }
}

/// The unrelated balls are in a box of their own, which starts here, well clear of the marbles.
constexpr Vec far_corner{5, 0};

/// Adds a box of `columns` by `rows` cells, and `ball(centre)` in each cell.
template <class Ball> void add_lattice(World& world, int columns, int rows, float pitch, float friction, Ball ball) {
    const Vec size{scenes::row_length(pitch, columns), scenes::row_length(pitch, rows)};
    add_box(world, {far_corner, far_corner + size}, friction);
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            world.add_circle(
                ball(far_corner + Vec{scenes::cell_centre(0, pitch, column), scenes::cell_centre(0, pitch, row)}));
        }
    }
}

/// 5,000 weightless balls like those of the gas scene, but of any size.
void add_gas(World& world, scenes::Random random, float radius) {
    add_lattice(world, 100, 50, 3.2f * radius, 0, [&](Vec centre) {
        return carom::CircleBody<>{
            .position = centre, .radius = radius, .velocity = random.direction() * (10 * radius), .gravity_scale = 0};
    });
}
void add_small_gas(World& world, scenes::Random random) { add_gas(world, random, scenes::marbles.radius); }
void add_large_gas(World& world, scenes::Random random) { add_gas(world, random, 0.5f); }

/// 5,000 balls like those of the pile scene, but only ten deep.
void add_shallow_pile(World& world, scenes::Random random) {
    constexpr float friction = 0.3f;
    add_lattice(world, 500, 10, scenes::Heap::pitch, friction, [&](Vec centre) {
        const Vec position = centre + Vec{random.uniform(-0.02f, 0.02f), 0};
        const scenes::Disc disc = scenes::Heap::disc(position, random.uniform(0.4f, 0.6f));
        return carom::CircleBody<>{
            .position = position, .radius = disc.radius, .mass = disc.mass, .restitution = 0, .friction = friction};
    });
}

/// The first 10 s of three worlds: the unrelated balls, the marbles, and both. The times are means over four seeds,
/// since the marbles need not fall the same way in company as alone.
void beside_marbles(benchmark::State& state, const Timer& timer, std::uint64_t first_seed,
                    void (*add_unrelated)(World&, scenes::Random)) {
    constexpr unsigned seeds = 4;
    constexpr std::array names{"unrelated_us", "marbles_us", "both_us"};
    for (std::uint64_t seed = first_seed; seed < first_seed + seeds; ++seed) {
        const scenes::Random random(seed);
        World unrelated({.gravity = {0, -scenes::marbles.gravity}, .sleep = false});
        World marbles = unrelated;
        add_marbles(marbles, random);
        World both = marbles;
        add_unrelated(unrelated, random);
        add_unrelated(both, random);
        const auto frame = [](World& world) { return [&world] { world.step(scenes::dt); }; };
        const std::vector<double> means = timer.time_in_turns(10, {frame(unrelated), frame(marbles), frame(both)});
        for (std::size_t world = 0; world < names.size(); ++world)
            state.counters[names[world]].value += means[world] / seeds;
    }
}

/// 1,000 default circles, which the game sends toward one point at speed 5 on every frame.
class SteeredCircles {
public:
    explicit SteeredCircles(float restitution) {
        constexpr int columns = 32;
        constexpr float pitch = 1.4f;
        const float edge = -scenes::row_length(pitch, columns) / 2;
        for (int index = 0; index < 1000; ++index) {
            const Vec cell{scenes::cell_centre(edge, pitch, index % columns),
                           scenes::cell_centre(edge, pitch, index / columns)};
            circles_.push_back(world_.add_circle({.position = cell, .restitution = restitution}));
        }
    }

    void operator()() {
        for (const carom::BodyId id : circles_) world_.set_velocity(id, normalized(world_.position(id)) * -5);
        world_.step(scenes::dt);
    }

private:
    World world_;
    std::vector<carom::BodyId> circles_;
};

void steered(benchmark::State& state, const Timer& timer) {
    const std::vector<double> means = timer.time_in_turns(5, {SteeredCircles(0), SteeredCircles(1)});
    state.counters["dead_us"] = means[0];
    state.counters["bouncy_us"] = means[1];
}

/// Each world gives two counters: its time, and the mean of `StepStats::substeps`.
void small_worlds(benchmark::State& state, const Timer& timer, const scenes::Options& options) {
    const auto measure = [&](const std::string& name, auto& scene, int frames) {
        double substeps = 0;
        state.counters[name + "_us"] = timer.time(frames, [&] {
            if constexpr (requires { scene.frame(); }) {
                scene.frame();
            } else {
                scene.stage.step();
            }
            substeps += scene.stage.engine().stats.substeps;
        });
        state.counters[name + "_substeps"] = substeps / frames;
    };

    contacts::Jar<Engine> jar(options, {});
    measure("jar_landing", jar, jar.filling_frames);
    contacts::play(jar.stage, 10);
    measure("jar_resting", jar, frames_in(60));

    contacts::Bowl<Engine> bowl(options, {}, 512);
    measure("bowl", bowl, frames_in(10));

    contacts::Column<Engine> heavy(options, {}, 1);
    heavy.add(1'000);
    contacts::play(heavy.stage, 5);
    measure("heavy", heavy, frames_in(60));

    scenes::Gas<Engine> four_balls({.seed = options.seed, .size = 4.0 / 10'000});
    measure("flying", four_balls, frames_in(600));
}

template <class Body> void add_effort(const std::string& name, Body body) {
    const auto once = [=](benchmark::State& state) {
        while (state.KeepRunning()) body(state);
    };
    bench::add("effort/" + name, once)->Iterations(1)->Unit(benchmark::kMillisecond);
}

} // namespace

int main(int argc, char** argv) {
    bench::Flags flags = bench::start(argc, argv);
    const scenes::Options options = flags.scene_options();
    const Timer timer(flags.toggle("cpu_clock"));
    bench::add_contacts<Engine>(options, {});
    bench::add_joints<Engine>({});
    const auto add_beside_marbles = [&](const char* name, void (*add_unrelated)(World&, scenes::Random)) {
        add_effort(name, [=](benchmark::State& state) { beside_marbles(state, timer, options.seed, add_unrelated); });
    };
    add_beside_marbles("shallow_pile", add_shallow_pile);
    add_beside_marbles("small_gas", add_small_gas);
    add_beside_marbles("large_gas", add_large_gas);
    add_effort("steered", [=](benchmark::State& state) { steered(state, timer); });
    add_effort("small_worlds", [=](benchmark::State& state) { small_worlds(state, timer, options); });
    return bench::finish(flags, bench::carom_name());
}
