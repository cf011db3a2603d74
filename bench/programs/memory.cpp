// The benchmarks that count memory, under a 2 GB cap: the bytes of the pile and of a small world, and each hostile
// scene at a tenth of its full size and at the whole.
#include "carom_name.hpp"
#include "scenes/carom_engine.hpp"
#include "scenes/pile.hpp"
#include "scenes/small.hpp"
#include "stress/hostile_scenes.hpp"
#include "support/heap_meter.hpp"

#include <new>

namespace {

/// What the world holds at the end of the scene, scratch space and spare capacity included.
template <class Scene> void count_bytes(benchmark::State& state, Scene scene) {
    while (state.KeepRunning()) scenes::run(scene);
    const std::size_t with_world = bench::heap_meter().live;
    scene.stage.restart();
    const auto bytes = static_cast<double>(with_world - bench::heap_meter().live + sizeof(carom::World<>));
    state.counters["bytes"] = bytes;
    state.counters["bytes_a_body"] = bytes / static_cast<double>(scene.stage.disc_count());
}

void add_four_balls(const char* name, const scenes::Options& options, scenes::SmallMotion motion) {
    bench::add(name, [=](benchmark::State& state) {
        count_bytes(state, scenes::Small<scenes::Carom<>>(options, {}, motion, 2));
    })->Iterations(1);
}

void play_hostile(benchmark::State& state, const hostile::Scene<float>& scene, int bodies) {
    bench::HeapMeter& heap = bench::heap_meter();
    const std::size_t before = heap.peak = heap.live;
    try {
        while (state.KeepRunning()) {
            hostile::Run<float> run;
            scene.play(run, static_cast<std::size_t>(bodies));
            state.PauseTiming();
            state.counters["lost"] = static_cast<double>(run.not_finite() + run.escaped());
            state.ResumeTiming();
        }
    } catch (const std::bad_alloc&) {
        state.SkipWithError("over the 2 GB cap");
    }
    state.counters["bodies"] = bodies;
    state.counters["peak_bytes"] = static_cast<double>(heap.peak - before);
}

} // namespace

int main(int argc, char** argv) {
    bench::Flags flags = bench::start(argc, argv);
    const scenes::Options options = flags.scene_options();
    bench::add("memory/pile", [=](benchmark::State& state) {
        count_bytes(state, scenes::Pile<scenes::Carom<>>(options));
    })->Iterations(1);
    add_four_balls("memory/flying_4", options, scenes::SmallMotion::flying);
    add_four_balls("memory/resting_4", options, scenes::SmallMotion::resting);
    for (const hostile::Scene<float>& scene : hostile::scenes<float>) {
        const int small = options.scaled(static_cast<int>(scene.full_size / 10), 10);
        for (const int times : {1, 10}) {
            const std::string name = std::string("hostile/") + scene.name + "_" + std::to_string(times) + "x";
            bench::add(name, [=](benchmark::State& state) { play_hostile(state, scene, times * small); });
        }
    }
    return bench::finish(flags, bench::carom_name());
}
