// Prints the SIMD back end, and then one hash a scene. scripts/platforms compares them with golden.txt. Any
// arguments name the only scenes to play.
#include "every_feature.hpp"
#include "scenes/carom_engine.hpp"
#include "scenes/catalog.hpp"
#include "support/float_modes.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <span>

static_assert(carom::same_bits, "every build that is held to the golden hashes is inside the promise");

namespace {

// 1,000 discs in the larger scenes: enough for the solver to split them into blocks, and few enough for an emulator.
constexpr scenes::Options options{.seed = 1, .size = 0.1};
constexpr int most_frames = 80;

template <class T> std::uint64_t hash_of_scene(const char* name) {
    std::uint64_t hash = 0;
    scenes::with_scene<scenes::Carom<T>>(name, options, {}, [&](auto& scene) {
        scenes::run(scene, std::min(most_frames, scene.frames.timed));
        hash = scene.stage.engine().world.hash();
    });
    return hash;
}

// With traps on, and with flush-to-zero, as an audio library leaves it.
template <class T> std::uint64_t hash_of_every_feature_in_odd_mode() {
    const test::OddFloatMode mode(test::traps | test::flush_to_zero);
    return hash_of_every_feature<T>();
}

// A ball in a ring. It is given only whole numbers and a constant, which no rounding mode changes.
template <class T> std::uint64_t hash_of_bounces(std::uint32_t flipped) {
    constexpr T dt = T(1.0 / 60);
    const test::OddFloatMode mode(flipped);
    carom::World<T> world({.gravity = {0, -1000}});
    world.add_arc({.radius = 100});
    world.add_circle({.position = {13, 7}, .radius = 7, .restitution = 1});
    for (int frame = 0; frame < 100; ++frame) world.step(dt);
    return world.hash();
}

bool print(const char* precision, const char* name, std::uint64_t hash) {
    std::printf("%-6s %-13s %016llx\n", precision, name, static_cast<unsigned long long>(hash));
    return hash != 0;
}

template <class T> bool print_hashes(const char* precision, std::span<char*> chosen) {
    if (!chosen.empty()) {
        return std::all_of(chosen.begin(), chosen.end(),
                           [&](const char* name) { return print(precision, name, hash_of_scene<T>(name)); });
    }
    if (hash_of_bounces<T>(test::round_up) != hash_of_bounces<T>(0)) std::puts("the rounding mode changes the bits");
    bool played = print(precision, "every_feature", hash_of_every_feature_in_odd_mode<T>());
    for (const char* name : scenes::standard_scenes) played = print(precision, name, hash_of_scene<T>(name)) && played;
    return played;
}

} // namespace

int main(int argc, char** argv) {
    const std::span<char*> chosen(argv + 1, argv + argc);
    std::printf("%s\n", carom::simd_backend);
    std::printf("simulation version %d\n", static_cast<int>(carom::simulation_version));
#ifndef SKIP_float
    if (!print_hashes<float>("float", chosen)) return 1;
#endif
#ifndef SKIP_double
    if (!print_hashes<double>("double", chosen)) return 1;
#endif
    return 0;
}
