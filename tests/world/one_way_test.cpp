// What a one-way line goes on holding when the circles on it are edited.
#include "support/support.hpp"

#include <functional>

using carom::BodyId;
using carom::CircleBody;
using carom::Vec2;

namespace {

// So heavy for its size, and so soft, that the lowest ball lies deeper than a new one may.
template <class T> struct Column : test::Fixture<T> {
    BodyId lowest;

    Column() : test::Fixture<T>({.gravity = {0, -125}, .substep_budget = 5}) {
        this->world.add_line({.a = {-50, 0}, .b = {50, 0}, .one_way = true});
        lowest = this->world.add_circle({.position = {0, 1}, .radius = 1, .restitution = 0});
        for (int i = 1; i < 8; ++i)
            this->world.add_circle({.position = {0, static_cast<T>(1 + 2 * i)}, .radius = 1, .restitution = 0});
        this->run(200);
        REQUIRE(height() < 0.99);
    }

    [[nodiscard]] T height() const { return this->world.position(lowest).y; }

    void edit_all(const std::function<void(CircleBody<T>&)>& edit) {
        this->world.each_circle([&](BodyId id, CircleBody<T> circle) {
            edit(circle);
            this->world.set_circle(id, circle);
        });
    }
};

} // namespace

TEST_CASE_TEMPLATE("a one-way line holds a loaded ball through edits that leave it as deep", T, float, double) {
    Column<T> column;
    SUBCASE("a lower mass") {
        column.edit_all([](CircleBody<T>& circle) { circle.mass = T(0.25); });
    }
    SUBCASE("a teleport along the line") {
        column.edit_all([](CircleBody<T>& circle) { circle.position.x += 20; });
    }
    SUBCASE("some steps switched off") {
        column.edit_all([](CircleBody<T>& circle) { circle.active = false; });
        column.run(5);
        column.edit_all([](CircleBody<T>& circle) { circle.active = true; });
    }
    SUBCASE("some steps as a static body") {
        column.edit_all([](CircleBody<T>& circle) { circle.mass = 0, circle.velocity = {}; });
        column.run(5);
        column.edit_all([](CircleBody<T>& circle) { circle.mass = 1; });
    }
    column.run(60);
    CHECK(column.height() > 0.9);
}

TEST_CASE_TEMPLATE("a ball that is moved deep into the one-way line that held it falls through", T, float, double) {
    for (const bool parked : {false, true}) {
        Column<T> column;
        column.world.set_active(column.lowest, !parked);
        column.step();
        column.world.set_position(column.lowest, Vec2<T>{20, T(0.4)});
        column.world.set_active(column.lowest, true);
        column.run(30);
        CHECK(column.height() < -5);
    }
}
