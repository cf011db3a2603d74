// Breakout: a paddle that follows the mouse, and a power-up that sends the ball straight through the bricks.

#include "window/window.hpp"

#include <array>
#include <unordered_map>

namespace {

using namespace window;

/// Each is both a tag and a collision category.
enum Kind : std::uint32_t { wall = 1, paddle = 2, ball = 4, brick = 8, pierce = 16, split = 32, drain = 64 };

// Lengths are in pixels.
constexpr float left_edge = 40, right_edge = 1112, top_edge = 76, paddle_y = 668;
constexpr float paddle_reach = 56, paddle_radius = 9, ball_radius = 8;
constexpr Vec brick_half{34, 12};
constexpr float pierce_time = 7;
constexpr std::size_t most_balls = 12;
constexpr Color fire{0xff8a2b}, mint{0x5cf2c0};
constexpr std::array<Color, 8> row_colors{
    {{0xff4d6d}, {0xff7b47}, {0xffb63d}, {0xf2e04b}, {0x6fe06a}, {0x3fd4d9}, {0x4f9bff}, {0x9a6bff}}};

class Breakout {
public:
    explicit Breakout(std::uint32_t seed) : random_(seed) {
        world_.add_chain({{left_edge, 800}, {left_edge, top_edge}, {right_edge, top_edge}, {right_edge, 800}}, false,
                         {.category = wall, .tag = wall});
        world_.add_line(carom::LineBody<>::horizontal(750, {.sensor = true, .category = drain, .tag = drain}));
        paddle_ = world_.add_line({.a = {-paddle_reach, 0},
                                   .b = {paddle_reach, 0},
                                   .radius = paddle_radius,
                                   .position = {576, paddle_y},
                                   .category = paddle,
                                   .tag = paddle});
        next_round();
    }

    void update(const Input& input) {
        effects_.update();
        if (lives_ == 0) return;
        // move_to sweeps the paddle, so however fast the mouse is, the paddle cannot jump over a ball.
        constexpr float margin = paddle_reach + paddle_radius;
        world_.move_to(paddle_, {std::clamp(input.pointer.x, left_edge + margin, right_edge - margin), paddle_y});
        if (balls_.empty() && input.pressed(Key::pointer)) add_ball(serving_spot(), {random_.between(-0.5f, 0.5f), -1});

        pierce_left_ = std::max(0.0f, pierce_left_ - tick);
        for (auto& [id, trail] : balls_) {
            steady(id);
            trail.follow(world_.position(id));
        }
        world_.step(
            tick, [this](const carom::Hit<>& hit) { on_hit(hit); },
            [this](const carom::SensorEnter<>& enter) { on_enter(enter); });
        if (bricks_.empty()) next_round();
    }

    void draw(Canvas& canvas) const {
        canvas.clear({0x0c1024}, {0x171233});
        canvas.box({left_edge - 4, top_edge - 4}, {right_edge + 4, 800}, 8, {0x3b4585});
        canvas.box({left_edge, top_edge}, {right_edge, 800}, 4, {0x0b0e20});
        for (const auto& [id, color] : bricks_) {
            const Vec at = world_.position(id);
            canvas.box(at - brick_half, at + brick_half, 4, color.toward(black, 0.3f));
            canvas.box(at - brick_half, at + brick_half - Vec{0, 4}, 4, color);
            canvas.line(at - Vec{28, 8}, at + Vec{28, -8}, 1, white.faded(0.35f));
        }
        const auto bat = world_.line(paddle_);
        canvas.glow(bat->world_a(), bat->world_b(), 36, {0x4f9bff, 0.6f});
        canvas.line(bat->world_a(), bat->world_b(), bat->radius, {0xdfe9ff});

        const Color ball_color = pierce_left_ > 0 ? fire : white;
        for (const auto& [id, trail] : balls_) trail.draw(canvas, ball_radius * (pierce_left_ > 0 ? 2 : 1), ball_color);
        world_.each_circle([&](carom::BodyId, const carom::CircleBody<>& body) {
            const Color color = body.tag == ball ? ball_color : body.tag == pierce ? fire : mint;
            canvas.glow(body.position, 3 * body.radius, color.faded(0.5f));
            canvas.ball(body.position, body.radius, color);
            if (body.tag != ball) canvas.text(body.position, 12, black, body.tag == pierce ? "P" : "3");
        });
        effects_.draw(canvas);

        draw_figure(canvas, {left_edge, 16}, "SCORE", std::to_string(score_), white, Align::left);
        draw_figure(canvas, {576, 16}, "ROUND", std::to_string(round_), white);
        draw_figure(canvas, {right_edge, 16}, "LIVES", std::to_string(lives_), white, Align::right);
        if (pierce_left_ > 0) canvas.line({700, 46}, {700 + 240 * pierce_left_ / pierce_time, 46}, 4, fire);
        if (lives_ == 0) return draw_banner(canvas, std::to_string(score_) + " POINTS");
        if (!balls_.empty()) return;
        canvas.ball(serving_spot(), ball_radius, white);
        canvas.text({576, 520}, 18, white.faded(0.7f), "Click to serve");
    }

private:
    struct Ball {
        carom::BodyId id;
        Trail trail{};
    };

    // A box is one body, and so one event, whichever side or corner the ball meets.
    void next_round() {
        ++round_;
        world_.each_circle([this](carom::BodyId id, const carom::CircleBody<>&) { world_.remove(id); });
        balls_.clear();
        for (std::size_t row = 0; row < row_colors.size(); ++row)
            for (std::size_t column = 0; column < 14; ++column) {
                if (round_ > 1 && (row + std::min(column, 13 - column)) % (round_ % 3 + 2) == 0) continue;
                const Vec at{108 + 72 * static_cast<float>(column), 160 + 28 * static_cast<float>(row)};
                const carom::BodyId id = world_.add_box(brick_half, {.position = at, .category = brick, .tag = brick});
                bricks_[id] = row_colors[row];
            }
    }

    [[nodiscard]] Vec serving_spot() const {
        return world_.position(paddle_) - Vec{0, paddle_radius + ball_radius + 1};
    }

    void add_ball(Vec at, Vec direction) {
        balls_.push_back({world_.add_circle({.position = at,
                                             .radius = ball_radius,
                                             .velocity = direction,
                                             .gravity_scale = 0,
                                             .category = ball,
                                             .mask = wall | paddle | brick | drain,
                                             .tag = ball})});
    }

    // Arcade rules on top of the physics: one speed, and never so flat that the player has to wait.
    void steady(carom::BodyId id) {
        carom::CircleBody<> body = *world_.circle(id);
        Vec direction = normalized(body.velocity);
        direction.y = std::copysign(std::max(std::abs(direction.y), 0.3f), direction.y);
        body.velocity = normalized(direction) * (480 + 50 * static_cast<float>(round_));
        body.sense_mask = pierce_left_ > 0 ? brick : 0u; // to bricks it is now a sensor, and to all else still solid
        world_.set_circle(id, body);
    }

    void on_hit(const carom::Hit<>& hit) {
        if (hit.b_tag == brick) smash(hit.b);
        if (hit.b_tag != paddle) return;
        if (hit.a_tag == ball && hit.normal.y > 0) {
            const float off_center = (hit.point.x - world_.position(paddle_).x) / paddle_reach;
            world_.set_velocity(hit.a, heading(std::clamp(off_center, -1.1f, 1.1f) - pi / 2));
        }
        if (hit.a_tag == pierce) {
            pierce_left_ = pierce_time;
            effects_.label(hit.point, 16, fire, "PIERCE");
        }
        if (hit.a_tag == split) {
            for (const float lean : {-0.5f, 0.5f})
                if (balls_.size() < most_balls) add_ball(serving_spot(), {lean, -1});
            effects_.label(hit.point, 16, mint, "TWO MORE");
        }
    }

    void on_enter(const carom::SensorEnter<>& enter) {
        if (enter.other_tag == brick) smash(enter.other);
        if (enter.sensor_tag != drain || enter.other_tag != ball) return;
        world_.remove(enter.other);
        std::erase_if(balls_, [&](const Ball& one) { return one.id == enter.other; });
        if (balls_.empty()) --lives_;
    }

    // Once a brick is removed, carom drops any later event about it, so two balls cannot both score it.
    void smash(carom::BodyId id) {
        const Vec at = world_.position(id);
        effects_.sparks(at, 60, bricks_.at(id));
        world_.remove(id);
        bricks_.erase(id);
        score_ += 10;
        if (random_.below(7) != 0) return;
        const Kind gift = random_.below(2) == 0 ? pierce : split;
        world_.add_circle({.position = at,
                           .radius = 13,
                           .remove_on_hit = true,
                           .category = gift,
                           .mask = paddle | drain,
                           .tag = gift});
    }

    carom::World<> world_{{.gravity = {0, 160}}}; // only the power-ups feel it
    carom::BodyId paddle_;
    std::vector<Ball> balls_;
    std::unordered_map<carom::BodyId, Color> bricks_;
    float pierce_left_ = 0; // seconds
    std::size_t round_ = 0;
    int score_ = 0, lives_ = 3;
    Random random_;
    Effects effects_;
};

} // namespace

int main(int argc, char** argv) {
    return run<Breakout>(argc, argv, {"Breakout", "move the mouse to steer the paddle, and click to serve."});
}
