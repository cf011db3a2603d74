#pragma once

#include <carom/carom.hpp>

extern template class carom::World<float>;
