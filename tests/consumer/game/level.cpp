// A second file that includes everything, so that a definition that lacks `inline` fails to link.
#include <carom/carom.hpp>
#include <carom/save.hpp>
#include <carom/svg.hpp>

carom::BodyId build_level(carom::World<>& world) {
    world.add_line(carom::LineBody<>::vertical(4));
    return world.add_circle({.radius = 0.05f, .velocity = {300, 0}});
}
