#include "engine.hpp"
#include "support/scene_benchmarks.hpp"

int main(int argc, char** argv) {
    bench::Flags flags = bench::start(argc, argv);
    bench::add_scenes<peers::Chipmunk>(bench::SceneFlags(flags), {.spatial_hash = flags.toggle("spatial_hash")});
    return bench::finish(flags, std::string("Chipmunk ") + cpVersionString);
}
