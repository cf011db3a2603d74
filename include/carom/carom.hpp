// carom: exact and fast 2D physics for circles and lines.
//
// save.hpp, svg.hpp and executors/ are opt-in, as they need heavier includes.
#pragma once

#include <carom/collision.hpp>
#include <carom/version.hpp>
#include <carom/world.hpp>

// World's members are defined out of line, so that `extern template class carom::World<float>;` compiles none of them.
// A game that links carom::compiled need not even read them.
#if !defined(CAROM_OPAQUE_WORLD)
CAROM_BEGIN_INCLUDES
#include <carom/detail/world/bodies.hpp>
#include <carom/detail/world/fields.hpp>
#include <carom/detail/world/joints.hpp>
#include <carom/detail/world/pushing.hpp>
#include <carom/detail/world/queries.hpp>
#include <carom/detail/world/stepping.hpp>
CAROM_END_INCLUDES
#endif
