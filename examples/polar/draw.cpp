#include "polar/draw.hpp"

#include "polar/tuning.hpp"
#include "window/unicode.hpp"

#include <array>

namespace polar {
namespace {

using window::Align;
using window::Canvas;
using window::Color;
using window::heading;
using window::pi;
using window::white;

constexpr Color night{0x070a1a};
constexpr Color ice{0x62e0ff};
constexpr Color steel{0x4a66b8};
constexpr Color gold{0xffd24a};
constexpr Color rose{0xff4d7d};
constexpr Color violet{0xb06cff};
constexpr Color ember{0xff9a3c};

constexpr float bar_middle = 34; // of the display along the top, in pixels
constexpr Vec middle = {Canvas::size.x / 2, Canvas::size.y / 2};

/// Where the arena goes: as large as fits between the display and the hint.
struct Frame {
    explicit Frame(const Level& level) {
        const Vec room = Canvas::size - Vec{40, 104};
        scale = std::min(room.x / level.arena.x, room.y / level.arena.y);
        origin = middle + Vec{0, 14} - level.arena * (scale / 2);
    }
    Vec origin;
    float scale;
};

struct Button {
    Choice choice;
    Vec center, half;

    [[nodiscard]] bool holds(Vec pixel) const {
        return std::abs(pixel.x - center.x) <= half.x && std::abs(pixel.y - center.y) <= half.y;
    }
};

std::vector<Button> buttons_of(const Session& session) {
    const bool in_bar = session.screen() == Screen::playing;
    Vec center = in_bar ? Vec{Canvas::size.x - 178, bar_middle} : middle + Vec{0, 36};
    std::vector<Button> buttons;
    for (const Choice choice : session.choices()) {
        buttons.push_back({choice, center, in_bar ? Vec{50, 17} : Vec{125, 24}});
        center += in_bar ? Vec{108, 0} : Vec{0, 60};
    }
    return buttons;
}

std::string_view caption_of(Choice choice) {
    switch (choice) {
    case Choice::play: return "Play";
    case Choice::endless: return "Endless";
    case Choice::pause: return "Pause";
    case Choice::resume: return "Resume";
    case Choice::restart: return "Restart";
    case Choice::next_level: return "Next level";
    case Choice::title: break;
    }
    return "Title";
}

template <std::size_t Points>
void draw_spikes(Canvas& canvas, Vec center, float outer, float inner, float angle, Color color) {
    std::array<Vec, 2 * Points> corners;
    for (std::size_t i = 0; i < corners.size(); ++i)
        corners[i] = center + heading(angle + pi * static_cast<float>(i) / Points) * (i % 2 == 0 ? outer : inner);
    canvas.polygon(corners, color);
}

void draw_star(Canvas& canvas, Vec center, float radius, float tilt) {
    canvas.glow(center, 3 * radius, gold.faded(0.4f));
    draw_spikes<5>(canvas, center, 1.15f * radius, 0.55f * radius, tilt - pi / 2, gold);
}

void draw_heart(Canvas& canvas, Vec center, Color color) {
    for (const float side : {-5.0f, 5.0f}) canvas.disc(center + Vec{side, -4}, 6.2f, color);
    canvas.polygon(std::array{center + Vec{-9.6f, 0}, center + Vec{0, -4}, center + Vec{9.6f, 0}, center + Vec{0, 10}},
                   color);
}

void draw_floor(Canvas& canvas, Vec arena) {
    const Vec rim{0.08f, 0.08f};
    canvas.box(-rim, arena + rim, 0.12f, steel);
    canvas.box({}, arena, 0, {0x0d1430});
    for (int x = 2; static_cast<float>(x) < arena.x; x += 2)
        for (int y = 2; static_cast<float>(y) < arena.y; y += 2)
            canvas.disc({static_cast<float>(x), static_cast<float>(y)}, 0.045f, steel.faded(0.5f));
}

void draw_line(Canvas& canvas, const carom::LineBody<>& line) {
    const Vec a = line.world_a();
    const Vec b = line.world_b();
    if (line.tag == Kind::wall) canvas.line(a, b, line.radius, steel);
    if (line.tag != Kind::laser) return;
    canvas.glow(a, b, 0.6f, rose.faded(0.65f));
    canvas.line(a, b, line.radius, rose.toward(white, 0.65f));
    const auto draw_emitter = [&](Vec at) {
        canvas.disc(at, 0.22f, rose);
        canvas.disc(at, 0.12f, night);
    };
    if (line.angular_velocity != 0) return draw_emitter(line.position);
    draw_emitter(a);
    draw_emitter(b);
}

void draw_circle(Canvas& canvas, const carom::CircleBody<>& body, Vec hero, float seconds) {
    const Vec at = body.position;
    const float r = body.radius;
    if (body.tag == Kind::star) draw_star(canvas, at, r, 0.25f * std::sin(2 * seconds + at.x));
    if (body.tag == Kind::shot) {
        canvas.glow(at - normalized(body.velocity) * 0.5f, at, 3 * r, ember.faded(0.6f));
        canvas.disc(at, r, ember.toward(white, 0.5f));
    }
    if (body.tag == Kind::mob) {
        canvas.glow(at, 2 * r, violet.faded(0.5f));
        draw_spikes<12>(canvas, at, 1.08f * r, 0.8f * r, seconds / r, violet);
        canvas.ball(at, 0.78f * r, {0x5a2aa8});
        const Vec gaze = normalized(hero - at) * r;
        canvas.disc(at + gaze * 0.12f, 0.38f * r, white);
        canvas.disc(at + gaze * 0.27f, 0.19f * r, night);
    }
}

void draw_gun(Canvas& canvas, const Game::Gun& gun) {
    const Vec at = gun.turret.position;
    const float charge = 1 - gun.reload / gun.turret.period;
    for (const float aim : gun.turret.aims)
        canvas.line(at, at + heading(aim * radians_per_degree) * 0.72f, 0.16f, ember.toward(night, 0.2f));
    canvas.ball(at, tuning::turret_radius, {0x3a4670});
    canvas.ring(at, 0.38f, 0.06f, ember);
    canvas.disc(at, 0.35f * charge, ember.toward(white, charge * charge * 0.6f));
}

void draw_display(Canvas& canvas, const Session& session) {
    const Game& game = session.game();
    const Level& level = game.level();
    std::string stars = std::to_string(game.stars());
    if (level.goal > 0) stars.append(" / ").append(std::to_string(level.goal));
    draw_star(canvas, {36, bar_middle}, 11, 0);
    canvas.text({58, bar_middle}, 17, white, stars, Align::left);
    for (int i = 0; i < level.health; ++i)
        draw_heart(canvas, {190 + 25 * static_cast<float>(i), bar_middle}, i < game.health() ? rose : Color{0x2a2f52});

    const bool numbered = session.level_number() > 0 && session.level_count() > 1;
    const std::string name = (numbered ? std::to_string(session.level_number()).append(".  ") : "") + level.name;
    const float size_that_fits = 300 / static_cast<float>(window::characters(name).size());
    canvas.text({middle.x, bar_middle}, std::min(16.0f, size_that_fits), ice, name);
    canvas.text({middle.x, Canvas::size.y - 18}, 11, white.faded(0.6f), level.hint);
}

void draw_title(Canvas& canvas) {
    canvas.glow(middle - Vec{140, 130}, middle + Vec{140, -130}, 150, ice.faded(0.22f));
    canvas.text(middle - Vec{0, 130}, 96, white, "POLAR");
    canvas.text(middle - Vec{0, 40}, 15, ice, "Click near the hero to pull it. Nothing will slow it down but you.");
    canvas.text({middle.x, Canvas::size.y - 18}, 12, white.faded(0.6f),
                "Enter: play     E: endless     P: pause     R: restart     Esc: back");
}

void draw_result(Canvas& canvas, const Session& session) {
    const Game& game = session.game();
    const bool last = session.level_number() == session.level_count() && session.level_count() > 1;
    const auto [words, color] = session.screen() == Screen::paused ? std::pair{"PAUSED", white}
                                : session.screen() == Screen::lost ? std::pair{"OUT OF HEALTH", rose}
                                                                   : std::pair{last ? "YOU WIN" : "LEVEL CLEAR", gold};
    canvas.text(middle - Vec{0, 110}, 54, color, words);
    canvas.text(middle - Vec{0, 40}, 16, white.faded(0.8f),
                std::to_string(game.stars()) + (game.stars() == 1 ? " star in " : " stars in ") +
                    std::to_string(std::lround(game.seconds())) + " s");
}

void draw_buttons(Canvas& canvas, const Session& session, Vec pointer) {
    bool is_default = session.screen() != Screen::playing;
    for (const Button& button : buttons_of(session)) {
        const Color face = (is_default ? ice : Color{0x222c5a}).toward(white, button.holds(pointer) ? 0.2f : 0.0f);
        canvas.box(button.center - button.half, button.center + button.half, button.half.y, face);
        canvas.text(button.center, 0.7f * button.half.y, is_default ? night : white, caption_of(button.choice));
        is_default = false;
    }
}

} // namespace

std::optional<Choice> button_at(const Session& session, Vec pixel) {
    for (const Button& button : buttons_of(session))
        if (button.holds(pixel)) return button.choice;
    return std::nullopt;
}

Vec to_arena(const Level& level, Vec pixel) {
    const Frame frame(level);
    return (pixel - frame.origin) / frame.scale;
}

void Painter::watch(const Session& session, Vec pointer) {
    pointer_ = pointer;
    if (session.screen() == Screen::paused) return;
    const Game& game = session.game();
    if (game.seconds() < last_seconds_) { // another game has begun
        effects_ = {};
        trail_.clear();
    }
    last_seconds_ = game.seconds();

    trail_.follow(game.world().position(game.hero()));
    effects_.update();
    for (const auto& [type, at] : game.events()) {
        switch (type) {
        case Event::Type::pull: effects_.ripple(at, 1.5f, 0.1f, ice); break;
        case Event::Type::bounce: effects_.sparks(at, 0.8f, ice, 6); break;
        case Event::Type::shot_spent: effects_.sparks(at, 0.8f, ember, 5); break;
        case Event::Type::hurt:
            effects_.sparks(at, 2.4f, rose, 22);
            effects_.ripple(at, 0.5f, 3, rose);
            break;
        case Event::Type::star:
            effects_.sparks(at, 1.6f, gold);
            effects_.label(at - Vec{0, 0.9f}, 0.5f, gold.toward(white, 0.4f), combo_text(game.combo()));
            break;
        }
    }
}

void Painter::draw_hero(Canvas& canvas, const Session& session) const {
    const Game& game = session.game();
    if (game.outcome() == Outcome::lost) return;
    const Vec hero = game.world().position(game.hero());
    // A dotted tether shows that a click would pull, and how hard.
    const Vec pointer = to_arena(game.level(), pointer_);
    const float distance = length(pointer - hero);
    if (session.screen() == Screen::playing && distance < tuning::pull_reach) {
        const float strength = 1 - distance / tuning::pull_reach;
        for (int dot = 2; 0.4f * static_cast<float>(dot) < distance; ++dot)
            canvas.disc(hero + normalized(pointer - hero) * (0.4f * static_cast<float>(dot)), 0.04f + 0.06f * strength,
                        ice.faded(0.35f + 0.5f * strength));
    }
    const bool blink = game.in_grace() && std::sin(30 * game.seconds()) > 0;
    trail_.draw(canvas, tuning::hero_radius, ice);
    canvas.glow(hero, 3.5f * tuning::hero_radius, ice.faded(0.5f));
    canvas.ball(hero, tuning::hero_radius, blink ? rose : ice.toward(white, 0.45f));
}

void Painter::draw(Canvas& canvas, const Session& session) const {
    const Game& game = session.game();
    const Frame frame(game.level());
    const Vec hero = game.world().position(game.hero());
    canvas.clear(night, {0x0b0d26});
    canvas.set_view(frame.origin, frame.scale);
    draw_floor(canvas, game.level().arena);
    game.world().each_line([&](carom::BodyId, const carom::LineBody<>& line) { draw_line(canvas, line); });
    game.world().each_circle(
        [&](carom::BodyId, const carom::CircleBody<>& body) { draw_circle(canvas, body, hero, game.seconds()); });
    for (const Game::Gun& gun : game.guns()) draw_gun(canvas, gun);
    draw_hero(canvas, session);
    effects_.draw(canvas);

    canvas.set_view();
    if (session.screen() != Screen::playing)
        canvas.box({}, Canvas::size, 0, night.faded(session.screen() == Screen::title ? 0.45f : 0.7f));
    if (session.screen() == Screen::title) {
        draw_title(canvas);
    } else {
        draw_display(canvas, session);
        if (session.screen() != Screen::playing) draw_result(canvas, session);
    }
    draw_buttons(canvas, session, pointer_);
}

} // namespace polar
