// Each query against a walk over every body, on random worlds: after steps, and straight after edits.
#include "query/random_outlines.hpp"
#include "query/shape.hpp"
#include "world/busy_world.hpp"

#include <map>
#include <set>

using carom::BodyId;
using carom::CastHit;
using carom::QueryFilter;
using carom::Vec2;
using carom::World;
using test::near;
using test::Point;
using test::Shape;
using test::widen;

namespace {

// A case that comes this near to a boundary could go either way by rounding, and is not judged.
constexpr double margin = 1e-3;

struct Piece : Shape {
    bool one_way = false;
    bool filled = false;
};

// A chain has several pieces.
using Bodies = std::map<BodyId, std::vector<Piece>>;

template <class T> Bodies bodies_seen(const World<T>& world, const QueryFilter& filter) {
    Bodies bodies;
    const auto add = [&](BodyId id, const auto& body, const Piece& piece) {
        if (body.active && (body.category & filter.mask) != 0 && id != filter.ignore &&
            (filter.sensors || !body.sensor))
            bodies[id].push_back(piece);
    };
    world.each_circle(
        [&](BodyId id, const carom::CircleBody<T>& circle) { add(id, circle, {test::shape_of(circle)}); });
    world.each_line([&](BodyId id, const carom::LineBody<T>& line) {
        add(id, line, {test::shape_of(line), line.one_way, line.filled});
    });
    world.each_arc([&](BodyId id, const carom::Arc<T>& arc, const carom::LineBody<T>& line) {
        add(id, line, {test::shape_of(arc, line), line.one_way});
    });
    return bodies;
}

template <class Gap> double least(const std::vector<Piece>& pieces, Gap gap) {
    double result = HUGE_VAL;
    for (const Piece& piece : pieces) result = std::min(result, gap(piece));
    return result;
}

bool holds(const std::vector<Piece>& pieces, Point p) { return pieces[0].filled && test::encloses(pieces, p); }

double gap_to(const std::vector<Piece>& pieces, Point p) {
    const double gap = least(pieces, [&](const Piece& piece) { return piece.gap(p); });
    return holds(pieces, p) ? -gap - 2 * pieces[0].radius : gap;
}

// `query(callback)` must report each body with a negative gap or with `centre` inside it once, and no other. Returns
// whether there was any.
template <class Query, class Gap> bool check_overlaps(const Bodies& bodies, Point centre, Query query, Gap gap) {
    std::set<BodyId> found;
    query([&](BodyId id) { CHECK((bodies.contains(id) && found.insert(id).second)); });
    std::vector<BodyId> wrong;
    for (const auto& [id, pieces] : bodies) {
        const double body_gap = least(pieces, gap);
        if (std::abs(body_gap) > margin && found.contains(id) != (body_gap < 0 || holds(pieces, centre)))
            wrong.push_back(id);
    }
    CHECK(wrong.empty());
    return !found.empty();
}

// Negative if they overlap, even where the shape has no thickness.
double box_gap(const Shape& shape, Point lower, Point upper) {
    const auto inside = [&](Point p) { return p.x > lower.x && p.x < upper.x && p.y > lower.y && p.y < upper.y; };
    const Point left{lower.x, upper.y};
    const Point right{upper.x, lower.y};
    const double gap =
        std::min({shape.gap(lower, left), shape.gap(left, upper), shape.gap(upper, right), shape.gap(right, lower)});
    return gap == 0 || inside(shape.a) ? -1 : gap;
}

struct Cast {
    Point from, to;
    double radius = 0;

    [[nodiscard]] Point at(double fraction) const { return from + (to - from) * fraction; }

    // The fraction at which it meets each body, or nothing if any of them is too near to call.
    [[nodiscard]] std::optional<std::map<BodyId, double>> fractions(const Bodies& bodies) const {
        std::map<BodyId, double> result;
        bool sure = true;
        for (const auto& [id, pieces] : bodies) {
            const double fraction = least(pieces, [&](const Piece& piece) { return meets(piece, bodies, sure); });
            if (fraction <= 1 && !(pieces[0].filled && gap_to(pieces, from) < radius)) result[id] = fraction;
        }
        return sure ? std::optional(result) : std::nullopt;
    }

    template <class T>
    void check(const CastHit<T>& hit, const World<T>& world, const std::vector<Piece>& pieces, double fraction) const {
        const Point centre = at(static_cast<double>(hit.fraction));
        CHECK(centre == near(at(fraction), 20 * margin));
        CHECK(hit.tag == world.tag(hit.body));
        CHECK(widen(hit.point) + widen(hit.normal) * radius == near(centre, margin));
        CHECK(carom::length(hit.normal) == near(1, margin));
        CHECK(carom::dot(widen(hit.normal), to - from) < 0);
        const Point off = widen(hit.point) + widen(hit.normal) * margin * 10;
        CHECK(std::any_of(pieces.begin(), pieces.end(), [&](const Piece& piece) {
            return std::abs(piece.gap(widen(hit.point))) < margin &&
                   test::distance(piece.normal(off), widen(hit.normal)) < 0.02;
        }));
    }

private:
    // Whether p is on a piece that the cast starts in. A seam there may be passed over, which has a test of its own.
    [[nodiscard]] bool is_on_starting_piece(Point p, const Bodies& bodies) const {
        for (const auto& body : bodies)
            for (const Piece& piece : body.second)
                if (piece.gap(from) < radius && piece.gap(p) < 0.01 * radius) return true;
        return false;
    }

    // A one-way arc stops what leaves its hole. A cast that comes near one of its ends is not judged.
    double meets_inside(const Piece& arc, bool& sure) const {
        const Shape path{from, to, arc.radius + radius};
        const double hole = arc.curve.radius - path.radius;
        sure =
            sure && std::min(path.gap(arc.a), path.gap(arc.b)) > margin &&
            std::abs(test::distance(path.closest(arc.curve.center), arc.curve.center) - hole) > margin + 0.1 * radius;
        const std::vector<double> crossings = arc.curve.crossings(from, to, hole);
        return !crossings.empty() && crossings[1] > 0 && arc.curve.spans(at(crossings[1])) ? crossings[1] : HUGE_VAL;
    }

    double meets(const Piece& piece, const Bodies& bodies, bool& sure) const {
        sure = sure && std::abs(piece.gap(from) - radius) > margin &&
               std::abs(piece.end_distance(from, to) - piece.radius - radius) > margin;
        if (piece.gap(from) < radius || piece.gap(from, to) > radius) return HUGE_VAL;
        if (piece.is_arc() && piece.one_way) return meets_inside(piece, sure);
        const double fraction = test::bisect(1, [&](double f) { return piece.gap(from, at(f)) <= radius; });
        const Point touched = piece.closest(at(fraction));
        if (test::distance(touched, piece.a) < margin || test::distance(touched, piece.b) < margin)
            sure = sure && !is_on_starting_piece(touched, bodies);
        if (!piece.one_way) return fraction;
        const auto height = [&](Point p) { return test::side(piece.a, piece.b, p) / test::distance(piece.a, piece.b); };
        const double clearance = height(from) - piece.radius - radius;
        sure = sure && std::abs(clearance) > margin + 0.1 * radius;
        return clearance > 0 && height(at(fraction - 1e-6)) > 0 ? fraction : HUGE_VAL;
    }
};

// Calls check(world, bodies, random, filter, point) often. It returns whether the query found something.
template <class T, class Check> void for_random_queries(Check check) {
    int queries = 0;
    int found = 0;
    for (const std::size_t size : {4U, 20U, 70U, 300U}) {
        World<T> played = test::busy_world<T>(size, size);
        test::Random random(size);
        const double reach = test::half_width(size) + 2;
        for (int round = 0; round < 12; ++round) {
            BodyId edited;
            if (round % 3 == 1)
                for (int step = 0; step < round; ++step) played.step(T{1} / 60);
            if (round % 3 == 2)
                for (int edit = 0; edit < 3 * round; ++edit) edited = test::random_edit(played, random);

            World<T> world = played;
            if (round % 2 == 0) test::add_random_outlines(world, random, 2 + size / 8, reach);
            if (round % 6 == 4) world.step(T{1} / 10);

            const std::vector<BodyId> ids = test::sorted_ids(world);
            const QueryFilter filter{.mask = random.chance(0.3) ? 5U : ~0U,
                                     .ignore = ids[random.below(ids.size())],
                                     .sensors = random.chance(0.5)};
            const Bodies bodies = bodies_seen(world, filter);
            const std::uint64_t hash = world.hash();
            for (int query = 0; query < 12; ++query, ++queries) {
                INFO("size ", size, ", round ", round, ", query ", query);
                const Vec2<T> point =
                    query == 0 && world.contains(edited) ? world.position(edited) : random.point<T>(-reach, reach);
                found += check(world, bodies, random, filter, point) ? 1 : 0;
            }
            CHECK(world.hash() == hash);
        }
    }
    CHECK(found > queries / 4);
}

// Some are along an axis, where a slab test divides by zero.
template <class T> Vec2<T> random_ray(test::Random& random) {
    const double length = random.log_uniform(1, 60);
    const Vec2<T> ray = random.direction<T>(length);
    if (random.chance(0.8)) return ray;
    return random.chance(0.5) ? Vec2<T>{ray.x, 0} : Vec2<T>{0, ray.y};
}

} // namespace

TEST_CASE_TEMPLATE("overlap_circle matches brute force", T, float, double) {
    for_random_queries<T>([](const World<T>& world, const Bodies& bodies, auto& random, auto filter, Vec2<T> centre) {
        const T radius = random.chance(0.1) ? 0 : random.template log_uniform<T>(0.1, 20);
        return check_overlaps(
            bodies, widen(centre), [&](auto report) { world.overlap_circle(centre, radius, report, filter); },
            [&](const Shape& shape) { return shape.gap(widen(centre)) - static_cast<double>(radius); });
    });
}

TEST_CASE_TEMPLATE("overlap_box matches brute force", T, float, double) {
    for_random_queries<T>([](const World<T>& world, const Bodies& bodies, auto& random, auto filter, Vec2<T> centre) {
        const Vec2<T> half{random.template log_uniform<T>(0.05, 15), random.template log_uniform<T>(0.05, 15)};
        return check_overlaps(
            bodies, widen(centre),
            [&](auto report) { world.overlap_box(centre - half, centre + half, report, filter); },
            [&](const Shape& shape) { return box_gap(shape, widen(centre - half), widen(centre + half)); });
    });
}

TEST_CASE_TEMPLATE("nearest matches brute force", T, float, double) {
    for_random_queries<T>([](const World<T>& world, const Bodies& bodies, auto& random, auto filter, Vec2<T> point) {
        const T reach = random.template log_uniform<T>(0.1, 100);
        double best = HUGE_VAL;
        for (const auto& body : bodies) best = std::min(best, std::max(gap_to(body.second, widen(point)), 0.0));

        const std::optional<carom::Nearest<T>> nearest = world.nearest(point, reach, filter);
        const double spare = static_cast<double>(reach) - best;
        if (std::abs(spare) > margin) CHECK(nearest.has_value() == (spare > 0));
        if (!nearest) return false;
        CHECK(nearest->distance == near(best, margin));
        CHECK(nearest->tag == world.tag(nearest->body));
        CHECK(gap_to(bodies.at(nearest->body), widen(nearest->point)) < margin);
        CHECK(test::distance(widen(nearest->point), widen(point)) == near(best, margin));
        return true;
    });
}

TEST_CASE_TEMPLATE("raycast and cast_circle match brute force", T, float, double) {
    for_random_queries<T>([](const World<T>& world, const Bodies& bodies, auto& random, auto filter, Vec2<T> from) {
        const Vec2<T> to = from + random_ray<T>(random);
        const T radius = random.chance(0.5) ? 0 : random.template log_uniform<T>(0.02, 2);
        const Cast cast{widen(from), widen(to), static_cast<double>(radius)};
        const auto fractions = cast.fractions(bodies);
        if (!fractions) return false;

        const std::optional<CastHit<T>> hit = radius == 0 && random.chance(0.8)
                                                  ? world.raycast(from, to, filter)
                                                  : world.cast_circle(from, to, radius, filter);
        CHECK(hit.has_value() == !fractions->empty());
        if (!hit) return false;
        double first = 1;
        for (const auto& entry : *fractions) first = std::min(first, entry.second);
        CHECK(fractions->contains(hit->body));
        cast.check(*hit, world, bodies.at(hit->body), first);
        return true;
    });
}

TEST_CASE_TEMPLATE("raycast_all matches brute force, nearest first and each body once", T, float, double) {
    for_random_queries<T>([](const World<T>& world, const Bodies& bodies, auto& random, auto filter, Vec2<T> from) {
        const Vec2<T> to = from + random_ray<T>(random);
        const Cast cast{widen(from), widen(to)};
        auto waiting = cast.fractions(bodies);
        if (!waiting) return false;

        T last = 0;
        const auto check_hit = [&](const CastHit<T>& hit) {
            CHECK(std::exchange(last, hit.fraction) <= hit.fraction);
            const auto expected = waiting->extract(hit.body);
            REQUIRE_FALSE(expected.empty());
            cast.check(hit, world, bodies.at(hit.body), expected.mapped());
        };
        world.raycast_all(from, to, check_hit, filter);
        CHECK(waiting->empty());
        return last > 0;
    });
}

TEST_CASE_TEMPLATE("each_overlap and each_contact match brute force after a step", T, float, double) {
    World<T> played = test::busy_world<T>(5, 150);
    test::Random random(5);
    int overlaps = 0;
    int contacts = 0;
    for (int round = 0; round < 4; ++round) {
        test::play(played, 6, 40);
        played.step(T{1} / 60);
        World<T> world = played;
        test::add_random_outlines(world, random, 20, test::half_width(150));
        const Bodies bodies = bodies_seen(world, {.sensors = true});
        const auto check_pair = [&](BodyId id, const carom::CircleBody<T>& circle, BodyId other, const auto& body) {
            if (id == other || !body.active || (body.mask & circle.category) == 0 || (circle.mask & body.category) == 0)
                return;
            if (circle.group != 0 && circle.group == body.group) return;
            const double gap = gap_to(bodies.at(other), widen(circle.position)) - static_cast<double>(circle.radius);
            if (std::abs(gap) < margin || gap > 1) return;
            const auto check_inside = [&](BodyId sensor, BodyId guest) {
                int times = 0;
                world.each_overlap(sensor, [&](BodyId inside) { times += inside == guest ? 1 : 0; });
                CHECK_MESSAGE(times == (gap < 0 ? 1 : 0), sensor, " and ", guest, ", gap ", gap);
                overlaps += times;
            };
            if (circle.sensor) check_inside(id, other);
            if (body.sensor) check_inside(other, id);
        };
        world.each_circle([&](BodyId id, const carom::CircleBody<T>& circle) {
            if (!circle.active) return;
            world.each_circle([&](BodyId other, const auto& body) { check_pair(id, circle, other, body); });
            world.each_line([&](BodyId other, const auto& body) { check_pair(id, circle, other, body); });
            world.each_arc([&](BodyId other, const auto&, const auto& body) { check_pair(id, circle, other, body); });
            world.each_contact(id, [&](const carom::Touch<T>& touch) {
                ++contacts;
                const Point centre = widen(circle.position);
                std::vector<Piece> pieces = bodies.at(touch.other);
                // In the gap of an arc, it may touch both ends.
                if (const Piece arc = pieces[0]; arc.is_arc() && !arc.curve.spans(centre))
                    pieces = {{{arc.a, arc.a, arc.radius}}, {{arc.b, arc.b, arc.radius}}};
                const bool inside = holds(pieces, centre);
                const double nearest = least(pieces, [&](const Piece& piece) { return piece.gap(centre); });
                CHECK(std::any_of(pieces.begin(), pieces.end(), [&](const Piece& piece) {
                    if (inside)
                        return piece.gap(centre) < nearest + margin &&
                               test::distance(-piece.normal(centre), widen(touch.normal)) < 0.02;
                    return piece.gap(centre) < 1.02 * static_cast<double>(circle.radius) + margin &&
                           test::distance(piece.normal(centre), widen(touch.normal)) < 0.02;
                }));
                CHECK(touch.other_tag == world.tag(touch.other));
                bool mutual = false;
                world.each_contact(touch.other, [&](const carom::Touch<T>& back) { mutual |= back.other == id; });
                CHECK(mutual);
            });
        });
    }
    CHECK(overlaps > 10);
    CHECK(contacts > 50);
}
