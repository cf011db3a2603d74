// For a game that keeps its own bodies and its own loop: contact, collide and time_of_impact need no World.
#include <carom/carom.hpp>

#include <cmath>
#include <cstdio>

namespace {

bool report(const char* what, float value, float expected) {
    std::printf("%-44s %8.4f  (expected %.4f)\n", what, value, expected);
    return std::fabs(value - expected) < 1e-3f;
}

// contact only looks: here, at a coin that the player has walked into.
bool pick_up_a_coin() {
    const carom::CircleBody<> player{.position = {0, 0}, .radius = 0.5f};
    const carom::CircleBody<> coin{.position = {0.6f, 0}, .radius = 0.25f};
    const auto touch = carom::contact(player, coin);
    return touch && report("depth of the coin in the player", touch->depth, 0.15f);
}

// collide mends an overlap after the game has moved its bodies. The lighter one gives way more, and both bounce.
bool shove_a_crate() {
    carom::CircleBody<> player{.position = {0, 0}, .velocity = {1, 0}, .mass = 3, .restitution = 0.5f};
    carom::CircleBody<> crate{.position = {0.8f, 0}, .mass = 1, .restitution = 0.5f};
    return carom::collide(player, crate) && report("the player is pushed back to", player.position.x, -0.05f) &&
           report("the crate is pushed on to", crate.position.x, 0.95f) &&
           report("the crate leaves at", crate.velocity.x, 1.125f);
}

// time_of_impact looks ahead, and so sees the wall that this bullet would jump in one frame.
bool stop_a_bullet() {
    const carom::CircleBody<> bullet{.radius = 0.05f, .velocity = {300, 0}};
    const carom::LineBody<> wall{.a = {2, -1}, .b = {2, 1}};
    const auto impact = carom::time_of_impact(bullet, wall, 1.0f / 60);
    return impact && report("milliseconds until the bullet meets the wall", 1000 * impact->time, 6.5f);
}

} // namespace

int main() { return pick_up_a_coin() && shove_a_crate() && stop_a_bullet() ? 0 : 1; }
