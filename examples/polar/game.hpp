// The rules of one attempt at one level. Nothing here draws or reads a device.
#pragma once

#include "polar/level.hpp"

#include <carom/carom.hpp>

#include <optional>
#include <span>
#include <vector>

namespace polar {

/// The tag of every body in the world.
enum class Kind { boundary, wall, hero, star, mob, laser, turret, shot };

/// The collision category of one kind, or the mask of several.
template <std::same_as<Kind>... Kinds> constexpr std::uint32_t bits(Kinds... kinds) {
    return ((1u << static_cast<unsigned>(kinds)) | ...);
}

enum class Outcome { open, won, lost };

/// Something that happened in the last update, for whoever draws the game.
struct Event {
    enum class Type { pull, bounce, star, hurt, shot_spent } type;
    Vec at;
};

/// What a run of quick pickups is called. Empty for a single star.
[[nodiscard]] std::string combo_text(int stars_in_a_row);

inline constexpr float radians_per_degree = window::pi / 180;

class Game {
public:
    struct Gun {
        Turret turret;
        float reload; // seconds to the next volley
    };

    explicit Game(Level level);

    /// Plays one tick, after a click at a point of the arena if there was one. It does nothing once the game is
    /// decided.
    void update(std::optional<Vec> click = {});

    void add_star(Vec position);
    void add(const Mob& mob);
    void add(const Laser& laser);
    void add(const Turret& turret);
    void heal() { health_ = std::min(health_ + 1, level_.health); }

    [[nodiscard]] const Level& level() const { return level_; }
    [[nodiscard]] const carom::World<>& world() const { return world_; }
    [[nodiscard]] carom::BodyId hero() const { return hero_; }
    [[nodiscard]] std::span<const Gun> guns() const { return guns_; }
    [[nodiscard]] std::span<const Event> events() const { return events_; }
    [[nodiscard]] Outcome outcome() const { return outcome_; }
    [[nodiscard]] int stars() const { return stars_; }
    [[nodiscard]] int health() const { return health_; }
    [[nodiscard]] int combo() const { return combo_; }
    [[nodiscard]] bool in_grace() const { return grace_left_ > 0; }
    [[nodiscard]] float seconds() const { return static_cast<float>(ticks_) * window::tick; }

private:
    void pull(Vec point);
    void fire_guns();
    void on_enter(const carom::SensorEnter<>& enter);
    void on_hit(const carom::Hit<>& hit);
    void collect(carom::BodyId star);
    void hurt(Vec at);

    Level level_;
    carom::World<> world_;
    carom::BodyId hero_;
    std::vector<carom::BodyId> lasers_;
    std::vector<Gun> guns_;
    std::vector<Event> events_;
    Outcome outcome_ = Outcome::open;
    int stars_ = 0;
    int health_;
    int combo_ = 0;
    int ticks_ = 0;
    float combo_left_ = 0; // seconds
    float grace_left_ = 0;
};

} // namespace polar
