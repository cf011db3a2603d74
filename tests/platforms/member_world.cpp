// A World that is made in a member's initialiser must link with no other file. g++ 12 can lose the default error
// handler here, and any other use of carom in the program would hide that.
#include <carom/carom.hpp>

struct Game {
    carom::World<> world{{.gravity = {0, -10}}};
};

int main() {
    Game game;
    return game.world.settings().gravity.y < 0 ? 0 : 1;
}
