// The pilot tries a fan of clicks. For each it supposes that everything flies straight for a second, and it takes the
// one that gets nearest to a star with the least danger. A chart of distances leads it round walls and fixed lasers.

#include "polar/pilot.hpp"

#include "polar/tuning.hpp"

#include <queue>

namespace polar {
namespace {

constexpr int ticks_between_clicks = 15;
constexpr float cell_size = 0.5f;
constexpr float cruising_speed = 6;
constexpr float clearance = 0.45f;  // the gap it likes to keep from a hazard
constexpr float danger_cost = 12;   // of touching one, in units of distance
constexpr float unreachable = 1000; // likewise
constexpr float sample_time = 0.06f;
constexpr int samples = 18;

} // namespace

struct Pilot::View {
    explicit View(const Game& game) : arena(game.level().arena), hero(game.world().position(game.hero())) {
        game.world().each_circle([&](carom::BodyId, const carom::CircleBody<>& body) {
            if (body.tag == Kind::star) stars.push_back(body.position);
            if (body.tag == Kind::turret) turrets.push_back(body.position);
            if (body.tag == Kind::mob || body.tag == Kind::shot) missiles.push_back(body);
        });
        game.world().each_line([&](carom::BodyId, const carom::LineBody<>& body) {
            if (body.tag == Kind::wall) walls.push_back({body.world_a(), body.world_b()});
            if (body.tag == Kind::laser) lasers.push_back(body);
        });
    }

    /// From the edge of a hero at `point` to the nearest thing that it would bounce off.
    [[nodiscard]] float gap_to_solids(Vec point) const {
        float gap = std::min({point.x, point.y, arena.x - point.x, arena.y - point.y});
        for (const auto& [a, b] : walls)
            gap = std::min(gap, window::distance_to_segment(point, a, b) - tuning::wall_radius);
        for (const Vec turret : turrets) gap = std::min(gap, length(point - turret) - tuning::turret_radius);
        return gap - tuning::hero_radius;
    }

    /// Likewise to the nearest hazard, `time` seconds from now, or to the nearest that never moves.
    [[nodiscard]] float gap_to_hazards(Vec point, std::optional<float> time) const {
        float gap = unreachable;
        for (const carom::LineBody<>& laser : lasers) {
            if (!time && laser.angular_velocity != 0) continue;
            const Vec arm = window::rotated(laser.b, laser.angle + laser.angular_velocity * time.value_or(0));
            gap = std::min(gap, window::distance_to_segment(point - laser.position, -arm, arm));
        }
        for (const carom::CircleBody<>& body : missiles)
            if (time) gap = std::min(gap, length(point - body.position - body.velocity * *time) - body.radius);
        return gap - tuning::hero_radius;
    }

    Vec arena, hero;
    std::vector<Vec> stars, turrets;
    std::vector<Wall> walls;
    std::vector<carom::CircleBody<>> missiles;
    std::vector<carom::LineBody<>> lasers;
};

std::optional<Vec> Pilot::click(const Game& game) {
    if (ticks_++ % ticks_between_clicks != 0) return std::nullopt;
    const View view(game);
    if (distance_.empty() || view.stars != charted_stars_) chart(view);

    constexpr int directions = 16;
    const Vec velocity = game.world().velocity(game.hero());
    float least_cost = cost_of(view, velocity) - 0.1f; // a click must be worth making
    std::optional<Vec> best;
    for (int i = 0; i < directions; ++i) {
        const Vec direction = window::heading(2 * window::pi * static_cast<float>(i) / directions);
        for (const float strength : {0.2f, 0.45f, 0.7f, 0.92f}) {
            const Vec point = view.hero + direction * (tuning::pull_reach * (1 - strength));
            if (point.x < 0 || point.y < 0 || point.x > view.arena.x || point.y > view.arena.y) continue;
            const float cost = cost_of(view, velocity + direction * (tuning::pull_impulse * strength));
            if (cost >= least_cost) continue;
            least_cost = cost;
            best = point;
        }
    }
    return best;
}

float Pilot::cost_of(const View& view, Vec velocity) const {
    float cost = 3 * std::max(0.0f, length(velocity) - cruising_speed);
    Vec point = view.hero;
    float nearest = unreachable;
    for (int i = 1; i <= samples; ++i) {
        const Vec next = point + velocity * sample_time;
        if (view.gap_to_solids(next) >= 0) point = next;
        // Soon matters more than late, since there will be another click before then.
        const float urgency = 1 - static_cast<float>(i - 1) / samples;
        const float gap = view.gap_to_hazards(point, static_cast<float>(i) * sample_time);
        cost += danger_cost * urgency * urgency * std::clamp(1 - gap / clearance, 0.0f, 1.5f);
        // A pass that just misses a star must not look as good as one that takes it.
        const float distance = distance_[cell_at(point)];
        nearest = distance <= cell_size ? -2 : std::min(nearest, distance);
        cost += (nearest < 0 ? -2 : (nearest + distance) / 2) / samples;
    }
    return cost;
}

std::size_t Pilot::cell_at(Vec point) const {
    const auto index = [](float coordinate, std::size_t count) {
        return std::min(static_cast<std::size_t>(std::max(0.0f, coordinate / cell_size + 0.5f)), count - 1);
    };
    return index(point.y, rows_) * columns_ + index(point.x, columns_);
}

// Dijkstra's algorithm, outward from all the stars at once.
void Pilot::chart(const View& view) {
    charted_stars_ = view.stars;
    columns_ = static_cast<std::size_t>(view.arena.x / cell_size) + 1;
    rows_ = static_cast<std::size_t>(view.arena.y / cell_size) + 1;
    distance_.assign(columns_ * rows_, unreachable);

    using Visit = std::pair<float, std::size_t>;
    std::priority_queue<Visit, std::vector<Visit>, std::greater<>> frontier;
    const auto reach = [&](Vec point, float distance) {
        const std::size_t cell = cell_at(point);
        if (distance >= distance_[cell]) return;
        distance_[cell] = distance;
        frontier.emplace(distance, cell);
    };
    for (const Vec star : view.stars) reach(star, 0);
    while (!frontier.empty()) {
        const auto [distance, cell] = frontier.top();
        frontier.pop();
        if (distance > distance_[cell]) continue;
        const std::size_t row = cell / columns_;
        const Vec point = Vec{static_cast<float>(cell % columns_), static_cast<float>(row)} * cell_size;
        const float gap = std::min(view.gap_to_solids(point), view.gap_to_hazards(point, std::nullopt) - clearance);
        const float toll = gap < -0.3f ? 60.0f : gap < 0.1f ? 2.0f : 1.0f;
        for (const float dx : {-cell_size, 0.0f, cell_size})
            for (const float dy : {-cell_size, 0.0f, cell_size})
                reach(point + Vec{dx, dy}, distance + toll * length(Vec{dx, dy}));
    }
}

} // namespace polar
