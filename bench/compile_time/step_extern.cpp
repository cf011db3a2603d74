// What a file pays to call a step that is compiled elsewhere.
#include <carom/carom.hpp>

extern template class carom::World<float>;

void advance(carom::World<>& world) { world.step(1.0f / 60); }
