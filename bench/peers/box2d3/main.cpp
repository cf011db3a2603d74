#include "engine.hpp"
#include "queries.hpp"
#include "support/contact_benchmarks.hpp"
#include "support/joint_benchmarks.hpp"
#include "support/query_benchmarks.hpp"
#include "support/scene_benchmarks.hpp"

int main(int argc, char** argv) {
    bench::Flags flags = bench::start(argc, argv);
    const bench::SceneFlags scene_flags(flags);
    const b2Version version = b2GetVersion();
    const int workers = flags.integer("threads", 1, 1, 32);
    if (workers > 1 && version.minor < 2) bench::refuse("--threads needs Box2D 3.2, which has its own scheduler");
    const peers::Box2D3::Options options{.workers = workers,
                                         .substeps = flags.integer("substeps", 0, 0, 1024),
                                         .least_substeps = flags.integer("least_substeps", 1, 1, 1024)};

    bench::add_scenes<peers::Box2D3>(scene_flags, options);
    bench::add_contacts<peers::Box2D3>(scene_flags.options, options);
    bench::add_joints<peers::Box2D3>(options);
    bench::add_queries<peers::Box2D3, peers::Box2D3Queries>(scene_flags.options);
    return bench::finish(flags, "Box2D " + bench::dotted(version.major, version.minor, version.revision));
}
