#include "engine.hpp"
#include "support/scene_benchmarks.hpp"

int main(int argc, char** argv) {
    bench::Flags flags = bench::start(argc, argv);
    bench::add_scenes<peers::Box2D2>(bench::SceneFlags(flags), {});
    return bench::finish(flags, "Box2D " BOX2D_PACKAGE_VERSION);
}
