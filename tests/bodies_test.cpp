// The defaults and the field order of the plain structs, which programs rely on through aggregate initialisation.
#include "support/support.hpp"

#include <concepts>
#include <type_traits>

using carom::CircleBody;
using carom::LineBody;
using carom::Mix;
using carom::Vec2;
using test::near;

static_assert(std::same_as<CircleBody<>, CircleBody<float>> && std::same_as<LineBody<>, LineBody<float>>);
static_assert(std::same_as<carom::Settings<>, carom::Settings<float>>);
static_assert(std::same_as<carom::World<>, carom::World<float>>);
static_assert(std::is_trivially_copyable_v<CircleBody<>> && std::is_trivially_copyable_v<LineBody<>>);

// A designated initialiser compiles only in the order of declaration.
TEST_CASE_TEMPLATE("CircleBody has these fields, in this order, with these defaults", T, float, double) {
    const CircleBody<T> spelled{.position = {0, 0},
                                .radius = 0.5,
                                .angle = 0,
                                .velocity = {0, 0},
                                .angular_velocity = 0,
                                .mass = 1,
                                .inertia_factor = 0.5,
                                .restitution = 1,
                                .friction = 0,
                                .rolling_resistance = 0,
                                .gravity_scale = 1,
                                .linear_damping = 0,
                                .angular_damping = 0,
                                .deceleration = 0,
                                .sensor = false,
                                .active = true,
                                .fixed_rotation = false,
                                .remove_on_hit = false,
                                .category = 1,
                                .mask = 0xffffffffU,
                                .sense_mask = 0,
                                .tag = 0};
    CHECK(spelled == CircleBody<T>{});
}

TEST_CASE_TEMPLATE("LineBody has these fields, in this order, with these defaults", T, float, double) {
    const LineBody<T> spelled{.a = {0, 0},
                              .b = {0, 0},
                              .radius = 0,
                              .position = {0, 0},
                              .angle = 0,
                              .velocity = {0, 0},
                              .angular_velocity = 0,
                              .restitution = 1,
                              .friction = 0,
                              .surface_speed = 0,
                              .sensor = false,
                              .active = true,
                              .infinite = false,
                              .one_way = false,
                              .category = 1,
                              .mask = 0xffffffffU,
                              .tag = 0};
    CHECK(spelled == LineBody<T>{});
}

TEST_CASE_TEMPLATE("the defaults of Settings and QueryFilter", T, float, double) {
    const auto [gravity, sleep, restitution_mix, friction_mix, impact_budget, max_pairs, on_error, error_context,
                substep_budget] = carom::World<T>().settings();
    CHECK(gravity == Vec2<T>{});
    CHECK(sleep);
    CHECK(restitution_mix == Mix::minimum);
    CHECK(friction_mix == Mix::maximum);
    CHECK(impact_budget == 1024);
    CHECK(max_pairs >= 3'000'000); // a pile of a million bodies
    CHECK((on_error == &carom::print_error));
    CHECK(error_context == nullptr);
    CHECK(substep_budget == 1024);

    const auto [mask, ignore, sensors] = carom::QueryFilter{};
    CHECK(mask == 0xffffffffU);
    CHECK(ignore == carom::BodyId{});
    CHECK_FALSE(sensors);
}

TEST_CASE_TEMPLATE("world_a and world_b turn about the position", T, float, double) {
    const LineBody<T> wall{.a = {1, 2}, .b = {3, 4}};
    CHECK(wall.world_a() == wall.a);
    CHECK(wall.world_b() == wall.b);

    test::Random random(1);
    const double tolerance = 200 * static_cast<double>(std::numeric_limits<T>::epsilon());
    for (int i = 0; i < 200; ++i) {
        const LineBody<T> line{.a = {2, 0}, .b = {0, 3}, .position = {10, 20}, .angle = random.uniform<T>(-20, 20)};
        const double cosine = std::cos(static_cast<double>(line.angle));
        const double sine = std::sin(static_cast<double>(line.angle));
        CHECK(line.world_a() == near({10 + 2 * cosine, 20 + 2 * sine}, tolerance));
        CHECK(line.world_b() == near({10 - 3 * sine, 20 + 3 * cosine}, tolerance));
    }
}

TEST_CASE_TEMPLATE("horizontal and vertical make infinite lines, and copy the rest from a model", T, float, double) {
    const LineBody<T> model{.radius = 0.25, .restitution = 0.5, .friction = 2, .sensor = true, .mask = 6, .tag = 9};
    const auto check_rest = [](const LineBody<T>& line, LineBody<T> expected) {
        expected.a = line.a;
        expected.b = line.b;
        expected.position = line.position;
        expected.infinite = true;
        CHECK(line == expected);
    };
    check_rest(LineBody<T>::horizontal(3), {});
    check_rest(LineBody<T>::vertical(-4), {});
    check_rest(LineBody<T>::horizontal(3, model), model);
    check_rest(LineBody<T>::vertical(-4, model), model);

    for (const LineBody<T>& line : {LineBody<T>::horizontal(3), LineBody<T>::horizontal(3, model)}) {
        CHECK(line.world_a().y == 3);
        CHECK(line.world_b().y == 3);
        CHECK(line.world_a().x < line.world_b().x);
    }
    for (const LineBody<T>& line : {LineBody<T>::vertical(-4), LineBody<T>::vertical(-4, model)}) {
        CHECK(line.world_a().x == -4);
        CHECK(line.world_b().x == -4);
        CHECK(line.world_a().y != line.world_b().y);
    }
}
