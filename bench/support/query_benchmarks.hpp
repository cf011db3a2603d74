// Each kind of query on the plinko world, for any engine. The counter `found` is the bodies that a query returns, on
// average, and shows that the engines were asked the same thing.
#pragma once

#include "program.hpp"
#include "scenes/plinko.hpp"

#include <array>
#include <memory>
#include <optional>

namespace bench {

/// `Queries` wraps an engine; each of its functions returns how many bodies it found.
template <scenes::Engine E, class Queries> void add_queries(const scenes::Options& options) {
    using scenes::Vec;
    // Built by the first benchmark that runs, and shared with the rest.
    const auto shared = std::make_shared<std::optional<scenes::Plinko<E>>>();

    const auto add_query = [&](const std::string& name, auto query) {
        add("query/" + name, [=](benchmark::State& state) {
            if (!*shared) scenes::run(shared->emplace(options), 10);
            const scenes::Plinko<E>& plinko = **shared;

            // So many places that the branch predictor cannot learn them.
            std::vector<std::array<Vec, 2>> rays(1 << 16);
            scenes::Random random(options.seed);
            for (auto& [from, to] : rays) {
                from = random.point(plinko.box.lower, plinko.box.upper);
                to = from + random.direction() * 20;
            }

            Queries queries(plinko.stage.engine());
            double found = 0;
            while (state.KeepRunningBatch(static_cast<benchmark::IterationCount>(rays.size()))) {
                for (const auto& [from, to] : rays) found += query(queries, from, to);
            }
            state.counters["found"] = {found, benchmark::Counter::kAvgIterations};
        });
    };
    constexpr Vec half{2, 2};
    add_query("raycast", [](Queries& ask, Vec from, Vec to) { return ask.raycast(from, to); });
    add_query("raycast_all", [](Queries& ask, Vec from, Vec to) { return ask.raycast_all(from, to); });
    add_query("cast_circle", [](Queries& ask, Vec from, Vec to) { return ask.cast_circle(from, to, 0.3f); });
    add_query("overlap_circle", [](Queries& ask, Vec at, Vec) { return ask.overlap_circle(at, 2); });
    add_query("overlap_box", [=](Queries& ask, Vec at, Vec) { return ask.overlap_box(at - half, at + half); });
    add_query("nearest", [](Queries& ask, Vec at, Vec) { return ask.nearest(at, 2); });
}

} // namespace bench
