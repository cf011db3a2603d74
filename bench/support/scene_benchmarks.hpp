// Every scene as a benchmark of any engine. An iteration is a frame, and the quality figures are counters.
#pragma once

#include "program.hpp"
#include "scenes/catalog.hpp"
#include "timing.hpp"

#include <vector>

namespace bench {

struct SceneFlags {
    scenes::Options options;
    double length;    ///< The share of a scene's frames to run. Its limits apply only to the whole.
    int far_statics;  ///< Static discs to add, far from anything that moves.
    bool move_static; ///< Teleports one of them, a different one each frame.

    explicit SceneFlags(Flags& flags)
        : options(flags.scene_options()), length(flags.number("length", 1, 0.001, 1)),
          far_statics(flags.integer("far_statics", 0, 0, 10'000'000)), move_static(flags.toggle("move_static")) {
        if (move_static && far_statics == 0) refuse("--move_static needs --far_statics");
    }
};

template <scenes::Engine E> class FarStatics {
public:
    FarStatics(E& engine, int count) {
        for (int index = 0; index < count; ++index) {
            const int row = index / columns;
            const scenes::Vec offset{static_cast<float>(index % columns), static_cast<float>(row)};
            ids_.push_back(engine.add_disc({.position = corner + offset * 2, .mass = 0}));
        }
    }

    void move_one(E& engine) {
        const typename E::Id id = ids_[random_.index(ids_.size())];
        engine.set_position(id, engine.position(id) + random_.direction() * 10);
    }

private:
    static constexpr int columns = 316;
    static constexpr scenes::Vec corner{10'000, 10'000};

    std::vector<typename E::Id> ids_;
    scenes::Random random_{1};
};

/// A hook for counters that only one engine has: built as the timed frames start, and called when they end.
struct NoProbe {
    template <class EngineOptions> explicit NoProbe(const EngineOptions& /*options*/) {}
    void report(benchmark::State& /*state*/) const {}
};

template <class Probe, class Scene, class EngineOptions>
void time_scene(benchmark::State& state, Scene& scene, const SceneFlags& flags, const EngineOptions& engine_options) {
    if (flags.far_statics > 0 && requires { Scene::steps_per_shot; }) {
        state.SkipWithError("this scene makes a new world for each frame, which would drop the far statics");
        return;
    }
    FarStatics statics(scene.stage.engine(), flags.far_statics);
    const auto frame = [&] {
        if (flags.move_static) statics.move_one(scene.stage.engine());
        scene.frame();
    };
    const auto watch = [&] {
        if constexpr (scenes::Watched<Scene>) {
            state.PauseTiming();
            scene.watch();
            state.ResumeTiming();
        }
    };

    const scenes::Options share{.size = flags.length};
    scene.frames = {share.scaled(scene.frames.warm, 0), share.scaled(scene.frames.timed)};
    for (int warm = 0; warm < scene.frames.warm; ++warm) frame();
    const Probe probe(engine_options);
    FrameTimes times;
    while (state.KeepRunningBatch(scene.frames.timed)) times = time_frames(scene.frames, frame, watch);
    probe.report(state);

    state.counters["bodies"] = static_cast<double>(scene.stage.disc_count());
    state.counters["worst_ms"] = times.worst;
    state.counters["p99_over_median"] = times.p99_over_median;
    if (flags.length >= 1) report_quality(state, scene.quality());
}

template <scenes::Engine E, class Probe = NoProbe>
void add_scenes(const SceneFlags& flags, const typename E::Options& engine_options) {
    const auto add_scene = [&](const std::string& name) {
        const auto body = [=](benchmark::State& state) {
            scenes::with_scene<E>(name, flags.options, engine_options,
                                  [&](auto& scene) { time_scene<Probe>(state, scene, flags, engine_options); });
        };
        add("scene/" + name, body)->Iterations(1)->Unit(benchmark::kMillisecond);
    };
    for (const char* name : scenes::scene_names<E>()) add_scene(name);
}

} // namespace bench
