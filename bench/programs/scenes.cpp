// The scenes on carom. It is built several times, with different flags and with CAROM_BENCH_REAL float or double.
#include "carom_name.hpp"
#include "scenes/carom_engine.hpp"
#include "support/scene_benchmarks.hpp"

#ifndef CAROM_BENCH_REAL
#define CAROM_BENCH_REAL float
#endif

int main(int argc, char** argv) {
    bench::Flags flags = bench::start(argc, argv);
    bench::add_scenes<scenes::Carom<CAROM_BENCH_REAL>>(bench::SceneFlags(flags), {.listen = flags.toggle("listen")});
    return bench::finish(flags, bench::carom_name());
}
