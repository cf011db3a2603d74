// Pool: reds against yellows, with an aim line, and a computer that tries 1,000 shots on copies of the world.

#include "window/window.hpp"

#include <array>

namespace {

using namespace window;

enum Kind { red, yellow, eight, cue_ball, pocket, cushion };

// Lengths are in pixels, from the middle of the table.
constexpr Vec table_center{576, 392};
constexpr Vec cue_spot{-240, 0};
constexpr float ball_radius = 13;
constexpr float top_speed = 2300;
constexpr int shots_to_try = 1000;
constexpr int shots_per_tick = 10;
constexpr float computer_wobble = 0.003f; // radians; a copy predicts exactly, so without this it would never miss
constexpr std::array<Color, 4> colors{{{0xe5383b}, {0xffc531}, {0x202028}, {0xf6f2e8}}};
constexpr std::array<Vec, 6> pockets{{{-488, -248}, {0, -264}, {488, -248}, {-488, 248}, {0, 264}, {488, 248}}};

/// The cushions and the throats of the pockets, as one loop mirrored from a quarter.
std::vector<Vec> cushion_outline() {
    std::vector<Vec> points{{18, 280}, {20, 256}, {28, 240}, {444, 240}, {480, 276}, {516, 240}, {480, 204}};
    for (const Vec mirror : {Vec{1, -1}, Vec{-1, 1}})
        for (std::size_t i = points.size(); i-- > 0;)
            points.push_back({points[i].x * mirror.x, points[i].y * mirror.y});
    return points;
}

/// A plain value: copy it, and the copy plays on without touching the original.
struct Table {
    carom::World<> world;
    carom::BodyId cue;
    std::array<int, 4> left{7, 7, 1, 1}; // of each kind of ball

    explicit Table(Random& random) {
        world.add_chain(cushion_outline(), true, {.restitution = 0.8f, .tag = cushion});
        for (const Vec at : pockets)
            world.add_circle({.position = at, .radius = 12, .mass = 0, .sensor = true, .tag = pocket});
        int count = 0;
        for (int row = 0; row < 5; ++row)
            for (int seat = -row; seat <= row; seat += 2) {
                const Vec offset = Vec{1.7321f * static_cast<float>(row), static_cast<float>(seat)};
                const Vec slack = random.direction() * 1.1f; // a perfect rack sends off only its corner balls
                const Kind kind = row == 2 && seat == 0 ? eight : Kind(count++ % 2);
                add_ball(Vec{220, 0} + offset * (ball_radius + 1.15f) + slack, kind);
            }
        cue = add_ball(cue_spot, cue_ball);
    }

    carom::BodyId add_ball(Vec at, Kind kind) {
        return world.add_circle({.position = at,
                                 .radius = ball_radius,
                                 .restitution = 0.98f,
                                 .linear_damping = 0.6f,
                                 .deceleration = 36,
                                 .tag = kind});
    }

    void step(Effects* effects = nullptr) {
        world.step(tick, [&](const carom::SensorEnter<>& e) {
            const auto kind = e.other_tag.as<Kind>();
            if (effects != nullptr) effects->ripple(world.position(e.sensor), 16, 60, colors[kind]);
            world.remove(e.other);
            --left[kind];
        });
    }

    void replace_cue_ball() {
        Vec at = cue_spot;
        while (world.nearest(at, ball_radius + 1)) at.x += 2;
        cue = add_ball(at, cue_ball);
        left[cue_ball] = 1;
    }

    /// Whether the shot that potted the eight wins: it must come last, and without the cue ball.
    [[nodiscard]] bool won_by(Kind player) const { return left[player] == 0 && left[cue_ball] == 1; }
};

void paint_room(Canvas& canvas) {
    canvas.clear({0x1c1a24}, {0x0e0d13});
    canvas.set_view(table_center);
    canvas.box({-540, -294}, {540, 310}, 44, black.faded(0.4f));
    canvas.box({-534, -296}, {534, 296}, 38, {0x7a4524});
    canvas.box({-528, -290}, {528, 290}, 33, {0x5c311a});
    canvas.box({-498, -258}, {498, 258}, 6, {0x0c5a3c});
    canvas.polygon(cushion_outline(), {0x12774f});
    canvas.glow({-220, 0}, {220, 0}, 270, {0x5fe0a0, 0.22f});
    canvas.line({cue_spot.x, -239}, {cue_spot.x, 239}, 0.6f, white.faded(0.2f));
    for (const Vec at : pockets) canvas.disc(at, 29, {0xb99a5b});
    for (const Vec at : pockets) canvas.disc(at, 26, {0x08080b});
    for (const float side : {-1.0f, 1.0f}) {
        for (const float x : {-360.0f, -240.0f, -120.0f, 120.0f, 240.0f, 360.0f})
            canvas.disc({x, 275 * side}, 3, colors[3]);
        for (const float y : {-120.0f, 0.0f, 120.0f}) canvas.disc({514 * side, y}, 3, colors[3]);
    }
}

class Pool {
public:
    explicit Pool(std::uint32_t seed) : random_(seed) {}

    void update(const Input& input) {
        effects_.update();
        if (table_.left[eight] == 0 && !rolling_) return;
        if (rolling_) {
            table_.step(&effects_);
            if (table_.world.at_rest()) end_turn();
        } else if (player_ == red) {
            take_aim(input);
        } else {
            think();
        }
    }

    void draw(Canvas& canvas) const {
        room_.draw(canvas);
        const bool over = table_.left[eight] == 0 && !rolling_;
        if (!rolling_ && !over) draw_aim(canvas);
        table_.world.each_circle([&](carom::BodyId, const carom::CircleBody<>& body) {
            if (body.sensor) return;
            canvas.glow(body.position + Vec{3, 5}, 24, black.faded(0.9f));
            canvas.ball(body.position, body.radius, colors[body.tag.as<Kind>()]);
            if (body.tag != eight) return;
            canvas.disc(body.position, 6.5f, colors[cue_ball]);
            canvas.text(body.position, 7, black, "8");
        });
        effects_.draw(canvas);
        draw_score(canvas);
        if (over) draw_banner(canvas, table_.won_by(player_) == (player_ == red) ? "YOU WIN" : "THE COMPUTER WINS");
    }

private:
    void take_aim(const Input& input) {
        const Vec toward = input.pointer - table_center - table_.world.position(table_.cue);
        if (toward != Vec{}) aim_ = normalized(toward);
        if (input.held(Key::pointer)) {
            power_ = std::min(1.0f, power_ + tick / 1.3f);
        } else if (power_ > 0) {
            shoot();
        }
    }

    // A few trials a tick keep the window alive. Each is a whole shot, played to rest by the real rules.
    void think() {
        std::vector<Vec> targets;
        const Kind wanted = table_.left[yellow] > 0 ? yellow : eight;
        table_.world.each_circle([&](carom::BodyId, const carom::CircleBody<>& body) {
            if (body.tag == wanted) targets.push_back(body.position - table_.world.position(table_.cue));
        });
        for (int i = 0; i < shots_per_tick; ++i, ++shots_tried_) {
            const Vec target = targets[random_.below(targets.size())];
            const Vec aim = normalized(target + perp(normalized(target)) * random_.between(-2, 2) * ball_radius);
            const float power = random_.between(0.25f, 0.8f);
            trial_ = table_;
            trial_.world.set_velocity(trial_.cue, aim * (power * top_speed));
            do trial_.step();
            while (!trial_.world.at_rest());

            const float score = score_of(trial_) - power;
            if (shots_tried_ > 0 && score <= best_score_) continue;
            best_score_ = score;
            aim_ = aim;
            power_ = power;
        }
        if (shots_tried_ < shots_to_try) return;
        aim_ = rotated(aim_, random_.between(-computer_wobble, computer_wobble));
        shoot();
    }

    static float score_of(const Table& after) {
        if (after.left[eight] == 0) return after.won_by(yellow) ? 1000 : -1000;
        return static_cast<float>(10 * (after.left[red] - after.left[yellow]) + 30 * after.left[cue_ball]);
    }

    void shoot() {
        table_.world.set_velocity(table_.cue, aim_ * (power_ * top_speed));
        left_before_ = table_.left[player_];
        rolling_ = true;
        power_ = 0;
        shots_tried_ = 0;
    }

    void end_turn() {
        rolling_ = false;
        if (table_.left[eight] == 0) return;
        const bool scratched = table_.left[cue_ball] == 0;
        if (scratched) table_.replace_cue_ball();
        if (scratched || table_.left[player_] == left_before_) player_ = player_ == red ? yellow : red;
    }

    // predict holds the other balls still, so its path is true only as far as the first one that it meets.
    void draw_aim(Canvas& canvas) const {
        const Vec ball = table_.world.position(table_.cue);
        const float speed = std::max(power_, 0.5f) * top_speed;
        Vec from = ball;
        for (const auto& bounce : table_.world.predict(table_.cue, aim_ * speed, 5, 3).bounces) {
            canvas.line(from, bounce.center, 0.9f, white.faded(0.6f));
            canvas.ring(bounce.center, ball_radius, 1.4f, white.faded(0.6f));
            from = bounce.center;
            if (bounce.tag == cushion) continue;
            const Vec struck = table_.world.position(bounce.body);
            canvas.line(struck, struck + normalized(struck - from) * 90, 1.2f, colors[bounce.tag.as<Kind>()]);
            break;
        }
        const Vec tip = ball - aim_ * (22 + 90 * power_);
        canvas.line(tip + Vec{4, 8}, tip + Vec{6, 14} - aim_ * 380, 4, black.faded(0.25f));
        canvas.line(tip, tip - aim_ * 10, 3, {0x7cc4ff});
        canvas.line(tip - aim_ * 6, tip - aim_ * 240, 3.4f, {0xe9cf9c});
        canvas.line(tip - aim_ * 240, tip - aim_ * 380, 4.8f, {0x33202a});
    }

    void draw_score(Canvas& canvas) const {
        canvas.set_view();
        for (const Kind side : {red, yellow}) {
            const float edge = side == red ? 60 : 1092;
            const float inward = side == red ? 1 : -1;
            canvas.text({edge, 28}, 14, white.faded(side == player_ ? 1 : 0.35f), side == red ? "YOU" : "COMPUTER",
                        side == red ? Align::left : Align::right);
            for (int i = 0; i < 7; ++i)
                canvas.ball({edge + inward * static_cast<float>(10 + 25 * i), 60}, 10,
                            i < table_.left[side] ? colors[side] : white.faded(0.08f));
        }
        if (rolling_) return;
        canvas.text({576, 30}, 14, white.faded(0.8f),
                    player_ == red ? "Point to aim, hold for power, let go to shoot"
                                   : std::to_string(shots_tried_) + " shots tried");
        canvas.line({456, 60}, {696, 60}, 4, white.faded(0.1f));
        canvas.line({456, 60}, {456 + 240 * power_, 60}, 4, colors[player_]);
    }

    Random random_;
    Table table_{random_};
    Table trial_ = table_; // kept, since assigning over a warm world allocates nothing
    Kind player_ = red;
    bool rolling_ = false;
    int left_before_ = 0; // of the player's balls, when the shot began
    Vec aim_{1, 0};
    float power_ = 0; // 0 to 1
    int shots_tried_ = 0;
    float best_score_ = 0;
    Effects effects_;
    Backdrop room_{paint_room};
};

} // namespace

int main(int argc, char** argv) {
    return run<Pool>(argc, argv, {"Pool", "point to aim, hold the button for power, let go to shoot."});
}
