// Every case of lasting contact as a benchmark of any engine. Only the counters matter: the figures and their limits.
#pragma once

#include "contacts/drives.hpp"
#include "contacts/loads.hpp"
#include "contacts/slides.hpp"
#include "program.hpp"

namespace bench {

template <contacts::ContactEngine E>
void add_contacts(const scenes::Options& options, const typename E::Options& engine_options) {
    using Case = scenes::Quality (*)(const scenes::Options&, const typename E::Options&);
    const auto add_case = [&](const std::string& name, Case play) {
        add_figures("contact/" + name, [=] { return play(options, engine_options); });
    };
    add_case("pit", contacts::pit<E>);
    add_case("marbles", contacts::marbles<E>);
    add_case("columns", contacts::columns<E>);
    add_case("dead_drop", contacts::dead_drop<E>);
    add_case("jar", contacts::jar<E>);
    add_case("melon", contacts::melon<E>);
    add_case("heavy", contacts::heavy<E>);
    add_case("thin_cut", contacts::thin_cut<E>);
    add_case("bowl", contacts::bowl<E>);
    add_case("half_turn", contacts::half_turn<E>);
    add_case("narrow_gap", contacts::narrow_gap<E>);
    add_case("cursor", contacts::cursor<E>);
    add_case("tumbler", contacts::tumbler<E>);
    add_case("slow_motion", contacts::slow_motion<E>);
}

} // namespace bench
