#include "engine.hpp"
#include "support/scene_benchmarks.hpp"

int main(int argc, char** argv) {
    bench::Flags flags = bench::start(argc, argv);
    bench::add_scenes<peers::Box2D2>(bench::SceneFlags(flags), {});
    return bench::finish(flags, "Box2D " + bench::dotted(b2_version.major, b2_version.minor, b2_version.revision));
}
