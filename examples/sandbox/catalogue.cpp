#include "sandbox/catalogue.hpp"

#include <array>

namespace sandbox {

std::span<const Scene> scenes() {
    static constexpr std::array all{
        Scene{"pit", "A heavy ball lands in a pit of light ones. The pile stays firm, and falls asleep.", ball_pit},
        Scene{.name = "hourglass",
              .caption = "Sand runs through one closed chain, which turns over and loses no grain.",
              .build = hourglass,
              .drop_radius = 0.05f},
        Scene{.name = "galton",
              .caption = "A Galton board: pegs of mass 0 sort the beads into a bell curve.",
              .build = galton_board,
              .drop_radius = 0.07f},
        Scene{"marbles", "Marbles ride true arcs. A filter lets the loop cross itself.", marble_run},
        Scene{"seesaw", "A weight lands on a hinged plank, and throws what lies on the other end.", seesaw},
        Scene{"rings", "Three turning rings, each with a gap. A ball that escapes comes back as two.", turning_rings},
        Scene{"cradle", "Newton's cradle, on default bodies. Pull back two balls and let go.", newtons_cradle},
        Scene{"wrecking", "The weight is 500 times as heavy as a link, and the chain does not stretch.",
              wrecking_chain},
        Scene{"bridge", "A deck of rods takes a growing load, until a weight is too much and its joints break.",
              bridge},
        Scene{"cloth", "A net of stiff springs in the wind. Pull hard to tear it.", cloth},
        Scene{"blobs", "Each blob is a skin of rods round a hub on springs.", soft_blobs},
        Scene{.name = "cart",
              .caption = "Left and Right drive the wheels by torque. The cab rides on springs.",
              .build = cart,
              .steering = Steering::drive},
        Scene{.name = "platformer",
              .caption = "Left and Right run, Up or Space jumps, and Down drops through a ledge.",
              .build = platformer,
              .steering = Steering::run_and_jump},
        Scene{"pool", "A break, seen from above. Drag a ball and let go to throw it.", pool_break, {}},
        Scene{"orbits",
              "A force on each ball keeps it in orbit round the sun, until a comet ploughs through.",
              orbits,
              {}},
        Scene{"bullets", "Bullets at 90 m/s, inside walls that have no thickness. None gets out.", bullets, {}},
    };
    return all;
}

std::optional<std::size_t> find_scene(std::string_view name) {
    for (std::size_t i = 0; i < scenes().size(); ++i)
        if (scenes()[i].name == name) return i;
    return std::nullopt;
}

} // namespace sandbox
