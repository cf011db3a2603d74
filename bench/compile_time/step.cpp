// What a file pays to compile the step.
#include <carom/carom.hpp>

void advance(carom::World<>& world) { world.step(1.0f / 60); }
