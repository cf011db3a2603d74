#pragma once

#include "support/compiled_worlds.hpp"

#include <cstdint>

// Plays a scene that uses every feature of the library, and hashes every answer that it gets on the way: states,
// events, queries and saves. 0 if the library reported an error.
template <class T> std::uint64_t hash_of_every_feature();
