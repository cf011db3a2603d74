#include "world.hpp"

template class carom::World<float>;
