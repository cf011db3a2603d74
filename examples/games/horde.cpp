// Horde: 20,000 solid enemies against bullets, an aura and a shockwave, with the step time on screen.

#include "window/window.hpp"

#include <array>
#include <chrono>

namespace {

using namespace window;

/// Collision categories. An enemy's tag is its place in Horde::enemies_.
enum Category : std::uint32_t { enemy = 1, hero = 2, bullet = 4, aura = 8 };

// Lengths are in pixels.
constexpr std::size_t enemy_count = 20'000;
constexpr float hero_radius = 11, hero_speed = 120;
constexpr float aura_radius = 85, aura_damage = 2.2f; // a second; an enemy's health is 1 or more
constexpr float bullet_speed = 750, bullet_range = 620;
constexpr int bullets_per_tick = 4;
constexpr float shock_radius = 330, shock_reload = 4;
constexpr float off_screen = 720;
constexpr Color teal{0x4dffd8}, spark{0xffe27a}, blood{0xff4560};

struct Breed {
    float radius, speed, health;
    Color color;
};
constexpr std::array<Breed, 3> breeds{{{3, 46, 1, {0x7a4be0}}, {2.6f, 62, 1, {0xe0489a}}, {5, 38, 2.5f, {0xff7a45}}}};

class Horde {
public:
    explicit Horde(std::uint32_t seed) : random_(seed) {
        world_.reserve(enemy_count + 1000);
        hero_ = world_.add_circle({.radius = hero_radius, .mass = 0, .category = hero});
        aura_ = world_.add_circle({.radius = aura_radius, .mass = 0, .sensor = true, .category = aura, .mask = enemy});
        for (std::size_t i = 0; i < enemy_count; ++i) {
            // A sunflower spiral fills a ring evenly, with no overlap.
            const auto rank = static_cast<float>(i);
            const Vec at = heading(2.39996f * rank) * std::sqrt(240 * 240 + 36 * rank);
            const Breed& breed = breeds[random_.below(25) == 0 ? 2 : random_.below(4) == 0 ? 1 : 0];
            const carom::BodyId id = world_.add_circle(
                {.position = at, .radius = breed.radius, .restitution = 0, .category = enemy, .tag = i});
            enemies_.push_back({id, &breed, breed.health});
        }
    }

    void update(const Input& input) {
        effects_.update();
        if (health_ <= 0) return;
        seconds_ += tick;
        move_hero(input);
        shoot(input.pointer - Canvas::size / 2);
        steer_enemies();

        // Bullets are sensors that vanish on the first enemy along their path, however fast they fly.
        const auto start = std::chrono::steady_clock::now();
        world_.step(tick, [this](const carom::SensorEnter<>& enter) {
            if (enter.sensor != aura_) enemies_[enter.other_tag.as<std::size_t>()].health -= 1;
        });
        const std::chrono::duration<float, std::milli> took = std::chrono::steady_clock::now() - start;
        step_ms_ = std::lerp(step_ms_, took.count(), std::max(0.05f, tick / seconds_));

        world_.each_overlap(aura_, [this](carom::BodyId id) {
            enemies_[world_.tag(id).as<std::size_t>()].health -= aura_damage * tick;
        });
        world_.each_contact(hero_, [this](const carom::Touch<>&) { health_ -= 0.04f * tick; });
    }

    void draw(Canvas& canvas) const {
        const Vec center = world_.position(hero_);
        canvas.clear({0x0b0816}, {0x120a1c});
        canvas.set_view(Canvas::size / 2 - center);
        canvas.glow(center, 2.4f * aura_radius, teal.faded(0.4f));
        for (const Enemy& one : enemies_) {
            const Vec at = world_.position(one.id);
            const Color color = one.breed->color.toward(teal, 1 - one.health / one.breed->health);
            canvas.disc(at, one.breed->radius, color.faded(std::max(0.3f, 1.2f - length(at - center) / 700)));
        }
        for (const carom::BodyId id : bullets_)
            if (const auto body = world_.circle(id))
                canvas.line(body->position - body->velocity * 0.012f, body->position, body->radius, spark);
        canvas.ring(center, aura_radius, 2, teal.faded(0.7f));
        canvas.ball(center, hero_radius, white);
        effects_.draw(canvas);
        draw_display(canvas);
    }

private:
    struct Enemy {
        carom::BodyId id;
        const Breed* breed;
        float health;
    };

    // With mass 0 the hero goes exactly where it is told, and ploughs the crowd aside.
    void move_hero(const Input& input) {
        const auto axis = [&](Key less, Key more) { return static_cast<float>(input.held(more) - input.held(less)); };
        const Vec velocity = normalized(Vec{axis(Key::left, Key::right), axis(Key::up, Key::down)}) * hero_speed;
        world_.set_velocity(hero_, velocity);
        world_.set_velocity(aura_, velocity);

        shock_wait_ = std::max(0.0f, shock_wait_ - tick);
        if (shock_wait_ > 0 || !(input.held(Key::space) || input.held(Key::pointer))) return;
        shock_wait_ = shock_reload;
        world_.apply_radial_impulse(world_.position(hero_), shock_radius, 900, {.mask = enemy});
        effects_.ripple(world_.position(hero_), aura_radius, shock_radius, teal);
    }

    void shoot(Vec toward) {
        const Vec center = world_.position(hero_);
        for (const carom::BodyId id : bullets_)
            if (world_.contains(id) && length(world_.position(id) - center) > bullet_range) world_.remove(id);
        std::erase_if(bullets_, [this](carom::BodyId id) { return !world_.contains(id); });

        for (int i = 0; i < bullets_per_tick; ++i) {
            const Vec direction = heading(std::atan2(toward.y, toward.x) + random_.between(-0.16f, 0.16f));
            bullets_.push_back(world_.add_circle({.position = center + direction * random_.between(12, 24),
                                                  .radius = 1.3f,
                                                  .velocity = direction * bullet_speed,
                                                  .sensor = true,
                                                  .remove_on_hit = true,
                                                  .category = bullet,
                                                  .mask = enemy}));
        }
    }

    // Each enemy only wants to reach the hero. That they flow round each other is the contact solver's doing.
    void steer_enemies() {
        const Vec center = world_.position(hero_);
        const float haste = 1 + seconds_ / 90;
        for (Enemy& one : enemies_) {
            const Vec toward = center - world_.position(one.id);
            const bool left_behind = length_squared(toward) > 4 * off_screen * off_screen;
            if (one.health <= 0 || left_behind) {
                kills_ += left_behind ? 0 : 1;
                one.health = one.breed->health;
                const Vec direction = random_.direction();
                world_.set_position(one.id, center + direction * random_.between(off_screen, 1.4f * off_screen));
            }
            const Vec wanted = normalized(toward + perp(toward) * 0.5f) * (one.breed->speed * haste);
            const Vec velocity = world_.velocity(one.id);
            world_.set_velocity(one.id, velocity + (wanted - velocity) * 0.05f);
        }
    }

    void draw_display(Canvas& canvas) const {
        canvas.set_view();
        canvas.box({0, 0}, {Canvas::size.x, 72}, 0, {0x07050f, 0.85f});
        const long tenths = std::lround(10 * step_ms_);
        draw_figure(canvas, {28, 19}, "BODIES", std::to_string(world_.size()), white, Align::left);
        draw_figure(canvas, {190, 19}, "STEP", std::to_string(tenths / 10) + "." + std::to_string(tenths % 10) + " ms",
                    teal, Align::left);
        draw_figure(canvas, {1124, 19}, "KILLS", std::to_string(kills_), spark, Align::right);
        const auto draw_bar = [&](float y, std::string_view caption, float fraction, Color color) {
            canvas.text({490, y}, 10, white.faded(0.65f), caption, Align::right);
            canvas.line({506, y}, {746, y}, 4, white.faded(0.12f));
            if (fraction > 0) canvas.line({506, y}, {506 + 240 * fraction, y}, 4, color);
        };
        draw_bar(24, "HEALTH", health_, blood);
        draw_bar(50, "SHOCKWAVE", 1 - shock_wait_ / shock_reload, teal);
        if (seconds_ < 6) {
            canvas.box({326, 664}, {826, 700}, 18, {0x07050f, 0.85f});
            canvas.text({576, 682}, 13, white, "WASD moves, the mouse aims, Space is a shockwave");
        }
        if (health_ <= 0) draw_banner(canvas, std::to_string(std::lround(seconds_)) + " SECONDS SURVIVED");
    }

    carom::World<> world_;
    carom::BodyId hero_, aura_;
    std::vector<Enemy> enemies_;
    std::vector<carom::BodyId> bullets_;
    float health_ = 1;
    float seconds_ = 0, shock_wait_ = 0;
    float step_ms_ = 0; // a running mean
    int kills_ = 0;
    Random random_;
    Effects effects_;
};

} // namespace

int main(int argc, char** argv) {
    return run<Horde>(argc, argv,
                      {"Horde", "WASD or the arrows move, the mouse aims, Space or a click is a shockwave."});
}
