#include "polar/endless.hpp"

#include "polar/tuning.hpp"

#include <array>

namespace polar {

using namespace tuning::endless;

Level Endless::level() {
    Level level{.name = "ENDLESS",
                .hint = std::string("EVERY ").append(std::to_string(stars_per_heal)).append(" STARS RESTORE A HEART"),
                .health = health};
    level.hero = level.arena / 2;
    return level;
}

// Whatever finds no room is tried again on the next tick.
void Endless::restock(Game& game) {
    while (stars_placed_ < game.stars() + stars_in_play) {
        const std::optional<Vec> place = find_room(game, tuning::star_radius);
        if (!place) break;
        game.add_star(*place);
        ++stars_placed_;
    }
    const int hazards_due = std::min(first_hazards + game.stars() / stars_per_hazard, most_hazards);
    while (hazards_placed_ < hazards_due && place_hazard(game)) ++hazards_placed_;
    for (; heals_given_ < game.stars() / stars_per_heal; ++heals_given_) game.heal();
}

bool Endless::place_hazard(Game& game) {
    constexpr std::array order{Kind::mob, Kind::mob, Kind::laser, Kind::mob, Kind::turret};
    const Kind kind = order[static_cast<std::size_t>(hazards_placed_) % order.size()];
    const float radius = kind == Kind::mob     ? random_.between(smallest_mob, largest_mob)
                         : kind == Kind::laser ? laser_arm
                                               : tuning::turret_radius;
    const std::optional<Vec> place = find_room(game, radius);
    if (!place) return false;

    const Vec direction = random_.direction();
    if (kind == Kind::mob) {
        game.add(Mob{*place, radius, direction * random_.between(slowest_mob, fastest_mob)});
    } else if (kind == Kind::laser) {
        game.add(
            Laser{*place - direction * radius, *place + direction * radius, std::copysign(laser_turn, direction.x)});
    } else {
        const float aim = random_.between(0, 120);
        game.add(Turret{*place, {aim, aim + 120, aim + 240}, turret_period, shot_speed});
    }
    return true;
}

std::optional<Vec> Endless::find_room(const Game& game, float radius) {
    constexpr int tries = 20;
    const carom::World<>& world = game.world();
    const Vec arena = game.level().arena;
    for (int i = 0; i < tries; ++i) {
        const Vec place{random_.between(0, arena.x), random_.between(0, arena.y)};
        if (length(place - world.position(game.hero())) < radius + safe_distance) continue;
        if (!world.nearest(place, radius + elbow_room, {.sensors = true})) return place;
    }
    return std::nullopt;
}

} // namespace polar
