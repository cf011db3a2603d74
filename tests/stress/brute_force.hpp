// The checks that hold a game of either kind to plain geometry.
#pragma once

#include "query/shape.hpp"
#include "support/layout.hpp"
#include "support/support.hpp"

#include <limits>
#include <map>
#include <set>

namespace test {

using carom::BodyId;

// What brute force needs to know of a body of either kind.
struct Outline {
    std::vector<Shape> shapes;
    bool round = false;
    bool sensor = false;
    bool one_way = false;
    bool filled = false;
    bool massless = true;
    bool projectile = false;
    std::uint32_t category = 0;
    std::uint32_t mask = 0;
    std::uint32_t sense_mask = 0;
    std::uint32_t group = 0;
    BodyId id{};
    std::set<BodyId> unmet{}; // a joint keeps it from colliding with these

    [[nodiscard]] double gap(Point point) const {
        double least = std::numeric_limits<double>::infinity();
        for (const Shape& shape : shapes) least = std::min(least, shape.gap(point));
        return filled && encloses(shapes, point) ? -least - 2 * shapes[0].radius : least;
    }

    // One of the two must be round.
    [[nodiscard]] double gap(const Outline& other) const {
        return round ? other.gap(shapes[0].a) - shapes[0].radius : other.gap(*this);
    }

    [[nodiscard]] bool meets(const Outline& other) const {
        return (category & other.mask) != 0 && (other.category & mask) != 0 && (group == 0 || group != other.group);
    }

    [[nodiscard]] bool senses(const Outline& other) const {
        return this != &other && (round || other.round) && meets(other) &&
               (sensor || (sense_mask & other.category) != 0);
    }

    [[nodiscard]] bool collides(const Outline& other) const {
        return meets(other) && !senses(other) && !other.senses(*this) && !(massless && other.massless) &&
               unmet.count(other.id) == 0;
    }
};

template <class T> std::map<BodyId, Outline> active_outlines(const carom::World<T>& world) {
    std::map<BodyId, Outline> outlines;
    const auto add = [&](BodyId id, const auto& body, const Shape& shape) {
        if (!body.active) return;
        Outline& outline = outlines[id];
        outline.shapes.push_back(shape);
        outline.sensor = body.sensor;
        outline.category = body.category;
        outline.mask = body.mask;
        outline.group = body.group;
        outline.id = id;
        world.each_joint(id, [&](carom::JointId, const carom::Joint<T>& joint) {
            if (stops_collision(joint)) outline.unmet.insert(joint.a == id ? joint.b : joint.a);
        });
        if constexpr (requires { body.sense_mask; }) {
            outline.round = true;
            outline.sense_mask = body.sense_mask;
            outline.massless = body.mass == 0;
            outline.projectile = body.remove_on_hit;
        } else {
            outline.one_way = body.one_way;
            outline.filled = body.filled;
        }
    };
    const auto add_plain = [&](BodyId id, const auto& body) { add(id, body, shape_of(body)); };
    world.each_circle(add_plain);
    world.each_line(add_plain);
    world.each_arc([&](BodyId id, const auto& arc, const auto& body) { add(id, body, shape_of(arc, body)); });
    return outlines;
}

// Which pairs are in contact, going by the events alone. It also checks that all the events come in order of time.
class OpenContacts {
public:
    std::set<std::pair<BodyId, BodyId>> pairs;
    std::size_t begins = 0;

    template <class T> void follow(const EventLog<T>& events, T dt) {
        std::map<char, std::size_t> seen;
        T last_time = 0;
        for (const char kind : events.order) {
            const std::size_t nth = seen[kind]++;
            if (kind == 'b' && !pairs.insert({events.begins[nth].a, events.begins[nth].b}).second)
                FAIL("a second begin");
            if (kind == 'n' && pairs.erase({events.ends[nth].a, events.ends[nth].b}) == 0) FAIL("an end with no begin");
            const T time = kind == 'h'   ? events.hits[nth].time
                           : kind == 'e' ? events.enters[nth].time
                           : kind == 'x' ? events.exits[nth].time
                           : kind == 'j' ? events.breaks[nth].time
                           : kind == 'b' ? events.begins[nth].time
                                         : events.ends[nth].time;
            if (!(time >= last_time && time <= dt)) FAIL("an event at ", time, " follows ", last_time, " in ", dt);
            last_time = time;
        }
        begins += events.begins.size();
        freed_.clear();
        for (const carom::JointBreak<T>& event : events.breaks) freed_.insert(std::minmax(event.a, event.b));
    }

    // An open pair is within 0.02 radii, and one that overlaps is open. The end of a line may be a seam and a one-way
    // line may let a circle through, so those need not be. Nor need the two ends of a joint that has just broken.
    template <class T> void check(const carom::World<T>& world) const {
        const auto outlines = active_outlines(world);
        // The end of a body that the step itself has removed comes in the next.
        const auto is_gone = [&](const auto& pair) {
            return !world.contains(pair.first) || !world.contains(pair.second);
        };
        auto explained = static_cast<std::size_t>(std::count_if(pairs.begin(), pairs.end(), is_gone));
        for (const auto& [id, circle] : outlines) {
            if (!circle.round) continue;
            const Point centre = circle.shapes[0].a;
            const double rounding = 8 * static_cast<double>(std::numeric_limits<T>::epsilon()) * length(centre);
            for (const auto& [other_id, other] : outlines) {
                if ((other.round && other_id.index() <= id.index()) || !circle.collides(other)) continue;
                const double radius =
                    std::min(circle.shapes[0].radius, other.round ? other.shapes[0].radius : HUGE_VAL);
                const double gap = circle.gap(other);
                const bool open = pairs.count({id, other_id}) == 1;
                explained += open ? 1 : 0;
                const bool wrong = open ? gap > 0.021 * radius + rounding
                                        : gap < -0.002 * circle.shapes[0].radius - rounding &&
                                              must_touch(circle, other) && freed_.count(std::minmax(id, other_id)) == 0;
                if (wrong) FAIL(id, " and ", other_id, " are ", gap / radius, " radii apart, and open is ", open);
            }
        }
        REQUIRE(explained == pairs.size());
    }

private:
    static bool must_touch(const Outline& circle, const Outline& other) {
        if (circle.projectile || other.projectile || other.one_way) return false;
        const Point centre = circle.shapes[0].a;
        if (other.filled && encloses(other.shapes, centre)) return false; // the edges let it out
        const auto is_closest_on_face = [&](const Shape& shape) {
            if (shape.is_arc())
                return std::min(distance(shape.closest(centre), shape.a), distance(shape.closest(centre), shape.b)) >
                       0.01 * shape.curve.radius * shape.curve.sweep;
            return shape.gap(centre) == other.gap(centre) &&
                   dot(centre - shape.a, shape.b - shape.a) > 0.01 * length_squared(shape.b - shape.a) &&
                   dot(centre - shape.b, shape.a - shape.b) > 0.01 * length_squared(shape.b - shape.a);
        };
        return other.round || std::any_of(other.shapes.begin(), other.shapes.end(), is_closest_on_face);
    }

    std::set<std::pair<BodyId, BodyId>> freed_; // by the breaks of the last step
};

// A mover casts, goes to where it was stopped, and casts again. Returns false if there was nothing to check.
template <class Game> bool check_cast_again(Game& game) {
    using T = decltype(game.dt);
    const carom::Vec2<T> from = game.spot();
    const carom::Vec2<T> move = game.random.template direction<T>(game.scale * game.random.log_uniform(3, 100));
    const T radius = game.random.chance(0.2) ? 0 : game.length(game.random.log_uniform(0.2, 2));
    bool starts_inside = false;
    game.world.overlap_circle(from, radius, [&](BodyId) { starts_inside = true; });
    const carom::Vec2<T> to = from + move;
    const auto first = game.world.cast_circle(from, to, radius);
    if (starts_inside || !first || dot(first->normal, normalized(move)) > T(-0.1)) return false;

    const carom::Vec2<T> stop = from + (to - from) * first->fraction;
    const auto again = game.world.cast_circle(stop, stop + move, radius);
    REQUIRE(again.has_value());
    const double rounding =
        100 * static_cast<double>(std::numeric_limits<T>::epsilon() * (length(stop) + length(move)));
    CHECK(static_cast<double>(again->fraction * length(move)) <= 1e-3 * game.scale + rounding);
    // On the way back it may meet the front of a one-way line that it came through.
    const auto back = game.world.cast_circle(stop, stop + (from - stop) / 2, radius);
    if (back) CHECK((back->fraction > 0 && game.world.line(back->body).value_or(carom::LineBody<T>{}).one_way));
    return true;
}

} // namespace test
