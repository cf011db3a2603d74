// Compiled twice into one program: as the game with carom::compiled, and as its plug-in with the headers alone.
#include <carom/carom.hpp>

#include <cstdio>

struct Level {
    carom::World<> world{{.gravity = {0, -10}}};
};

void step_in_plug_in(Level& level);
void step_in_plug_in(carom::World<>& world);

#if !defined(CAROM_COMPILED)
void step_in_plug_in(carom::World<>& world) { world.step(1.0f / 60); }
void step_in_plug_in(Level& level) { step_in_plug_in(level.world); }
#else
int main() {
    Level shared;
    shared.world.add_chain({{-3, 9}, {-3, 0}, {3, 0}, {3, 9}}, false);
    carom::BodyId last{};
    for (int ball = 0; ball < 40; ++ball) {
        const int row = ball / 5;
        const carom::Vec2<> position{static_cast<float>(ball % 5 - 2), static_cast<float>(row + 1)};
        const carom::BodyId id = shared.world.add_circle({.position = position, .radius = 0.45f, .restitution = 0.3f});
        if (ball % 2 == 1) shared.world.add_joint({.a = id, .b = last});
        last = id;
    }
    carom::World<> alone = shared.world;

    // No linker can see that the two files mean different types by a Level, so the two must be laid out alike.
    for (int frame = 0; frame < 60; ++frame) {
#if defined(PASS_A_WORLD)
        step_in_plug_in(shared.world); // this must fail to link
#else
        step_in_plug_in(shared);
#endif
        shared.world.step(1.0f / 60);
        alone.step(1.0f / 60);
        alone.step(1.0f / 60);
    }
    std::printf("%s\n", carom::simd_backend);
    return shared.world.hash() == alone.hash() ? 0 : 1;
}
#endif
