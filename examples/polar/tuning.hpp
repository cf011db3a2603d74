// How Polar feels. Lengths are in arena units (the usual arena is 32 by 18), times in seconds, and the hero's mass
// is 1.
#pragma once

namespace polar::tuning {

inline constexpr float hero_radius = 0.5f;
inline constexpr float pull_reach = 9;    // a click farther from the hero than this does nothing
inline constexpr float pull_impulse = 6;  // of a click right beside the hero; it fades linearly to 0 at the reach
inline constexpr float grace_time = 1.2f; // after losing health, in which nothing hurts

inline constexpr float star_radius = 0.45f;
inline constexpr float combo_time = 1.2f; // from one star to the next

inline constexpr float wall_radius = 0.18f;
inline constexpr float laser_radius = 0.05f;
inline constexpr float mob_density = 3; // mass over radius squared
inline constexpr float turret_radius = 0.6f;
inline constexpr float shot_radius = 0.16f;
inline constexpr float shot_mass = 0.1f;

namespace endless {

inline constexpr int health = 3;
inline constexpr int stars_in_play = 4;
inline constexpr int stars_per_hazard = 3;
inline constexpr int stars_per_heal = 10;
inline constexpr int first_hazards = 2;
inline constexpr int most_hazards = 16;
inline constexpr float safe_distance = 4; // from the hero to the edge of anything new
inline constexpr float elbow_room = 1.2f; // from anything else to it
inline constexpr float smallest_mob = 0.5f, largest_mob = 1.1f;
inline constexpr float slowest_mob = 1.5f, fastest_mob = 3.5f;
inline constexpr float laser_arm = 2.5f;
inline constexpr float laser_turn = 45; // degrees a second
inline constexpr float turret_period = 2.5f;
inline constexpr float shot_speed = 5;

} // namespace endless
} // namespace polar::tuning
