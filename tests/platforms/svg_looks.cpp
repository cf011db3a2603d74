// Prints a picture with a body of each look, for scripts/platforms to render with a viewer that ignores style sheets.
#include <carom/carom.hpp>
#include <carom/svg.hpp>

#include <cstdio>

int main() {
    carom::World world;
    world.add_line({.a = {-1, -1}, .b = {9, -1}, .radius = 0.5f});
    world.add_line({.a = {0, 2}, .b = {3, 2}, .one_way = true});
    world.add_circle({});
    world.add_circle({.position = {2, 0.5f}, .velocity = {1, 0}, .mass = 0});
    world.add_circle({.position = {5, 0}, .radius = 1, .mass = 0, .sensor = true});
    world.add_circle({.position = {8, 1}, .active = false});
    return std::fputs(carom::to_svg(world).c_str(), stdout) < 0 ? 1 : 0;
}
