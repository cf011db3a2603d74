// Every case of joints as a benchmark of any engine. Only the counters matter: the figures and their limits.
#pragma once

#include "joints/chains.hpp"
#include "joints/swings.hpp"
#include "program.hpp"

namespace bench {

template <scenes::JointEngine E> void add_joints(const typename E::Options& engine_options) {
    const auto add_case = [&](const std::string& name, scenes::Quality (*play)(const typename E::Options&)) {
        add_figures("joint/" + name, [=] { return play(engine_options); });
    };
    add_case("pendulum", joints::pendulum<E>);
    add_case("short_pendulum", joints::short_pendulum<E>);
    add_case("whirl", joints::whirl<E>);
    add_case("double_pendulum", joints::double_pendulum<E>);
    add_case("cradle", joints::cradle<E>);
    add_case("oblique_shot", joints::oblique_shot<E>);
    add_case("dumbbell", joints::dumbbell<E>);
    add_case("snap", joints::snap<E>);
    add_case("spring_1", joints::spring<E, 1>);
    add_case("spring_5", joints::spring<E, 5>);
    add_case("hanging_100", joints::hanging_chain<E, 100>);
    add_case("hanging_1000", joints::hanging_chain<E, 1000>);
    add_case("swinging_1", joints::swinging_chain<E, 1>);
    add_case("swinging_100", joints::swinging_chain<E, 100>);
    add_case("swinging_1000", joints::swinging_chain<E, 1000>);
    add_case("swinging_100000", joints::swinging_chain<E, 100'000>);
    add_case("bridge", joints::bridge<E>);
    add_case("heap", joints::heap<E>);
    add_case("blob", joints::blob<E>);
    add_case("chain_cost", joints::chain_cost<E>);
}

} // namespace bench
