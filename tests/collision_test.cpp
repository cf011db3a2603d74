// contact, time_of_impact and collide, for a game that keeps its own bodies.
#include "query/shape.hpp"
#include "support/support.hpp"

using carom::CircleBody;
using carom::LineBody;
using carom::Vec2;
using test::near;
using test::Point;
using test::Shape;
using test::shape_of;
using test::widen;

namespace {

constexpr double tolerance = 1e-4;

template <class A, class B>
concept HasContact = requires(A a, B b) {
    carom::contact(a, b);
};
template <class A, class B>
concept CanCollide = requires(A& a, B& b) {
    carom::collide(a, b);
};

static_assert(HasContact<CircleBody<>, CircleBody<>> && HasContact<CircleBody<>, LineBody<>>);
static_assert(!HasContact<LineBody<>, LineBody<>> && !HasContact<CircleBody<float>, CircleBody<double>>);
static_assert(CanCollide<CircleBody<>, LineBody<>> && !CanCollide<const CircleBody<>, CircleBody<>>);

template <class T> CircleBody<T> random_circle(test::Random& random) {
    return {.position = random.point<T>(-2, 2),
            .radius = random.uniform<T>(0.1, 1.5),
            .velocity = random.point<T>(-6, 6),
            .mass = random.log_uniform<T>(0.1, 10),
            .restitution = random.uniform<T>(0, 1)};
}

template <class T> LineBody<T> random_line(test::Random& random) {
    return {.a = random.point<T>(-2, 2),
            .b = random.point<T>(-2, 2),
            .radius = random.chance(0.5) ? random.uniform<T>(0, 1) : 0,
            .position = random.point<T>(-1, 1),
            .angle = random.uniform<T>(-3, 3),
            .velocity = random.point<T>(-2, 2),
            .angular_velocity = random.chance(0.3) ? random.uniform<T>(-3, 3) : 0,
            .infinite = random.chance(0.2)};
}

// Calls check(circle, other) on random pairs of both kinds. It returns whether they met, which some must and some not.
template <class T, class Check> void for_random_pairs(int count, Check check) {
    test::Random random(1);
    int met = 0;
    for (int pair = 0; pair < count; ++pair) {
        CAPTURE(pair);
        const CircleBody<T> circle = random_circle<T>(random);
        met +=
            (pair % 2 == 0 ? check(circle, random_circle<T>(random)) : check(circle, random_line<T>(random))) ? 1 : 0;
    }
    CHECK(met > count / 20);
    CHECK(met < count * 9 / 10);
}

template <class Body> Shape shape_at(Body body, double time) {
    const Point travel = widen(body.velocity) * time;
    body.angle += body.angular_velocity * static_cast<decltype(body.angle)>(time);
    const Shape turned = shape_of(body);
    return {turned.a + travel, turned.b + travel, turned.radius};
}

double gap_between(const Shape& circle, const Shape& other) { return other.gap(circle.a) - circle.radius; }

} // namespace

TEST_CASE_TEMPLATE("contact agrees with plain geometry", T, float, double) {
    for_random_pairs<T>(1000, [](const CircleBody<T>& a, const auto& b) {
        const Shape circle = shape_of(a);
        const Shape other = shape_of(b);
        const double depth = -gap_between(circle, other);
        const std::optional<carom::Contact<T>> contact = carom::contact(a, b);
        if (std::abs(depth) > tolerance) CHECK(contact.has_value() == (depth > 0));
        if (!contact) return false;
        CHECK(contact->depth == near(depth, tolerance));
        CHECK(contact->normal == near(-other.normal(circle.a), 10 * tolerance));
        // The point is on the common normal, between the two surfaces.
        const Point deepest = circle.a + widen(contact->normal) * circle.radius;
        CHECK(Shape{deepest, deepest - widen(contact->normal) * depth}.gap(widen(contact->point)) < 10 * tolerance);
        return true;
    });
}

TEST_CASE_TEMPLATE("touching is not overlap", T, float, double) {
    CircleBody<T> ball{.velocity = {3, 4}};
    CircleBody<T> other{.position = {3, 4}, .radius = 4.5};
    LineBody<T> wall = LineBody<T>::horizontal(0.75, {.radius = 0.25});
    CHECK_FALSE(carom::contact(ball, other));
    CHECK_FALSE(carom::contact(ball, wall));
    CHECK_FALSE(carom::collide(ball, other));
    CHECK_FALSE(carom::collide(ball, wall));
    CHECK(ball.velocity == Vec2<T>{3, 4});
    CHECK(carom::time_of_impact(ball, other, 1).value().time == 0);
    ball.velocity = -ball.velocity;
    CHECK_FALSE(carom::time_of_impact(ball, other, 1));
    CHECK_FALSE(carom::time_of_impact(ball, wall, 1));
}

TEST_CASE_TEMPLATE("a centre exactly on the other body still has a unit normal, and is moved clear", T, float, double) {
    const auto check = [](auto other) {
        CircleBody<T> ball;
        const carom::Contact<T> contact = carom::contact(ball, other).value();
        CHECK(carom::length(contact.normal) == near(1, tolerance));
        CHECK(contact.depth == near(0.5 + static_cast<double>(other.radius), tolerance));
        CHECK(carom::collide(ball, other));
        CHECK(gap_between(shape_of(ball), shape_of(other)) == near(0, tolerance));
    };
    check(CircleBody<T>{});
    check(LineBody<T>{});
    check(LineBody<T>{.b = {1, 0}});
    check(LineBody<T>{.a = {-1, -1}, .b = {1, 1}});
    check(LineBody<T>::vertical(0));
}

TEST_CASE_TEMPLATE("time_of_impact agrees with marching in small steps", T, float, double) {
    for_random_pairs<T>(600, [](const CircleBody<T>& a, const auto& b) {
        const auto gap_at = [&](double time) { return gap_between(shape_at(a, time), shape_at(b, time)); };
        if (gap_at(0) < tolerance) return false;
        const std::optional<carom::Impact<T>> impact = carom::time_of_impact(a, b, 0.75);
        const double end = impact ? static_cast<double>(impact->time) : 0.75;
        double least = gap_at(0);
        for (int i = 1; i <= 200; ++i) least = std::min(least, gap_at(end * i / 200));
        CHECK(least > -tolerance);
        if (!impact) return false;

        const Shape circle = shape_at(a, end);
        const Point normal = -shape_at(b, end).normal(circle.a);
        CHECK((end > 0 && end <= 0.75));
        CHECK(gap_at(end) == near(0, tolerance));
        CHECK(impact->normal == near(normal, 10 * tolerance));
        CHECK(impact->point == near(circle.a + normal * circle.radius, 10 * tolerance));
        CHECK_FALSE(carom::time_of_impact(a, b, impact->time / 2));
        return true;
    });
}

TEST_CASE_TEMPLATE("collide separates circles by mass, and keeps momentum and restitution", T, float, double) {
    test::Random random(2);
    for (int pair = 0; pair < 500; ++pair) {
        CAPTURE(pair);
        const CircleBody<T> a0 = random_circle<T>(random);
        const CircleBody<T> b0 = random_circle<T>(random);
        CircleBody<T> a = a0;
        CircleBody<T> b = b0;
        const bool overlapped = carom::collide(a, b);
        CHECK(overlapped == carom::contact(a0, b0).has_value());
        if (!overlapped) {
            CHECK((a == a0 && b == b0));
            continue;
        }
        const auto mean = [&](Vec2<T> of_a, Vec2<T> of_b) {
            return (of_a * a.mass + of_b * b.mass) / (a.mass + b.mass);
        };
        CHECK(gap_between(shape_of(a), shape_of(b)) == near(0, tolerance));
        CHECK(mean(a.position, b.position) == near(mean(a0.position, b0.position), tolerance));
        CHECK(mean(a.velocity, b.velocity) == near(mean(a0.velocity, b0.velocity), tolerance));

        const Point normal = shape_of(a0).normal(widen(b0.position));
        const Point before = widen(a0.velocity - b0.velocity);
        const auto restitution = static_cast<double>(std::min(a.restitution, b.restitution));
        const Point after = before - normal * ((1 + restitution) * std::max(carom::dot(before, normal), 0.0));
        CHECK(a.velocity - b.velocity == near(after, 10 * tolerance));
    }
}

TEST_CASE_TEMPLATE("collide bounces a circle off a moving line, and never pushes the line", T, float, double) {
    CircleBody<T> ball{.position = {2, 0.25}, .velocity = {1, -1}};
    const LineBody<T> start{.b = {3, 0}, .velocity = {0, 1}, .angular_velocity = 2, .restitution = 0.5};
    LineBody<T> flipper = start;
    CHECK(carom::collide(ball, flipper));
    CHECK(ball.position == near({2, 0.5}, tolerance));
    CHECK(ball.velocity == near({1, 8}, tolerance)); // the line meets it at 5, and they part at half of 6
    CHECK(flipper == start);
}

TEST_CASE_TEMPLATE("collide reports an overlap with a sensor and moves nothing", T, float, double) {
    const auto check = [](CircleBody<T> a, auto b) {
        a.position = {0, 0.25};
        a.velocity = {0, -1};
        const auto before = std::pair(a, b);
        CHECK(carom::collide(a, b));
        CHECK((std::pair(a, b) == before));
    };
    check({.sensor = true}, CircleBody<T>{});
    check({}, CircleBody<T>{.sensor = true});
    check({.sensor = true}, LineBody<T>::horizontal(0));
    check({}, LineBody<T>::horizontal(0, {.sensor = true}));
    check({.mass = 0}, LineBody<T>::horizontal(0));
}

TEST_CASE_TEMPLATE("a line may come first, and the normal still runs from a to b", T, float, double) {
    const LineBody<T> floor = LineBody<T>::horizontal(0);
    CircleBody<T> ball{.position = {0, 0.25}, .velocity = {0, -1}};
    CHECK(carom::contact(floor, ball).value().normal == near({0, 1}, tolerance));
    CHECK(carom::time_of_impact(floor, ball, 1).value().normal == near({0, 1}, tolerance));
    CHECK(carom::time_of_impact(floor, ball, 1).value().time == 0);
    CHECK(carom::collide(floor, ball));
    CHECK(ball.velocity == near({0, 1}, tolerance));
}

TEST_CASE_TEMPLATE("a body that is inactive or holds a NaN meets nothing", T, float, double) {
    const auto check = [](CircleBody<T> a, auto b) {
        CHECK_FALSE(carom::contact(a, b));
        CHECK_FALSE(carom::time_of_impact(a, b, 1));
        CHECK_FALSE(carom::collide(a, b));
    };
    const T nan = std::numeric_limits<T>::quiet_NaN();
    for (const CircleBody<T>& bad :
         std::vector<CircleBody<T>>{{.active = false}, {.position = {nan, 0}}, {.radius = nan}}) {
        check(bad, CircleBody<T>{});
        check({}, bad);
        check(bad, LineBody<T>::horizontal(0));
    }
    for (const LineBody<T>& bad :
         std::vector<LineBody<T>>{{.active = false}, {.a = {nan, 0}}, {.b = {1, 0}, .angle = nan}})
        check({}, bad);
}

TEST_CASE_TEMPLATE("without a world, a one-way line stops a circle only from its front", T, float, double) {
    const LineBody<T> ledge{.a = {-1, 0}, .b = {1, 0}, .one_way = true};
    for (const T side : {T{1}, T{-1}}) {
        CircleBody<T> ball{.position = {0, 2 * side}, .velocity = {0, -side}};
        CHECK(carom::time_of_impact(ball, ledge, 9).has_value() == (side > 0));
        ball.position.y = side / 4;
        CHECK(carom::collide(ball, ledge));
        CHECK(ball.velocity == near({0, 1}, tolerance));
        CHECK(ball.position == near({0, side > 0 ? 0.5 : -0.25}, tolerance));
    }
}

TEST_CASE_TEMPLATE("time_of_impact finds a spinning bar at the same time whatever the horizon", T, float, double) {
    const carom::LineBody<T> bar{.a = {-2, 0}, .b = {2, 0}, .angular_velocity = 10};
    for (const T max_time : {T(4), T(100), T(1e5), T(1e9), std::numeric_limits<T>::infinity()}) {
        CAPTURE(max_time);
        const auto time_for = [&](const carom::CircleBody<T>& ball, const carom::LineBody<T>& line) {
            return carom::time_of_impact(ball, line, max_time).value_or(carom::Impact<T>{.time = -1}).time;
        };
        CHECK(time_for({.position = {10, 0}, .velocity = {-2, 0}}, bar) == test::near(3.763, 1e-3));
        CHECK(time_for({.position = {10, 3}, .velocity = {-2, 0}}, bar) == -1);
        if (max_time < T(1e5)) continue;
        // From far outside its sweep, and from the hole in the middle of one: within a turn of reaching it.
        CHECK(time_for({.position = {T(2002.5), 0}, .velocity = {-2, 0}}, bar) == test::near(1000.3, 0.3));
        const carom::LineBody<T> blade{.a = {T(5.5), 0}, .b = {7, 0}, .angular_velocity = 10};
        CHECK(time_for({.velocity = {T(0.01), 0}}, blade) == test::near(500.35, 0.35));
    }
}
