// Collision throughput with no world: tests, responses and times of impact. The counter `share_hit` is the share of
// the pairs that gave an answer.
#include "carom_name.hpp"
#include "scenes/random.hpp"

#include <utility>
#include <vector>

namespace {

using Circle = carom::CircleBody<>;
using Line = carom::LineBody<>;

// So many that the branch predictor cannot learn which of them hit.
constexpr benchmark::IterationCount pair_count = 1 << 15;

Circle random_circle(scenes::Random& random, float spread) {
    return {.position = random.point({-spread, -spread}, {spread, spread}),
            .radius = random.uniform(0.4f, 0.6f),
            .velocity = random.direction() * 5,
            .mass = random.uniform(0.5f, 2),
            .restitution = 0.8f};
}

Line random_line(scenes::Random& random, float spread) {
    const scenes::Vec middle = random.point({-spread, -spread}, {spread, spread});
    const scenes::Vec half = random.direction();
    return {.a = middle - half, .b = middle + half};
}

/// Times `test(circle, other)` on copies of pairs whose centres are within `spread` of the origin.
template <class MakeOther, class Test>
void add_pairs(const std::string& name, MakeOther make, float spread, Test test) {
    bench::add("micro/" + name, [=](benchmark::State& state) {
        scenes::Random random(1);
        std::vector<std::pair<Circle, decltype(make(random, spread))>> pairs(pair_count);
        for (auto& pair : pairs) pair = {random_circle(random, spread), make(random, spread)};

        std::size_t hits = 0;
        while (state.KeepRunningBatch(pair_count)) {
            for (const auto& [circle, other] : pairs) {
                auto result = test(circle, other);
                benchmark::DoNotOptimize(result);
                hits += result ? 1U : 0U;
            }
        }
        state.SetItemsProcessed(state.iterations());
        state.counters["share_hit"] = {static_cast<double>(hits), benchmark::Counter::kAvgIterations};
    });
}

template <class MakeOther> void add_shape(const std::string& shapes, MakeOther make) {
    add_pairs(shapes + "_test", make, 1, [](const Circle& a, const auto& b) { return carom::contact(a, b); });
    // Close enough that every pair overlaps and gets a response.
    add_pairs(shapes + "_response", make, 0.14f, [](Circle a, auto b) {
        const bool overlapped = carom::collide(a, b);
        benchmark::DoNotOptimize(a);
        benchmark::DoNotOptimize(b);
        return overlapped;
    });
    add_pairs(shapes + "_time_of_impact", make, 3,
              [](const Circle& a, const auto& b) { return carom::time_of_impact(a, b, 1); });
}

} // namespace

int main(int argc, char** argv) {
    const bench::Flags flags = bench::start(argc, argv);
    add_shape("circle_circle", random_circle);
    add_shape("circle_line", random_line);
    return bench::finish(flags, bench::carom_name());
}
