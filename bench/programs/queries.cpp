#include "carom_name.hpp"
#include "scenes/carom_engine.hpp"
#include "support/query_benchmarks.hpp"

namespace {

class CaromQueries {
public:
    using Vec = scenes::Vec;

    explicit CaromQueries(const scenes::Carom<>& engine) : world_(engine.world) {}

    [[nodiscard]] int raycast(Vec from, Vec to) const { return kept(world_.raycast(from, to)); }
    [[nodiscard]] int nearest(Vec point, float max_distance) const { return kept(world_.nearest(point, max_distance)); }

    [[nodiscard]] int cast_circle(Vec from, Vec to, float radius) const {
        return kept(world_.cast_circle(from, to, radius));
    }

    [[nodiscard]] int raycast_all(Vec from, Vec to) const {
        int found = 0;
        world_.raycast_all(from, to, [&](const carom::CastHit<float>& hit) { found += kept(&hit); });
        return found;
    }

    [[nodiscard]] int overlap_circle(Vec centre, float radius) const {
        int found = 0;
        world_.overlap_circle(centre, radius, [&](carom::BodyId id) { found += kept(id); });
        return found;
    }

    [[nodiscard]] int overlap_box(Vec lower, Vec upper) const {
        int found = 0;
        world_.overlap_box(lower, upper, [&](carom::BodyId id) { found += kept(id); });
        return found;
    }

private:
    /// Counts a result, and stops the compiler from skipping the parts of it that nothing reads.
    template <class Result> static int kept(Result result) {
        benchmark::DoNotOptimize(result);
        return result ? 1 : 0;
    }

    const carom::World<float>& world_;
};

} // namespace

int main(int argc, char** argv) {
    bench::Flags flags = bench::start(argc, argv);
    bench::add_queries<scenes::Carom<>, CaromQueries>(flags.scene_options());
    return bench::finish(flags, bench::carom_name());
}
