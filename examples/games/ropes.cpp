// Ropes: cut ropes, bungees and threads with a swipe, to swing a sweet past the stars and into a mouth.

#include "window/window.hpp"

#include <array>
#include <charconv>
#include <iostream>

namespace {

using namespace window;

enum class Kind { rope, bungee, thread, fray, sweet, star, mouth, drain };

// Lengths are in pixels. The sweet has mass 1, so its weight is the gravity.
constexpr float gravity = 700;
constexpr float sweet_radius = 20, knob_radius = 16;
constexpr float link_length = 12;
constexpr float bungee_stiffness = 17;
constexpr float thread_strength = 1.6f * gravity;
constexpr float degree = pi / 180;
constexpr Color hemp{0xe0b070}, pink{0xff5c9d}, gold{0xffd447}, mint{0x5fe0a0}, sky{0x7cc8ff}, dark{0x14142e};

/// It ties the sweet to a peg. With a `slide`, the peg is a knob that can be dragged that far to the right.
struct Rope {
    Vec peg;
    Kind kind = Kind::rope;
    float length = 0; // 0: just taut
    float slide = 0;
};

/// One drag of the pointer, which starts `wait` ticks after the last one ended.
struct Stroke {
    int wait;
    Vec from, to;
    int ticks = 4;
};

struct Level {
    std::string_view name, hint;
    Vec sweet, mouth;
    std::array<Vec, 3> stars;
    std::vector<Rope> ropes;
    std::vector<Stroke> solution;
    std::vector<carom::LineBody<>> bars{};
    Vec ramp_center{};
    std::optional<carom::Arc<>> ramp{};
};

const std::array<Level, 5> levels{{
    {.name = "SWING",
     .hint = "Hold the button and swipe across a rope to cut it. Feed the frog, by way of the stars.",
     .sweet = {330, 250},
     .mouth = {815, 620},
     .stars = {{{450, 375}, {700, 380}, {812, 470}}},
     .ropes = {{{290, 130}}, {{580, 130}}},
     .solution = {{60, {250, 190}, {360, 170}}, {122, {520, 160}, {660, 140}}}},
    {.name = "BUNGEE",
     .hint = "Let the bungee throw the sweet, and cut it before it pulls back.",
     .sweet = {230, 560},
     .mouth = {965, 620},
     .stars = {{{380, 440}, {590, 368}, {820, 450}}},
     .ropes = {{{460, 270}, Kind::bungee, 180}, {{166, 612}}},
     .solution = {{60, {170, 550}, {230, 630}}, {40, {390, 300}, {550, 300}}}},
    {.name = "THREAD",
     .hint = "A frayed thread snaps in a hard swing. Cut the slack rope first.",
     .sweet = {330, 220},
     .mouth = {825, 620},
     .stars = {{{380, 290}, {540, 530}, {690, 335}}},
     .ropes = {{{265, 140}}, {{520, 130}, Kind::thread}, {{365, 100}, Kind::rope, 150}},
     .solution = {{60, {330, 135}, {410, 135}}, {60, {260, 190}, {310, 140}}},
     .bars = {{.a = {430, 590}, .b = {650, 590}, .radius = 10, .kick = 540},
              {.a = {870, 280}, .b = {870, 530}, .radius = 6}}},
    {.name = "RAMP",
     .hint = "Cut both ropes in one stroke.",
     .sweet = {192, 200},
     .mouth = {720, 620},
     .stars = {{{360, 560}, {680, 375}, {800, 490}}},
     .ropes = {{{142, 110}}, {{242, 110}}},
     .solution = {{60, {130, 160}, {270, 160}}},
     .bars = {{.a = {880, 310}, .b = {880, 500}, .radius = 10, .kick = 220}},
     .ramp_center = {360, 390},
     .ramp = {{.radius = 200, .from = 40 * degree, .sweep = 150 * degree}}},
    {.name = "KNOB",
     .hint = "Drag the knob gently along its rail, to haul the sweet over the drum.",
     .sweet = {170, 410},
     .mouth = {950, 620},
     .stars = {{{320, 390}, {540, 335}, {958, 500}}},
     .ropes = {{.peg = {170, 140}, .slide = 780}},
     .solution = {{60, {170, 140}, {950, 140}, 240}, {120, {880, 180}, {1020, 180}}},
     .bars = {{.a = {540, 450}, .b = {540, 450}, .radius = 80},
              {.a = {780, 460}, .b = {890, 530}, .radius = 6},
              {.a = {995, -200}, .b = {995, 530}, .radius = 6}}},
}};

/// Works the pointer as a level's solution does at the tick `now`. Every wait is made longer by `delay`.
void play_solution(const Level& level, int now, int delay, Input& input) {
    bool down = false;
    for (const Stroke& stroke : level.solution) {
        now -= stroke.wait + delay;
        if (now >= 0 && now <= stroke.ticks) {
            const float progress = static_cast<float>(now) / static_cast<float>(stroke.ticks);
            input.pointer = stroke.from + (stroke.to - stroke.from) * progress;
            down = true;
        }
        now -= stroke.ticks;
    }
    input.forget_presses();
    input.set(Key::pointer, down);
}

/// One attempt at one level.
class Attempt {
public:
    explicit Attempt(const Level& level) : level_(&level) {
        // The sweet and its ropes share a group, so they pass through each other, and not through the bars.
        sweet_ = world_.add_circle(
            {.position = level.sweet, .radius = sweet_radius, .restitution = 0.2f, .tag = Kind::sweet, .group = 1});
        for (const Rope& rope : level.ropes) add_rope(rope);
        for (const Vec at : level.stars)
            world_.add_circle({.position = at, .radius = 22, .mass = 0, .sensor = true, .tag = Kind::star});
        world_.add_circle({.position = level.mouth, .radius = 46, .mass = 0, .sensor = true, .tag = Kind::mouth});
        world_.add_line(carom::LineBody<>::horizontal(900, {.sensor = true, .tag = Kind::drain}));
        for (const carom::LineBody<>& bar : level.bars) world_.add_line(bar);
        if (level.ramp) world_.add_arc(*level.ramp, {.radius = 6, .position = level.ramp_center, .restitution = 0});
    }

    void update(const Input& input) {
        ++ticks_;
        effects_.update();
        follow_pointer(input);
        // Between drags this holds the knob where it was left. A knob has mass, so the rope can tug at it.
        if (knob_) world_.drag_to(knob_, knob_target_, 8 * gravity);
        world_.step(
            tick, [this](const carom::SensorEnter<>& enter) { on_enter(enter); },
            [this](const carom::JointBreak<>& snap) { on_break(snap); });
        if (!is_over()) trail_.follow(world_.position(sweet_));
    }

    void draw(Canvas& canvas) const {
        static const Backdrop backdrop{paint_backdrop};
        backdrop.draw(canvas);
        draw_scenery(canvas);
        draw_frog(canvas);
        world_.each_circle([&](carom::BodyId, const carom::CircleBody<>& body) {
            if (body.tag != Kind::star) return;
            canvas.glow(body.position, 56, gold.faded(0.45f));
            draw_star(canvas, body.position, 22, 0.2f * std::sin(seconds() * 3 + body.position.x), gold);
        });
        world_.each_joint([&](carom::JointId id, const carom::Joint<>& joint) { draw_link(canvas, id, joint); });
        for (const Rope& rope : level_->ropes)
            if (rope.slide == 0) canvas.ball(rope.peg, 9, sky);
        if (knob_) canvas.ball(world_.position(knob_), knob_radius, mint);
        if (!is_over()) draw_sweet(canvas);
        blade_.draw(canvas, 6, white.faded(2));
        effects_.draw(canvas);
        for (int star = 0; star < 3; ++star)
            draw_star(canvas, {1030 + 40 * static_cast<float>(star), 40}, 16, 0,
                      star < stars_ ? gold : white.faded(0.15f));
    }

    [[nodiscard]] bool is_over() const { return !world_.contains(sweet_); }
    [[nodiscard]] bool is_won() const { return won_; }
    [[nodiscard]] int stars() const { return stars_; }
    [[nodiscard]] int ticks() const { return ticks_; }

private:
    // A rope is a row of small circles, each 250 times lighter than the sweet, with a joint from each to the last.
    void add_rope(const Rope& rope) {
        const Vec span = level_->sweet - rope.peg;
        const float whole = rope.length > 0 ? rope.length : length(span);
        const int count = static_cast<int>(whole / link_length);
        const auto links = static_cast<float>(count);
        // With no b, the first joint is tied to the world at its anchor.
        carom::Joint<> joint{.anchor = rope.peg, .length = whole / links, .rope = true};
        if (rope.kind == Kind::bungee) {
            joint.stiffness = bungee_stiffness * links; // springs in a row are softer by their number
            joint.damping = 0.3f * links;
        }
        if (rope.slide > 0) {
            knob_ = joint.b = world_.add_circle(
                {.position = rope.peg, .radius = knob_radius, .mass = 4, .gravity_scale = 0, .group = 1});
            knob_target_ = rope.peg;
            rail_ = rope;
        }
        carom::CircleBody<> bead{.radius = 3, .mass = 0.004f, .restitution = 0, .linear_damping = 1.5f, .group = 1};
        for (int link = 1; link <= count; ++link) {
            bead.position = rope.peg + span * (static_cast<float>(link) / links);
            joint.a = link == count ? sweet_ : world_.add_circle(bead);
            const bool frayed = rope.kind == Kind::thread && link == count / 2;
            joint.break_force = frayed ? thread_strength : 0;
            joint.tag = frayed ? Kind::fray : rope.kind;
            world_.add_joint(joint);
            joint.b = joint.a;
        }
    }

    // A press on the knob drags it, and any other press starts a swipe. Both last up to where the button is let go.
    void follow_pointer(const Input& input) {
        if (input.pressed(Key::pointer)) {
            dragging_ = knob_ && length(input.pointer - world_.position(knob_)) < 2 * knob_radius;
        } else if (pointer_ && dragging_) {
            knob_target_.x = std::clamp(input.pointer.x, rail_.peg.x, rail_.peg.x + rail_.slide);
        } else if (pointer_) {
            cut(*pointer_, input.pointer);
        }
        pointer_ = input.held(Key::pointer) ? std::optional(input.pointer) : std::nullopt;
        if (!pointer_) blade_.clear();
        if (pointer_ && !dragging_) blade_.follow(input.pointer);
    }

    // A joint has no shape, so the game looks for those that the swipe comes near.
    void cut(Vec from, Vec to) {
        world_.each_joint([&](carom::JointId id, const carom::Joint<>& joint) {
            const auto [a, b] = ends_of(joint);
            if (distance_to_segment((a + b) / 2, from, to) > length(b - a) / 2 + 2) return;
            world_.remove_joint(id);
            effects_.sparks(a, 30, color_of(joint), 6);
        });
    }

    void on_enter(const carom::SensorEnter<>& enter) {
        if (enter.sensor_tag == Kind::drain) world_.remove(enter.other);
        if (enter.other != sweet_) return;
        if (enter.sensor_tag == Kind::star) {
            ++stars_;
            effects_.sparks(world_.position(enter.sensor), 70, gold, 18);
            effects_.ripple(world_.position(enter.sensor), 20, 60, gold);
            world_.remove(enter.sensor);
        } else if (enter.sensor_tag == Kind::mouth) {
            won_ = true;
            effects_.sparks(level_->mouth, 110, pink, 30);
            world_.remove(sweet_); // and so its joints too
        }
    }

    void on_break(const carom::JointBreak<>& snap) {
        if (!world_.contains(snap.a)) return;
        effects_.sparks(world_.position(snap.a), 60, white, 20);
        effects_.label(world_.position(snap.a) - Vec{0, 20}, 18, white, "SNAP!");
    }

    [[nodiscard]] std::pair<Vec, Vec> ends_of(const carom::Joint<>& joint) const {
        return {world_.position(joint.a), joint.b ? world_.position(joint.b) : joint.anchor};
    }

    [[nodiscard]] float seconds() const { return static_cast<float>(ticks_) * tick; }

    static Color color_of(const carom::Joint<>& joint) {
        return joint.tag == Kind::rope ? hemp : joint.tag == Kind::bungee ? pink : white;
    }

    static void paint_backdrop(Canvas& canvas) {
        canvas.clear({0x101238}, {0x47306e});
        Random random(3);
        for (int speck = 0; speck < 90; ++speck)
            canvas.disc({random.between(0, 1152), random.between(0, 560)}, 1.1f,
                        white.faded(random.between(0.1f, 0.5f)));
        canvas.glow({576, 760}, 620, pink.faded(0.35f));
        for (const Vec top : {Vec{120, 610}, Vec{640, 640}, Vec{1080, 590}})
            canvas.disc(top + Vec{0, 600}, 600, {0x2a2058});
        canvas.box({0, 668}, Canvas::size, 0, dark);
    }

    static void draw_star(Canvas& canvas, Vec at, float radius, float angle, Color color) {
        std::array<Vec, 10> corners;
        for (std::size_t i = 0; i < corners.size(); ++i)
            corners[i] =
                at + heading(angle + (static_cast<float>(i) * 36 - 90) * degree) * (i % 2 == 0 ? radius : radius / 2);
        canvas.polygon(corners, color);
    }

    void draw_scenery(Canvas& canvas) const {
        if (knob_) canvas.line(rail_.peg, rail_.peg + Vec{rail_.slide, 0}, 5, mint.faded(0.3f));
        if (const auto& ramp = level_->ramp)
            canvas.arc(level_->ramp_center, ramp->radius, ramp->from, ramp->sweep, 12, sky);
        for (const carom::LineBody<>& bar : level_->bars) {
            if (bar.kick > 0) canvas.glow(bar.a, bar.b, 44, pink.faded(0.6f));
            canvas.line(bar.a, bar.b, bar.radius, bar.kick > 0 ? pink : sky);
            canvas.line(bar.a, bar.b, bar.radius * 0.7f - 4, dark.faded(0.4f));
        }
    }

    // The fray glows redder as its tension nears its strength.
    void draw_link(Canvas& canvas, carom::JointId id, const carom::Joint<>& joint) const {
        const auto [a, b] = ends_of(joint);
        const Color color = color_of(joint);
        if (joint.tag == Kind::fray)
            canvas.glow(a, b, 22, Color{0xff4030}.faded(0.5f + world_.tension(id) / thread_strength));
        const float radius = joint.tag == Kind::fray ? 0.7f : joint.tag == Kind::thread ? 1.4f : 3;
        canvas.line(a, b, radius, color.toward(dark, 0.3f));
        canvas.line(a, (a + b) / 2, radius, color);
    }

    void draw_sweet(Canvas& canvas) const {
        const Vec at = world_.position(sweet_);
        trail_.draw(canvas, sweet_radius, pink.faded(0.5f));
        canvas.ball(at, sweet_radius, {0xff3d6e});
        for (const float stripe : {0.0f, 120.0f, 240.0f}) {
            const float angle = at.x / 60 + stripe * degree;
            canvas.arc(at + heading(angle) * 8.5f, 8.5f, angle, pi, 4, white.faded(0.9f));
        }
    }

    // It watches the sweet, opens wide as that comes near, and chews once it has it.
    void draw_frog(Canvas& canvas) const {
        const Vec at = level_->mouth;
        const Vec to_sweet = is_over() ? Vec{0, 400} : world_.position(sweet_) - at;
        const float gape =
            won_ ? 5 + 3 * std::sin(seconds() * 14) : std::clamp(36 - length(to_sweet) / 12, 5.0f, 26.0f);
        canvas.ball(at, 48, mint);
        for (const float side : {-1.0f, 1.0f}) {
            const Vec eye = at + Vec{22 * side, -40};
            canvas.line(at + Vec{26 * side, 41}, at + Vec{48 * side, 41}, 8, mint.toward(dark, 0.25f));
            canvas.disc(eye, 17, mint);
            canvas.disc(eye, 12, white);
            canvas.disc(eye + to_sweet * (5 / length(to_sweet)), 6, dark);
        }
        canvas.box(at + Vec{-30, 6 - gape}, at + Vec{30, 6 + gape}, gape, {0x4a1030});
        canvas.line(at + Vec{-7, 6 + 0.6f * gape}, at + Vec{7, 6 + 0.6f * gape}, 0.35f * gape, pink);
    }

    const Level* level_;
    carom::World<> world_{{.gravity = {0, gravity}}};
    carom::BodyId sweet_, knob_;
    Rope rail_{};
    Vec knob_target_{};
    std::optional<Vec> pointer_; // where it was last tick, if the button was down
    bool dragging_ = false, won_ = false;
    int stars_ = 0, ticks_ = 0;
    Effects effects_;
    Trail trail_, blade_;
};

/// The order of the levels, the keys and the words.
class Ropes {
public:
    explicit Ropes(std::size_t level) : level_(level), attempt_(levels[level]) {}

    bool update(const Input& input) {
        const bool clicked_on = attempt_.is_over() && input.pressed(Key::pointer);
        if (input.pressed(Key::enter) || (clicked_on && attempt_.is_won() && !ghost_)) {
            *this = Ropes((level_ + 1) % levels.size());
        } else if (input.pressed(Key::r) || input.pressed(Key::space) || clicked_on) {
            *this = Ropes(level_);
            if (input.pressed(Key::space)) ghost_.emplace();
        } else {
            if (ghost_) play_solution(levels[level_], attempt_.ticks(), 0, *ghost_);
            attempt_.update(ghost_.value_or(input));
        }
        return !input.pressed(Key::escape);
    }

    void draw(Canvas& canvas) const {
        const Level& level = levels[level_];
        attempt_.draw(canvas);
        canvas.text({32, 40}, 22, white, std::to_string(level_ + 1).append("  ").append(level.name), Align::left);
        canvas.text({600, 40}, 12, white.faded(0.6f), "R: restart    Enter: next level    Space: show me");
        canvas.text({576, 696}, 14, white.faded(0.85f), level.hint);
        if (ghost_ && ghost_->held(Key::pointer)) canvas.ring(ghost_->pointer, 22, 3, white);
        if (attempt_.is_won() && !ghost_) {
            draw_banner(canvas, std::to_string(attempt_.stars()) + " OF 3 STARS",
                        level_ + 1 < levels.size() ? "Click for the next level"
                                                   : "That was the last level. Click to start again");
        } else if (attempt_.is_over()) {
            draw_banner(canvas, ghost_ ? "YOUR TURN" : "MISSED", "Click to try again");
        }
    }

private:
    std::size_t level_;
    Attempt attempt_;
    std::optional<Input> ghost_; // the pointer of the solution, while that is shown
};

/// Plays each solution on time, and with every stroke `slack` ticks early and late. True if all win all three stars.
bool check_levels(int slack) {
    bool all_won = true;
    for (const Level& level : levels) {
        for (const int delay : {-slack, 0, slack}) {
            Attempt attempt(level);
            for (Input input; !attempt.is_over() && attempt.ticks() < 1200; attempt.update(input))
                play_solution(level, attempt.ticks(), delay, input);
            std::cout << level.name << ", delay " << delay << ": " << (attempt.is_won() ? "won" : "not won")
                      << ", with " << attempt.stars() << " of 3 stars\n";
            all_won = all_won && attempt.is_won() && attempt.stars() == 3;
        }
    }
    return all_won;
}

/// The value of a flag if it is a whole number from 1 to `most`, and otherwise 0.
std::size_t count_from(const std::string& text, std::size_t most) {
    std::size_t value = 0;
    const char* const end = text.data() + text.size();
    return std::from_chars(text.data(), end, value).ptr == end && value <= most ? value : 0;
}

} // namespace

int main(int argc, char** argv) {
    const About about{"Ropes", "swipe across a rope to cut it. R restarts, Enter skips a level, Space shows how."};
    std::optional<std::string> first, slack;
    const std::array<Flag, 2> flags{
        {{"--level", "N", "start at level N", &first},
         {"--check", "N", "play each solution, also N ticks early and late, with no window", &slack}}};
    const Options options = read_options(argc, argv, about, flags);
    if (options.exit_code) return *options.exit_code;
    const std::size_t level = count_from(first.value_or("1"), levels.size());
    const auto ticks = static_cast<int>(count_from(slack.value_or("1"), 60));
    if (level == 0 || ticks == 0) {
        std::cerr << "Ropes: --level takes 1 to " << levels.size() << ", and --check 1 to 60\n";
        return 2;
    }
    if (slack) return check_levels(ticks) ? 0 : 1;
    Ropes game(level - 1);
    return show(
        about, options, [&](const Input& input) { return game.update(input); },
        [&](Canvas& canvas) { game.draw(canvas); });
}
