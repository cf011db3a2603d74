#include "support/support.hpp"

#include <concepts>
#include <type_traits>

using carom::Vec2;
using test::near;

namespace {

// Stands for the vector of another library. Its y comes first, so that a copy by position would show.
template <class Scalar> struct Foreign { Scalar y, x; };

// Not an aggregate, like SFML's and glm's.
struct Constructed {
    Constructed() = default;
    Constructed(float right, float up) : x(right), y(up) {}
    float x = 0, y = 0;
};

template <class V>
concept ReadableAsVec2 = requires(V v) {
    carom::vec2(v);
};

static_assert(std::same_as<Vec2<>, Vec2<float>>);
static_assert(std::is_trivially_copyable_v<Vec2<>> && std::is_aggregate_v<Vec2<>>);
static_assert(sizeof(Vec2<float>) == 8 && sizeof(Vec2<double>) == 16);
static_assert(std::same_as<decltype(Vec2{1.0F, 2.0F}), Vec2<float>>);
static_assert(std::same_as<decltype(Vec2{1.0, 2.0}), Vec2<double>>);
static_assert(ReadableAsVec2<Constructed> && !ReadableAsVec2<int>);

} // namespace

TEST_CASE_TEMPLATE("Vec2 starts at zero and compares both coordinates", T, float, double) {
    const Vec2<T> zero;
    CHECK(zero.x == 0);
    CHECK(zero.y == 0);
    CHECK(Vec2<T>{1, 2} == Vec2<T>{.x = 1, .y = 2});
    CHECK(Vec2<T>{1, 2} != Vec2<T>{1, 3});
    CHECK(Vec2<T>{1, 2} != Vec2<T>{0, 2});
    CHECK(-zero == zero);
}

TEST_CASE_TEMPLATE("Vec2 arithmetic takes any kind of scalar", T, float, double) {
    const Vec2<T> a{3, -4};
    const Vec2<T> b{1, 2};
    CHECK(a + b == Vec2<T>{4, -2});
    CHECK(a - b == Vec2<T>{2, -6});
    CHECK(-a == Vec2<T>{-3, 4});
    CHECK(a * 2 == Vec2<T>{6, -8});
    CHECK(a * 0.5 == Vec2<T>{1.5, -2});
    CHECK(0.5F * a == Vec2<T>{1.5, -2});
    CHECK(a / 4 == Vec2<T>{0.75, -1});

    Vec2<T> v = a;
    CHECK((v += b) == Vec2<T>{4, -2});
    CHECK((v *= 3) == Vec2<T>{12, -6});
    CHECK((v -= b) == Vec2<T>{11, -8});
    CHECK((v /= 2.0) == Vec2<T>{5.5, -4});
    CHECK(&(v += v) == &v);
    CHECK(v == Vec2<T>{11, -8});
}

TEST_CASE_TEMPLATE("Vec2 products and lengths", T, float, double) {
    const Vec2<T> a{3, -4};
    const Vec2<T> b{1, 2};
    CHECK(carom::dot(a, b) == -5);
    CHECK(carom::cross(a, b) == 10);
    CHECK(carom::cross(b, a) == -10);
    CHECK(carom::perp(a) == Vec2<T>{4, 3});
    CHECK(carom::length_squared(a) == 25);
    CHECK(carom::length(a) == 5);
}

TEST_CASE_TEMPLATE("normalized gives a unit vector at any scale, and zero for zero", T, float, double) {
    CHECK(carom::normalized(Vec2<T>{}) == Vec2<T>{});
    for (const double scale : {1e-12, 1e-6, 1.0, 1e9, 1e15}) {
        CAPTURE(scale);
        CHECK(carom::normalized(Vec2<T>{3, -4} * static_cast<T>(scale)) == near({0.6, -0.8}, 1e-6));
    }
}

TEST_CASE_TEMPLATE("Vec2 converts to and from any type with x and y", T, float, double) {
    CHECK(carom::vec2(Foreign<T>{.y = 2, .x = 1}) == Vec2<T>{1, 2});
    CHECK(carom::vec2(Constructed(1, 2)) == Vec2<float>{1, 2});
    CHECK(carom::vec2(Foreign<int>{.y = 2, .x = 1}) == near({1, 2}, 0));

    const Vec2<T> v{3, -4};
    const auto pixel = v.template as<Foreign<int>>();
    CHECK(pixel.x == 3);
    CHECK(pixel.y == -4);
    const auto constructed = v.template as<Constructed>();
    CHECK(constructed.x == 3);
    CHECK(constructed.y == -4);
    struct NoDefault {
        NoDefault(short across, short down) : x(across), y(down) {}
        short x, y;
    };
    CHECK(v.template as<NoDefault>().y == -4);
    CHECK(v.template as<Vec2<float>>() == Vec2<float>{3, -4});
    CHECK(v.template as<Vec2<double>>() == Vec2<double>{3, -4});
}
