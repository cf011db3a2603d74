// The library, with both worlds compiled once, in instantiate.cpp.
#pragma once

#include <carom/carom.hpp>

extern template class carom::World<float>;
extern template class carom::World<double>;
