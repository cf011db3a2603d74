// The scenes on carom with OpenMP's threads. Two counters give the share of a step that stays serial: `step_ms` leaves
// out the game's own work, and `serial_ms` is the part of it that is spent outside the executor.
#include "carom_name.hpp"
#include "scenes/carom_engine.hpp"
#include "support/scene_benchmarks.hpp"

#include <carom/executors/openmp.hpp>

#include <omp.h>

namespace {

struct StepTimes {
    double step_ms = 0;
    double parallel_ms = 0;
    double parallel_calls = 0;
};

class TimedCarom : public scenes::Carom<float> {
public:
    struct Options {
        carom::Executor executor;
        StepTimes* times;
    };

    TimedCarom(const scenes::WorldSetup& setup, const Options& options)
        : Carom(setup, {.executor = options.executor}), times_(options.times) {}

    template <class OnEnter> void step(OnEnter on_enter) {
        bench::Stopwatch watch;
        Carom::step(on_enter);
        times_->step_ms += watch.lap();
    }

private:
    StepTimes* times_;
};

class StepTimesProbe {
public:
    explicit StepTimesProbe(const TimedCarom::Options& options) : times_(options.times) { *times_ = {}; }

    void report(benchmark::State& state) const {
        constexpr auto a_frame = benchmark::Counter::kAvgIterations;
        state.counters["step_ms"] = {times_->step_ms, a_frame};
        state.counters["serial_ms"] = {times_->step_ms - times_->parallel_ms, a_frame};
        state.counters["parallel_calls"] = {times_->parallel_calls, a_frame};
    }

private:
    StepTimes* times_;
};

} // namespace

int main(int argc, char** argv) {
    bench::Flags flags = bench::start(argc, argv);
    const int threads = flags.integer("threads", 2, 1, 256);
    omp_set_num_threads(threads);

    StepTimes times;
    const carom::Executor openmp = carom::openmp_executor();
    const auto timed_for = [&](std::size_t count, carom::Task task) {
        bench::Stopwatch watch;
        openmp(count, task);
        if (count < 2) return;
        times.parallel_ms += watch.lap();
        ++times.parallel_calls;
    };
    const carom::Executor executor = threads > 1 ? carom::Executor(timed_for) : carom::Executor{};
    bench::add_scenes<TimedCarom, StepTimesProbe>(bench::SceneFlags(flags), {executor, &times});
    return bench::finish(flags, bench::carom_name() + ", OpenMP");
}
