// Pinball: hinged flippers, a spinner, bumpers and curved lanes, with a fast ball that never goes through them.

#include "window/window.hpp"

#include <array>

namespace {

using namespace window;

enum class Kind { rail, ball, flipper, spinner, bumper, sling, target, rollover, orbit, drain };

// Lengths are in pixels, and x = 0 lies between the flippers. Angles run clockwise from the right. The ball has mass 1.
constexpr Vec table_origin{560, 0};
constexpr Vec dome_center{16, 232};
constexpr Vec plunger{216, 680};
constexpr float ball_radius = 9;
constexpr float degree = pi / 180;
constexpr float flipper_rest = 0.5f, flipper_raised = -0.45f; // radians, for the left one
constexpr float flipper_speed = 20;                           // radians a second
constexpr Color cyan{0x45e3ff}, pink{0xff4f9a}, amber{0xffc247}, lime{0x8dff6a}, dark{0x150f33};

/// The outline of the spinner, a star of four arms, turned by `angle` about `center`.
std::array<Vec, 8> spinner_outline(Vec center = {}, float angle = 0) {
    std::array<Vec, 8> corners;
    for (std::size_t i = 0; i < corners.size(); ++i)
        corners[i] = center + heading(angle + static_cast<float>(i) * 45 * degree) * (i % 2 == 0 ? 33.0f : 7.0f);
    return corners;
}

class Pinball {
public:
    explicit Pinball(std::uint32_t seed) : random_(seed) {
        build_lanes();
        for (const float side : {-1.0f, 1.0f}) build_side(side);
        // The ball leaves a bumper at half the speed that it came with, plus the kick.
        for (const Vec at : {Vec{-45, 205}, Vec{62, 205}, Vec{8, 290}})
            world_.add_circle(
                {.position = at, .radius = 27, .mass = 0, .restitution = 0.5f, .tag = Kind::bumper, .kick = 280});
        // A hinge with no motor and no stops turns freely. This one is light, so that the ball brushes through it.
        spinner_ = world_.add_chain(spinner_outline(), true,
                                    {.position = {-160, 300},
                                     .restitution = 0.5f,
                                     .tag = Kind::spinner,
                                     .filled = true,
                                     .hinge = {.inertia = 80, .damping = 0.8f}});
        for (const float x : {-66.0f, -33.0f, 0.0f, 33.0f, 66.0f})
            targets_.push_back(add_post({x, 372 + x * x / 180}, 9, Kind::target));
        world_.add_line(carom::LineBody<>::horizontal(750, {.sensor = true, .tag = Kind::drain}));
        ball_ = world_.add_circle({.position = plunger, .radius = ball_radius, .tag = Kind::ball});
    }

    void update(const Input& input) {
        effects_.update();
        if (balls_left_ == 0) return;
        const bool on_left = input.pointer.x < table_origin.x;
        const bool left = input.held(Key::left) || (input.held(Key::pointer) && on_left);
        const bool right = input.held(Key::right) || (input.held(Key::pointer) && !on_left);
        world_.rotate_to(flippers_[0], left ? flipper_raised : flipper_rest, flipper_speed);
        world_.rotate_to(flippers_[1], right ? -flipper_raised : -flipper_rest, flipper_speed);
        work_plunger(input.held(Key::space) || input.held(Key::down) || input.held(Key::pointer));

        world_.step(
            tick, [this](const carom::Hit<>& hit) { on_hit(*hit.from(ball_)); },
            [this](const carom::SensorEnter<>& enter) { on_enter(enter); });
        trail_.follow(world_.position(ball_));
        score_spinner();
        reset_targets();
    }

    void draw(Canvas& canvas) const {
        playfield_.draw(canvas);
        world_.each_arc([&](carom::BodyId, const carom::Arc<>& arc, const carom::LineBody<>& body) {
            canvas.arc(body.position, arc.radius, body.angle + arc.from, arc.sweep, 2 * body.radius, cyan);
        });
        world_.each_line([&](carom::BodyId, const carom::LineBody<>& line) { draw_line(canvas, line); });
        // A flipper makes its whole stroke in a few steps. Faint copies at the angles on its way show that as a blur.
        for (const float alpha : {0.25f, 0.5f, 0.75f}) draw_hinged(canvas, alpha, 0.4f * alpha);
        draw_hinged(canvas, 1, 1);
        world_.each_circle([&](carom::BodyId id, const carom::CircleBody<>& body) { draw_post(canvas, id, body); });
        canvas.box(plunger + Vec{-9, 14 + 18 * pull_}, plunger + Vec{9, 40}, 3, pink);
        trail_.draw(canvas, ball_radius, white.faded(0.6f));
        canvas.ball(world_.position(ball_), ball_radius, {0xe4ebf5});
        effects_.draw(canvas);

        canvas.set_view();
        canvas.text({176, 110}, 40, pink, "PINBALL");
        draw_figure(canvas, {176, 230}, "SCORE", std::to_string(score_), white);
        draw_figure(canvas, {176, 330}, "MULTIPLIER", std::to_string(multiplier_) + "x", lime);
        draw_figure(canvas, {176, 430}, "SPINS", std::to_string(turns_), amber);
        draw_figure(canvas, {176, 530}, "BALLS", std::to_string(balls_left_), cyan);
        float y = 230;
        for (const char* words : {"Hold Space to launch", "Left and Right flip", "", "Light the three top lanes",
                                  "to raise the multiplier"})
            canvas.text({976, y += 30}, 14, white.faded(0.7f), words);
        if (balls_left_ == 0) draw_banner(canvas, std::to_string(score_) + " POINTS");
    }

private:
    void add_rail(const std::vector<Vec>& points, float restitution = 0.4f) {
        world_.add_chain(points, false, {.radius = 3, .restitution = restitution, .tag = Kind::rail});
    }

    void add_curve(Vec center, float radius, float from, float to) {
        world_.add_arc({.radius = radius, .from = std::min(from, to), .sweep = std::abs(to - from)},
                       {.radius = 3, .position = center, .restitution = 0.4f, .tag = Kind::rail});
    }

    carom::BodyId add_post(Vec at, float radius, Kind kind) {
        const bool sensor = kind == Kind::rollover || kind == Kind::orbit;
        return world_.add_circle(
            {.position = at, .radius = radius, .mass = 0, .restitution = 0.6f, .sensor = sensor, .tag = kind});
    }

    // An arc is a true curve, and there is no bump where it shares an end with a line, so the ball keeps its speed.
    void build_lanes() {
        const auto on_dome = [](float radius, float angle) { return dome_center + heading(angle) * radius; };
        add_rail({{-200, 760}, {-200, 232}});
        add_curve(dome_center, 216, 180 * degree, 360 * degree);
        add_rail({{232, 232}, {232, 692}, {200, 692}}, 0);
        add_rail({{200, 760}, {200, 232}}); // the inner wall of the launch lane
        add_curve(dome_center, 184, 305 * degree, 360 * degree);
        world_.add_line({.a = on_dome(216, 308 * degree),
                         .b = on_dome(184, 305 * degree),
                         .radius = 1.5f,
                         .restitution = 0.5f,
                         .one_way = true, // a gate: out of the launch lane, and never back in
                         .tag = Kind::rail});
        add_curve(dome_center, 176, 172 * degree, 226 * degree); // the lane that leads to the spinner
        add_post(on_dome(196, 200 * degree), 8, Kind::orbit);
        for (const float x : {-58.0f, -14.0f, 30.0f, 74.0f}) add_rail({{x, 96}, {x, 128}});
        for (const float x : {-36.0f, 8.0f, 52.0f}) add_post({x, 114}, 7, Kind::rollover);
    }

    void build_side(float side) {
        const auto mirrored = [side](std::vector<Vec> points) {
            for (Vec& point : points) point.x *= side;
            return points;
        };
        const float outward = side > 0 ? 0 : pi;
        add_curve({70 * side, 360}, 130, outward, outward + 42 * degree * side); // turns a falling ball inward
        add_rail(mirrored({{170, 478}, {170, 540}}));                            // the inlane
        add_curve({100 * side, 540}, 70, outward, outward + 60 * degree * side);
        add_rail(mirrored({Vec{100, 540} + heading(60 * degree) * 70, {84, 630}})); // its run down to the flipper
        add_rail(mirrored({{136, 490}, {136, 548}, {98, 578}}));                    // the back of the slingshot
        world_.add_line({.a = {133 * side, 492},
                         .b = {97 * side, 573},
                         .radius = 4,
                         .restitution = 0.4f,
                         .tag = Kind::sling,
                         .kick = 300});

        // rotate_to drives the hinge's motor. Its torque is limited, so a flipper takes a moment to gain its speed, and
        // the ball slows it.
        const float rest = -flipper_rest * side, raised = -flipper_raised * side;
        flippers_.push_back(world_.add_line({.b = {-66 * side, 0},
                                             .radius = 8,
                                             .position = {83 * side, 637},
                                             .angle = rest,
                                             .restitution = 0.25f,
                                             .tag = Kind::flipper,
                                             .hinge = {.inertia = 6000,
                                                       .min_angle = std::min(rest, raised),
                                                       .max_angle = std::max(rest, raised),
                                                       .max_torque = 6e6f}}));
    }

    void work_plunger(bool held) {
        const bool loaded = length(world_.position(ball_) - plunger) < ball_radius;
        if (held && loaded) {
            pull_ = std::min(1.0f, pull_ + 1.5f * tick);
        } else if (pull_ > 0) {
            world_.set_velocity(ball_, {0, -1120 - 110 * pull_ - random_.between(0, 10)});
            pull_ = 0;
        }
    }

    void on_hit(const carom::Hit<>& hit) {
        const auto kind = hit.b_tag.as<Kind>();
        if (kind == Kind::bumper || kind == Kind::sling) {
            effects_.sparks(hit.point, 40, kind == Kind::bumper ? amber : pink, 8);
            if (kind == Kind::bumper) effects_.ripple(world_.position(hit.b), 28, 60, amber);
            if (kind == Kind::sling) vary_kick(hit.b);
            award(kind == Kind::bumper ? 100 : 10, hit.point);
        } else if (kind == Kind::target) {
            world_.set_active(hit.b, false);
            effects_.sparks(hit.point, 40, lime);
            award(250, hit.point);
        }
    }

    // With the same kick every time, the ball could hop from one slingshot to the other for ever.
    void vary_kick(carom::BodyId id) {
        carom::LineBody<> sling = *world_.line(id);
        sling.kick = random_.between(220, 380);
        world_.set_line(id, sling);
    }

    void on_enter(const carom::SensorEnter<>& enter) {
        if (enter.other != ball_) return;
        if (enter.sensor_tag == Kind::orbit) award(500, enter.point);
        if (enter.sensor_tag == Kind::rollover && !is_lit(enter.sensor)) {
            award(200, enter.point);
            lit_.push_back(enter.sensor);
            if (lit_.size() < 3) return;
            lit_.clear();
            ++multiplier_;
        }
        if (enter.sensor_tag == Kind::drain) {
            --balls_left_;
            world_.set_position(ball_, plunger);
            world_.set_velocity(ball_, {});
            trail_.clear();
        }
    }

    // An angle is never wrapped, so it counts the turns. Each scores, either way round.
    void score_spinner() {
        const float turned = world_.angle(spinner_) - scored_angle_;
        if (std::abs(turned) < 2 * pi) return;
        scored_angle_ += std::copysign(2 * pi, turned);
        ++turns_;
        score_ += 100 * multiplier_;
        effects_.ripple(world_.position(spinner_), 20, 48, lime);
    }

    // The bank comes back up once it is all down and the ball is out of the way.
    void reset_targets() {
        const auto standing = [this](carom::BodyId target) { return world_.active(target); };
        if (std::any_of(targets_.begin(), targets_.end(), standing) || world_.position(ball_).y < 450) return;
        for (const carom::BodyId target : targets_) world_.set_active(target, true);
        award(2000, world_.position(targets_[2]));
    }

    void award(int points, Vec at) {
        score_ += points * multiplier_;
        effects_.label(at - Vec{0, 16}, 12, white, std::to_string(points * multiplier_));
    }

    [[nodiscard]] bool is_lit(carom::BodyId id) const { return std::find(lit_.begin(), lit_.end(), id) != lit_.end(); }

    static void paint_playfield(Canvas& canvas) {
        canvas.clear({0x0b0820}, {0x1a0b2b});
        canvas.set_view(table_origin);
        canvas.glow(dome_center, {16, 620}, 460, {0x6a2cff, 0.5f});
        canvas.box({-200, 16}, {232, 1000}, 216, dark);
        canvas.glow({8, 240}, 190, pink.faded(0.4f));
        canvas.glow({0, 600}, 190, cyan.faded(0.25f));
        for (const float y : {470.0f, 500.0f, 530.0f})
            canvas.polygon(std::array<Vec, 4>{{{0, y}, {24, y + 22}, {0, y + 12}, {-24, y + 22}}}, cyan.faded(0.25f));
    }

    static void draw_line(Canvas& canvas, const carom::LineBody<>& line) {
        if (line.sensor || line.hinge.inertia > 0) return;
        const bool lit = line.kick > 0 || line.one_way;
        if (line.kick > 0) canvas.glow(line.world_a(), line.world_b(), 24, pink.faded(0.5f));
        canvas.line(line.world_a(), line.world_b(), line.radius, lit ? pink : cyan);
    }

    /// Draws the flippers and the spinner as they stood `alpha` of the way through the last step.
    void draw_hinged(Canvas& canvas, float alpha, float opacity) const {
        for (const carom::BodyId id : flippers_) {
            carom::LineBody<> flipper = *world_.line(id);
            flipper.angle = world_.interpolated_angle(id, alpha);
            canvas.glow(flipper.world_a(), flipper.world_b(), 24, amber.faded(0.3f * opacity));
            canvas.line(flipper.world_a(), flipper.world_b(), flipper.radius, amber.faded(opacity));
            canvas.disc(flipper.position, 3.5f, dark);
        }
        const Vec pivot = world_.position(spinner_);
        canvas.polygon(spinner_outline(pivot, world_.interpolated_angle(spinner_, alpha)), lime.faded(opacity));
        canvas.disc(pivot, 3.5f, dark);
    }

    void draw_post(Canvas& canvas, carom::BodyId id, const carom::CircleBody<>& body) const {
        if (body.tag == Kind::bumper) {
            canvas.glow(body.position, 60, amber.faded(0.5f));
            canvas.disc(body.position, body.radius, white);
            canvas.ball(body.position, body.radius - 4, pink);
            canvas.ring(body.position, 11, 3, amber);
        } else if (body.tag != Kind::ball) {
            const Color color = body.tag == Kind::target ? lime : amber;
            canvas.ring(body.position, body.radius, 1.5f, color.faded(0.6f));
            if (body.sensor ? is_lit(id) : body.active) canvas.ball(body.position, body.radius, color);
        }
    }

    carom::World<> world_{{.gravity = {0, 900}}};
    carom::BodyId ball_, spinner_;
    std::vector<carom::BodyId> flippers_, targets_, lit_;
    float pull_ = 0;         // of the plunger, 0 to 1
    float scored_angle_ = 0; // of the spinner, when it last scored
    int score_ = 0, multiplier_ = 1, turns_ = 0, balls_left_ = 3;
    Random random_;
    Effects effects_;
    Trail trail_;
    Backdrop playfield_{paint_playfield};
};

} // namespace

int main(int argc, char** argv) {
    return run<Pinball>(argc, argv, {"Pinball", "hold Space to launch; Left and Right, or a click on a side, flip."});
}
