// The start and the end of a benchmark program's main.
#pragma once

#include "flags.hpp"

#include <benchmark/benchmark.h>

#include <cmath>
#include <string>
#include <utility>

namespace bench {

/// Gives Google Benchmark its own flags, and returns the rest.
inline Flags start(int argc, char** argv) {
    benchmark::Initialize(&argc, argv);
    return {argc - 1, argv + 1};
}

/// Runs the registered benchmarks. `engine` names what they measure, with its version, in their output.
inline int finish(const Flags& flags, const std::string& engine) {
    flags.refuse_unknown();
    benchmark::AddCustomContext("engine", engine);
    const std::size_t count = benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
    return count > 0 ? 0 : 1;
}

/// Registers `body(benchmark::State&)`, timed by the wall clock.
template <class Body> auto* add(const std::string& name, Body body) {
    return benchmark::RegisterBenchmark(name.c_str(), std::move(body))->UseRealTime();
}

/// Gives each figure a counter, and each of its limits another. The label names the figures that fail.
inline void report_quality(benchmark::State& state, const scenes::Quality& quality) {
    for (const scenes::Figure& figure : quality.figures) {
        const std::string name(figure.name);
        state.counters[name] = figure.value;
        if (std::isfinite(figure.limit)) state.counters[name + "_limit"] = figure.limit;
        if (std::isfinite(figure.least)) state.counters[name + "_least"] = figure.least;
    }
    state.SetLabel(quality.failures().empty() ? "holds" : "fails " + quality.failures());
}

/// Registers a benchmark that calls `play()` once, for the figures that it returns.
template <class Play> void add_figures(const std::string& name, Play play) {
    const auto body = [=](benchmark::State& state) {
        scenes::Quality quality;
        while (state.KeepRunning()) quality = play();
        report_quality(state, quality);
    };
    add(name, body)->Iterations(1)->Unit(benchmark::kMillisecond);
}

inline std::string dotted(int major, int minor, int patch) {
    return std::to_string(major) + "." + std::to_string(minor) + "." + std::to_string(patch);
}

} // namespace bench
