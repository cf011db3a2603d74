#include "support/compiled_worlds.hpp"

template class carom::World<float>;
template class carom::World<double>;
