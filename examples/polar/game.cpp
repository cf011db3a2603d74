#include "polar/game.hpp"

#include "polar/tuning.hpp"

namespace polar {

std::string combo_text(int stars_in_a_row) {
    if (stars_in_a_row < 2) return {};
    if (stars_in_a_row == 2) return "DOUBLE!";
    if (stars_in_a_row == 3) return "TRIPLE!";
    return std::string("COMBO x").append(std::to_string(stars_in_a_row));
}

// carom's defaults are already Polar's: no gravity, no friction, and bounces that lose nothing.
Game::Game(Level level) : level_(std::move(level)), health_(level_.health) {
    using Line = carom::LineBody<>;
    const Line boundary{.category = bits(Kind::boundary), .tag = Kind::boundary};
    for (const Vec corner : {Vec{}, level_.arena}) {
        world_.add_line(Line::vertical(corner.x, boundary));
        world_.add_line(Line::horizontal(corner.y, boundary));
    }
    for (const auto& [a, b] : level_.walls)
        world_.add_line(
            {.a = a, .b = b, .radius = tuning::wall_radius, .category = bits(Kind::wall), .tag = Kind::wall});
    hero_ = world_.add_circle(
        {.position = level_.hero, .radius = tuning::hero_radius, .category = bits(Kind::hero), .tag = Kind::hero});
    for (const Vec star : level_.stars) add_star(star);
    for (const Mob& mob : level_.mobs) add(mob);
    for (const Laser& laser : level_.lasers) add(laser);
    for (const Turret& turret : level_.turrets) add(turret);
}

void Game::add_star(Vec position) {
    world_.add_circle({.position = position,
                       .radius = tuning::star_radius,
                       .mass = 0,
                       .sensor = true,
                       .category = bits(Kind::star),
                       .mask = bits(Kind::hero),
                       .tag = Kind::star});
}

void Game::add(const Mob& mob) {
    world_.add_circle({.position = mob.position,
                       .radius = mob.radius,
                       .velocity = mob.velocity,
                       .mass = tuning::mob_density * mob.radius * mob.radius,
                       .category = bits(Kind::mob),
                       .tag = Kind::mob});
}

void Game::add(const Laser& laser) {
    const Vec middle = (laser.a + laser.b) / 2;
    lasers_.push_back(world_.add_line({.a = laser.a - middle,
                                       .b = laser.b - middle,
                                       .radius = tuning::laser_radius,
                                       .position = middle,
                                       .angular_velocity = laser.turn * radians_per_degree,
                                       .sensor = true,
                                       .category = bits(Kind::laser),
                                       .mask = bits(Kind::hero),
                                       .tag = Kind::laser}));
}

void Game::add(const Turret& turret) {
    world_.add_circle({.position = turret.position,
                       .radius = tuning::turret_radius,
                       .mass = 0,
                       .category = bits(Kind::turret),
                       .tag = Kind::turret});
    guns_.push_back({turret, turret.period});
}

void Game::update(std::optional<Vec> click) {
    events_.clear();
    if (outcome_ != Outcome::open) return;
    ++ticks_;
    combo_left_ -= window::tick;
    grace_left_ -= window::tick;
    if (combo_left_ <= 0) combo_ = 0;

    if (click) pull(*click);
    fire_guns();
    world_.step(
        window::tick, [this](const carom::SensorEnter<>& enter) { on_enter(enter); },
        [this](const carom::Hit<>& hit) { on_hit(hit); });

    // An enter comes only once, but a hero who stays in a beam goes on burning.
    for (const carom::BodyId laser : lasers_)
        world_.each_overlap(laser, [this](carom::BodyId hero) { hurt(world_.position(hero)); });
}

void Game::pull(Vec point) {
    if (length(point - world_.position(hero_)) >= tuning::pull_reach) return;
    world_.apply_radial_impulse(point, tuning::pull_reach, -tuning::pull_impulse, {.mask = bits(Kind::hero)});
    events_.push_back({Event::Type::pull, point});
}

void Game::fire_guns() {
    constexpr float muzzle = tuning::turret_radius + 1.1f * tuning::shot_radius;
    for (auto& [turret, reload] : guns_) {
        reload -= window::tick;
        if (reload > 0) continue;
        reload += turret.period;
        for (const float aim : turret.aims) {
            const Vec direction = window::heading(aim * radians_per_degree);
            const Vec start = turret.position + direction * muzzle;
            // A barrel that pokes through a wall cannot shoot from its far side.
            if (world_.raycast(turret.position, start, {.mask = bits(Kind::boundary, Kind::wall)})) continue;
            world_.add_circle({.position = start,
                               .radius = tuning::shot_radius,
                               .velocity = direction * turret.speed,
                               .mass = tuning::shot_mass,
                               .remove_on_hit = true,
                               .category = bits(Kind::shot),
                               .mask = ~bits(Kind::shot),
                               .tag = Kind::shot});
        }
    }
}

void Game::on_enter(const carom::SensorEnter<>& enter) {
    if (enter.sensor_tag == Kind::star) collect(enter.sensor);
    if (enter.sensor_tag == Kind::laser) hurt(enter.point);
}

void Game::on_hit(const carom::Hit<>& hit) {
    if (hit.from(Kind::shot)) events_.push_back({Event::Type::shot_spent, hit.point});
    const auto own = hit.from(hero_);
    if (!own) return;
    events_.push_back({Event::Type::bounce, hit.point});
    if (own->b_tag == Kind::mob || own->b_tag == Kind::shot) hurt(hit.point);
}

// Events come in order of time, so the last star or the last wound decides the game, whichever is first in the tick.
void Game::collect(carom::BodyId star) {
    if (outcome_ != Outcome::open) return;
    events_.push_back({Event::Type::star, world_.position(star)});
    world_.remove(star);
    ++combo_;
    combo_left_ = tuning::combo_time;
    if (++stars_ == level_.goal) outcome_ = Outcome::won;
}

void Game::hurt(Vec at) {
    if (outcome_ != Outcome::open || in_grace()) return;
    events_.push_back({Event::Type::hurt, at});
    grace_left_ = tuning::grace_time;
    if (--health_ == 0) outcome_ = Outcome::lost;
}

} // namespace polar
