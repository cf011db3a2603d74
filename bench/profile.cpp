// Runs one scene on carom, and prints its time, its quality and where the time goes. It needs no build system:
//
//   g++ -std=c++20 -O2 -mavx2 -I include -I bench bench/profile.cpp -o profile
//   ./profile pile --size=1 --seed=1
//
// Reading the clock at each stage slows a small world, so the stages are timed in a second run; --stages=0 skips it.
#define CAROM_STAGE_HOOK(name) stage_clock.end_stage(name)

#include "support/flags.hpp"
#include "support/stage_clock.hpp"

namespace {
bench::StageClock stage_clock;
}

#include "scenes/carom_engine.hpp"
#include "scenes/catalog.hpp"

#include <cstdio>
#include <ctime>

namespace {

template <class Scene> bool print_summary(const char* name, Scene& scene) {
    scenes::run(scene, scene.frames.warm);
    double contacts = 0;
    double impacts = 0;
    const auto frame = [&] {
        scene.frame();
        contacts += scene.stage.engine().stats.contacts;
        impacts += scene.stage.engine().stats.impacts;
    };
    std::clock_t cpu_watching = 0;
    const auto watch = [&] {
        if constexpr (scenes::Watched<Scene>) {
            const std::clock_t start = std::clock();
            scene.watch();
            cpu_watching += std::clock() - start;
        }
    };
    const std::clock_t cpu_start = std::clock();
    const bench::FrameTimes times = bench::time_frames(scene.frames, frame, watch);
    const double cpu_ms = 1000 * static_cast<double>(std::clock() - cpu_start - cpu_watching) / CLOCKS_PER_SEC;

    const double frames = scene.frames.timed;
    std::printf("%s: %.4f ms a frame (CPU %.4f), p99/median %.2f, worst %.3f ms\n", name, times.mean, cpu_ms / frames,
                times.p99_over_median, times.worst);
    std::printf("%s, %.0f contacts and %.0f impacts a step, hash %016llx\n", carom::simd_backend, contacts / frames,
                impacts / frames, static_cast<unsigned long long>(scene.stage.engine().world.hash()));

    const scenes::Quality quality = scene.quality();
    for (const scenes::Figure& figure : quality.figures) {
        std::printf("%s %.3g", std::string(figure.name).c_str(), figure.value);
        if (!figure.holds()) std::printf(" (PAST %g)", figure.value < figure.least ? figure.least : figure.limit);
        std::printf(", ");
    }
    std::puts(quality.failures().empty() ? "holds" : "FAILS");
    return quality.failures().empty();
}

template <class Scene> void print_stages(Scene& scene) {
    scenes::run(scene, scene.frames.warm);
    stage_clock.start();
    for (int frame = 0; frame < scene.frames.timed; ++frame) scene.frame();
    stage_clock.end_stage("game");
    stage_clock.stop();

    double total = 0;
    for (const auto& stage : stage_clock.stages()) total += stage.milliseconds;
    const double frames = scene.frames.timed;
    for (const auto& stage : stage_clock.stages()) {
        std::printf("  %-20s %10.1f us %5.1f %% %8.2f times a frame\n", stage.name, 1000 * stage.milliseconds / frames,
                    100 * stage.milliseconds / total, stage.count / frames);
    }
}

[[noreturn]] void refuse_scene() {
    std::string names;
    for (const char* name : scenes::scene_names<scenes::Carom<>>()) names.append(" ").append(name);
    bench::refuse("the first argument is a scene:" + names);
}

} // namespace

int main(int argc, char** argv) {
    using Engine = scenes::Carom<float>;
    if (argc < 2) refuse_scene();
    const char* name = argv[1];
    bench::Flags flags(argc - 2, argv + 2);
    const scenes::Options options = flags.scene_options();
    const Engine::Options engine{.sleep = flags.toggle("sleep"), .listen = flags.toggle("listen")};
    const bool stages = flags.toggle("stages", true);
    flags.refuse_unknown();

    bool holds = false;
    const auto summarise = [&](auto& scene) { holds = print_summary(name, scene); };
    if (!scenes::with_scene<Engine>(name, options, engine, summarise)) refuse_scene();
    if (stages) scenes::with_scene<Engine>(name, options, engine, [](auto& scene) { print_stages(scene); });
    return holds ? 0 : 1;
}
