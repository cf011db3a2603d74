#include "film.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <locale>
#include <ostream>
#include <sstream>

namespace pool_break {
namespace {

// The picture is in millimetres, with y down.
constexpr float millimetres = 1000;
constexpr float rail_width = 0.1f;
constexpr float wind_up = 1.2f; // seconds of film before the cue strikes,
constexpr float linger = 1.5f;  // and after the last ball stops
constexpr float drop = 0.25f;   // seconds for a ball to vanish down a pocket

// By number; 9 to 15 are striped in the colours of 1 to 7.
constexpr std::array<const char*, 9> colours{"#f7f3e8", "#f6c515", "#1d4fc4", "#dc2b25", "#5e2d91",
                                             "#f47a1c", "#12a150", "#86202a", "#16161a"};

const char* colour_of(std::size_t number) { return colours[number > 8 ? number - 8 : number]; }

long mm(float metres) { return std::lround(metres * millimetres); }

std::ostream& operator<<(std::ostream& out, Vec point) { return out << mm(point.x) << ',' << mm(-point.y); }

// Keeps only the keys that a straight run between their neighbours would miss by more than a millimetre.
std::vector<Key> thinned(const std::vector<Key>& keys) {
    const auto straight = [&](std::size_t first, std::size_t last) {
        for (std::size_t i = first + 1; i < last; ++i) {
            const float share = (keys[i].time - keys[first].time) / (keys[last].time - keys[first].time);
            const Vec between = keys[first].position + (keys[last].position - keys[first].position) * share;
            if (length(between - keys[i].position) > 1 / millimetres) return false;
        }
        return true;
    };
    std::vector<Key> kept{keys.front()};
    std::size_t anchor = 0;
    for (std::size_t i = 1; i < keys.size(); ++i) {
        if (i + 1 < keys.size() && straight(anchor, i + 1)) continue;
        kept.push_back(keys[i]);
        anchor = i;
    }
    return kept;
}

class Painter {
public:
    explicit Painter(float shot_seconds) : end_(shot_seconds + linger) { out_.imbue(std::locale::classic()); }

    std::string paint(const Film& film, Vec cue_direction) {
        const Vec half = half_table + Vec{cushion_depth + rail_width, cushion_depth + rail_width};
        out_ << "<svg xmlns='http://www.w3.org/2000/svg' stroke='none' width='900' height='"
             << std::lround(900 * half.y / half.x) << "' viewBox='" << Vec{-half.x, half.y} << ',' << mm(2 * half.x)
             << ',' << mm(2 * half.y) << "'>\n"
             << "<title>A pool break, simulated by carom</title>\n"
             << definitions;
        table(half);
        for (std::size_t number = 0; number < film.size(); ++number) trail(number, thinned(film[number].keys));
        for (std::size_t number = 0; number < film.size(); ++number) ball(number, film[number]);
        cue(film[0].keys.front().position, cue_direction);
        out_ << "</svg>\n";
        return out_.str();
    }

private:
    // The gradients come through a style sheet, so a viewer too simple for them shows flat colours and not black.
    static constexpr const char* definitions = R"(<style>
svg .cloth{fill:url(#cloth-shade)} svg .wood{fill:url(#wood-shade)} svg .gloss{fill:url(#gloss-shade)}
</style>
<defs>
<radialGradient id='cloth-shade' r='.75'><stop stop-color='#1c8a86'/>
<stop offset='1' stop-color='#0d5560'/></radialGradient>
<linearGradient id='wood-shade' x2='0' y2='1'><stop stop-color='#68391f'/><stop offset='1' stop-color='#462412'/>
</linearGradient>
<radialGradient id='gloss-shade' cx='.36' cy='.3' r='.75'><stop stop-color='#fff' stop-opacity='.6'/>
<stop offset='.35' stop-color='#fff' stop-opacity='0'/><stop offset='1' stop-opacity='.4'/></radialGradient>
</defs>
)";

    template <class Value> struct Pose {
        float time; // seconds since the cue struck
        Value value;
    };

    // Runs an attribute through its poses, and holds the first and the last to the ends of the film.
    template <class Value> void animate(const char* what, std::vector<Pose<Value>> poses) {
        poses.insert(poses.begin(), {-wind_up, poses.front().value});
        poses.push_back({end_, poses.back().value});
        out_ << '<' << what << " dur='" << wind_up + end_ << "s' repeatCount='indefinite' keyTimes='";
        for (const auto& pose : poses)
            out_ << (&pose == poses.data() ? "" : ";") << (wind_up + pose.time) / (wind_up + end_);
        out_ << "' values='";
        for (const auto& pose : poses) out_ << (&pose == poses.data() ? "" : ";") << pose.value;
        out_ << "'/>\n";
    }

    void move(const std::vector<Pose<Vec>>& poses) {
        animate("animateTransform attributeName='transform' type='translate'", poses);
    }

    void disc(Vec center, float radius, const char* fill) {
        out_ << "<circle cx='" << mm(center.x) << "' cy='" << mm(-center.y) << "' r='" << radius * millimetres
             << "' fill='" << fill << "'/>";
    }

    void slab(Vec half, float rounding, const char* look, const char* fill) {
        out_ << "<rect x='" << mm(-half.x) << "' y='" << mm(-half.y) << "' width='" << mm(2 * half.x) << "' height='"
             << mm(2 * half.y) << "' rx='" << mm(rounding) << "' class='" << look << "' fill='" << fill << "'/>\n";
    }

    void table(Vec half) {
        slab(half, rail_width, "wood", "#572e18");
        slab(half_table + Vec{cushion_depth, cushion_depth}, pocket_radius, "cloth", "#157073");
        for (const Pocket& pocket : pockets) disc(pocket.center, pocket_radius, "#08090b");
        for (const auto& cushion : cushions()) {
            out_ << "\n<polygon fill='#0a4650' points='";
            for (const Vec corner : cushion) out_ << corner << ' ';
            out_ << "'/>";
        }
        // The sights on the rails, an eighth of the table's length apart.
        const Vec rail = half - Vec{rail_width / 2, rail_width / 2};
        const float spacing = half_table.x / 4;
        for (const float side : {-1.0f, 1.0f}) {
            for (const float i : {-3.0f, -2.0f, -1.0f, 1.0f, 2.0f, 3.0f})
                disc({i * spacing, side * rail.y}, 0.007f, "#ead9b5");
            for (const float i : {-1.0f, 0.0f, 1.0f}) disc({side * rail.x, i * spacing}, 0.007f, "#ead9b5");
        }
        out_ << '\n';
    }

    // The whole path is one dash, which slides out from under the ball.
    void trail(std::size_t number, const std::vector<Key>& keys) {
        constexpr long dash = 100'000;
        std::vector<Pose<long>> offsets;
        float travelled = 0;
        out_ << "<polyline fill='none' stroke='" << colour_of(number) << "' stroke-opacity='.5' stroke-width='6' "
             << "stroke-linejoin='round' stroke-dasharray='" << dash << "' stroke-dashoffset='" << dash << "' points='";
        for (std::size_t i = 0; i < keys.size(); ++i) {
            if (i > 0) travelled += length(keys[i].position - keys[i - 1].position);
            offsets.push_back({keys[i].time, dash - mm(travelled)});
            out_ << keys[i].position << ' ';
        }
        out_ << "'>\n";
        animate("animate attributeName='stroke-dashoffset'", offsets);
        out_ << "</polyline>\n";
    }

    void ball(std::size_t number, const Track& track) {
        std::vector<Pose<Vec>> path;
        for (const Key& key : thinned(track.keys)) path.push_back({key.time, key.position});
        const float last = path.back().time;
        if (track.pocket) path.push_back({last + drop / 3, *track.pocket});

        out_ << "<g transform='translate(" << path.front().value << ")'>\n";
        move(path);
        out_ << "<g>";
        if (track.pocket)
            animate<int>("animateTransform attributeName='transform' type='scale'", {{last, 1}, {last + drop, 0}});
        face(number);
        out_ << "</g></g>\n";
    }

    void face(std::size_t number) {
        disc({0.005f, -0.007f}, ball_radius, "rgba(0,0,0,.3)");
        disc({}, ball_radius, colour_of(number > 8 ? 0 : number));
        if (number > 8) {
            // The corners of a 3-4-5 triangle lie on the ball's edge.
            const float r = ball_radius * millimetres, x = 0.8f * r, y = 0.6f * r;
            out_ << "<path fill='" << colour_of(number) << "' d='M" << x << ',' << -y << 'A' << r << ',' << r
                 << " 0 0 1 " << x << ',' << y << 'H' << -x << 'A' << r << ',' << r << " 0 0 1 " << -x << ',' << -y
                 << "Z'/>";
        }
        if (number > 0) {
            disc({}, 0.45f * ball_radius, colour_of(0));
            out_ << "<text y='6' font-family='sans-serif' font-size='17' font-weight='bold' text-anchor='middle'>"
                 << number << "</text>";
        }
        out_ << "<circle r='" << ball_radius * millimetres << "' class='gloss' fill='none'/>";
    }

    void cue(Vec ball, Vec direction) {
        const auto behind = [&](float distance) { return ball - direction * (ball_radius + distance); };
        out_ << "<g transform='translate(" << behind(0.02f) << ")'>\n";
        move({{-1, behind(0.02f)},
              {-0.25f, behind(0.22f)},
              {-0.05f, behind(0.23f)},
              {0, behind(0)},
              {0.1f, behind(-0.12f)}});
        animate<int>("animate attributeName='opacity'", {{0.2f, 1}, {0.6f, 0}});
        out_ << "<g transform='rotate(" << std::atan2(-direction.y, direction.x) * 57.29578f << ")'>"
             << "<path fill='#e6c58e' d='M0,-7V7L-1400,15V-15Z'/><path fill='#f7f3e8' d='M0,-7V7H-30V-7Z'/>"
             << "<path fill='#3d7fd0' d='M0,-7V7H-8V-7Z'/></g></g>\n";
    }

    std::ostringstream out_;
    float end_; // seconds from the strike to the end of the film
};

} // namespace

std::string animated_svg(const Film& film, Vec cue_direction) {
    float seconds = 0;
    for (const Track& track : film) seconds = std::max(seconds, track.keys.back().time);
    return Painter(seconds).paint(film, cue_direction);
}

} // namespace pool_break
