// What every fragment of code in the manual may take for granted.
#pragma once

#include "support/compiled_saves.hpp"

#include <carom/svg.hpp>

#include <cstdio>
#include <vector>

extern carom::World<> world;
extern carom::BodyId ball;
extern float dt;
