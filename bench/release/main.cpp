// The scenes on carom. It is built twice: against today's headers, and against those of version 1.0.
#include "engine.hpp"
#include "programs/carom_name.hpp"
#include "support/scene_benchmarks.hpp"

int main(int argc, char** argv) {
    bench::Flags flags = bench::start(argc, argv);
    bench::add_scenes<bench::FirstInterface>(bench::SceneFlags(flags), {});
    return bench::finish(flags, bench::carom_name());
}
