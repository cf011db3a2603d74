#include "support/invariants.hpp"

#include <carom/detail/store/validate/invariants.hpp>

#include <string>

namespace test {

template <class T> void require_invariants(const carom::World<T>& world, const char* moment) {
    if (const char* const name = carom::detail::first_broken_invariant(carom::detail::WorldAccess::state(world)))
        throw BrokenInvariant(std::string("the invariant \"") + name + "\" is broken " + moment);
}

template void require_invariants(const carom::World<float>&, const char*);
template void require_invariants(const carom::World<double>&, const char*);

} // namespace test
