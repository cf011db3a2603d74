// A pool break with no window. It tries a fan of breaks on copies of the table, plays the best one, prints its hits
// and pocketed balls, and writes the shot as an animated SVG.
#include "film.hpp"
#include "table.hpp"

#include <carom/carom.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <fstream>

namespace pool_break {
namespace {

constexpr float dt = 1.0f / 240;
constexpr int most_steps = 30 * 240;
constexpr float break_speed = 11; // m/s
constexpr std::size_t tries = 500;

// From a place behind the head string, straight at the front ball.
Table aimed(Table table, std::size_t attempt) {
    const Vec from{-0.7f, 0.45f * static_cast<float>(attempt) / tries};
    table.world.set_position(table.balls[0], from);
    table.world.set_velocity(table.balls[0], normalized(table.world.position(table.balls[1]) - from) * break_speed);
    return table;
}

// The more balls sunk the better, and between equals the livelier shot.
struct Score {
    int sunk = 0, hits = 0;
    bool operator==(const Score&) const = default;
    bool operator<(const Score& other) const { return sunk != other.sunk ? sunk < other.sunk : hits < other.hits; }
};

// Plays on a copy of the table, so nothing is lost. Sinking the cue ball scores nothing.
Score try_out(Table table) {
    Score score;
    const auto on_hit = [&](const carom::Hit<>&) { ++score.hits; };
    const auto on_pocket = [&](const carom::SensorEnter<>& enter) {
        table.world.remove(enter.other);
        ++score.sunk;
    };
    for (int step = 0; step < most_steps; ++step) {
        table.world.step(dt, on_hit, on_pocket);
        if (table.world.at_rest()) break;
    }
    return table.world.contains(table.balls[0]) ? score : Score{};
}

Table best_break() {
    const Table racked(1);
    std::array<Score, tries> scores;
    for (std::size_t attempt = 0; attempt < tries; ++attempt) scores[attempt] = try_out(aimed(racked, attempt));
    return aimed(racked, static_cast<std::size_t>(std::max_element(scores.begin(), scores.end()) - scores.begin()));
}

struct Shot {
    Film film;
    Score score;
    float seconds = 0;
};

void print_hit(const Table& table, const carom::Hit<>& hit, float time) {
    std::printf("%6.3f s  ball %2zu hits ", time, hit.a_tag.as<std::size_t>());
    if (table.world.line(hit.b)) {
        std::printf("a cushion");
    } else {
        std::printf("ball %2zu  ", hit.b_tag.as<std::size_t>());
    }
    std::printf(" at %5.2f m/s\n", hit.speed);
}

Shot play(Table& table) {
    Shot shot;
    const auto record = [&] {
        table.world.each_circle([&](carom::BodyId, const carom::CircleBody<>& body) {
            if (!body.sensor) shot.film[body.tag.as<std::size_t>()].keys.push_back({shot.seconds, body.position});
        });
    };
    const auto on_hit = [&](const carom::Hit<>& hit) {
        ++shot.score.hits;
        if (hit.speed >= 1) print_hit(table, hit, shot.seconds + hit.time);
    };
    const auto on_pocket = [&](const carom::SensorEnter<>& enter) {
        const auto number = enter.other_tag.as<std::size_t>();
        const Pocket& pocket = pockets[enter.sensor_tag.as<std::size_t>()];
        std::printf("%6.3f s  ball %2zu DROPS into the %s pocket\n", shot.seconds + enter.time, number, pocket.name);
        shot.film[number].pocket = pocket.center;
        table.world.remove(enter.other);
        ++shot.score.sunk;
    };

    record();
    for (int step = 1; step <= most_steps; ++step) {
        table.world.step(dt, on_hit, on_pocket);
        shot.seconds = static_cast<float>(step) * dt;
        record();
        if (table.world.at_rest()) break;
    }
    return shot;
}

bool every_ball_is_on_the_table_or_in_a_pocket(const Film& film) {
    for (const Track& track : film) {
        const Vec end = track.keys.back().position;
        const bool on_table =
            std::fabs(end.x) < half_table.x + cushion_depth && std::fabs(end.y) < half_table.y + cushion_depth;
        if (!on_table && !track.pocket) return false;
    }
    return true;
}

int run(const char* path) {
    Table table = best_break();
    const Score foreseen = try_out(table);
    const Vec cue_direction = normalized(table.world.velocity(table.balls[0]));

    std::printf("The best of %zu breaks, with its hits of 1 m/s and more:\n", tries);
    const Shot shot = play(table);
    std::printf("%d hits and %d balls pocketed in %.1f s.\n", shot.score.hits, shot.score.sunk, shot.seconds);

    std::ofstream file(path);
    file << animated_svg(shot.film, cue_direction);
    file.close();
    if (!file) {
        std::fprintf(stderr, "pool_break: cannot write %s\n", path);
        return 1;
    }
    std::printf("To watch it, open %s in a browser.\n", path);

    if (shot.score.sunk > 0 && shot.score == foreseen && table.world.at_rest() &&
        every_ball_is_on_the_table_or_in_a_pocket(shot.film))
        return 0;
    std::fprintf(stderr, "pool_break: the shot did not end as it did on the copy, with every ball at rest or sunk\n");
    return 1;
}

} // namespace
} // namespace pool_break

int main(int argc, char** argv) {
    if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
        std::fprintf(stderr, "usage: pool_break [FILE.svg]\n");
        return 2;
    }
    return pool_break::run(argc == 2 ? argv[1] : "pool_break.svg");
}
