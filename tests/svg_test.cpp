#include "support/support.hpp"

#include <carom/svg.hpp>

#include <clocale>
#include <cstddef>
#include <locale>
#include <sstream>
#include <string>
#include <vector>

namespace {

using test::near;
using Pixel = carom::Vec2<double>;

// The shapes of each group of this class. to_svg writes one group a line.
std::vector<std::string> drawn(const std::string& svg, const std::string& look) {
    std::vector<std::string> groups;
    std::istringstream lines(svg);
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("<g class=\"" + look + '"')) groups.push_back(line);
    }
    return groups;
}

std::string only(const std::string& svg, const std::string& look) {
    const std::vector<std::string> groups = drawn(svg, look);
    REQUIRE(groups.size() == 1);
    return groups[0];
}

std::istringstream text_after(const std::string& text, const std::string& mark) {
    const std::size_t at = text.find(mark);
    REQUIRE(at != std::string::npos);
    return std::istringstream(text.substr(at + mark.size()));
}

double attribute(const std::string& text, const std::string& name) {
    double value = -1;
    text_after(text, ' ' + name + "=\"") >> value;
    return value;
}

Pixel center_of(const std::string& group) { return {attribute(group, "cx"), attribute(group, "cy")}; }
Pixel size_of(const std::string& svg) { return {attribute(svg, "width"), attribute(svg, "height")}; }

// The first straight run of the path that follows `mark`.
struct Stroke {
    Pixel from, to;

    explicit Stroke(const std::string& group, const std::string& mark = "d=\"M") {
        char command = 0;
        text_after(group, mark) >> from.x >> from.y >> command >> to.x >> to.y;
        CHECK(command == 'L');
    }
};

void check_document(const std::string& svg) {
    CHECK(svg.starts_with("<svg xmlns=\"http://www.w3.org/2000/svg\""));
    CHECK(svg.ends_with("</svg>\n"));
    const Pixel size = size_of(svg);
    CHECK((size.x >= 240 && size.x <= 840 && size.y >= 240 && size.y <= 840));
    // A NaN or an infinity would come out as a long run of digits.
    std::size_t digits = 0;
    for (const char letter : svg) {
        digits = letter >= '0' && letter <= '9' ? digits + 1 : 0;
        if (digits > 6) FAIL("a number is out of all proportion in ", svg);
    }
}

} // namespace

TEST_CASE_TEMPLATE("to_svg of an empty world is a blank picture", T, float, double) {
    const std::string svg = carom::to_svg(carom::World<T>());
    check_document(svg);
    CHECK(svg.find("<g") == std::string::npos);
}

TEST_CASE_TEMPLATE("to_svg frames the bodies alike at any scale and in any place", T, float, double) {
    for (const T scale : {T(0x1p-16), T(1), T(0x1p20)}) {
        for (const T x : {T(0), 400 * scale}) {
            carom::World<T> world;
            world.add_circle({.position = {x, 0}, .radius = scale});
            world.add_circle({.position = {x + 7 * scale, 3 * scale}, .radius = 2 * scale, .mass = 0});
            const std::string svg = carom::to_svg(world);

            // The bodies span 10 by 6, so a unit is 80 pixels, inside a margin of 20.
            check_document(svg);
            CHECK(size_of(svg) == near({840, 520}, 0));
            CHECK(center_of(only(svg, "dynamic")) == near({100, 420}, 0.02));
            CHECK(center_of(only(svg, "static")) == near({660, 180}, 0.02));
            CHECK(attribute(only(svg, "static"), "r") == near(160, 0.02));
        }
    }
}

TEST_CASE_TEMPLATE("to_svg keeps gravity pointing down the page, and shows angles", T, float, double) {
    for (const T down : {T(-1), T(1)}) {
        carom::World<T> world({.gravity = {0, 10 * down}});
        world.add_circle({.radius = 1, .angle = down * T(test::pi / 2)});
        world.add_circle({.position = {0, 8 * down}, .radius = 1, .mass = 0});
        const std::string svg = carom::to_svg(world);

        CHECK(center_of(only(svg, "static")) - center_of(only(svg, "dynamic")) == near({0, 640}, 0.02));
        const Stroke spoke(only(svg, "dynamic"));
        CHECK(spoke.to - spoke.from == near({0, 80}, 0.02));
    }
}

TEST_CASE_TEMPLATE("to_svg gives each kind of body its own look", T, float, double) {
    carom::World<T> world;
    world.add_circle({});
    world.add_circle({.position = {2, 0}, .mass = 0});
    world.add_circle({.position = {4, 0}, .velocity = {1, 0}, .mass = 0});
    world.add_circle({.position = {6, 0}, .sensor = true});
    world.add_circle({.position = {8, 0}, .active = false});
    world.add_line({.a = {0, 2}, .b = {1, 2}});
    world.add_line({.a = {2, 2}, .b = {3, 2}, .angular_velocity = 1});
    world.add_line({.a = {4, 2}, .b = {5, 2}, .sensor = true});
    world.add_line({.a = {6, 2}, .b = {7, 2}, .active = false});
    world.remove(world.add_circle({.position = {100, 100}}));

    const std::string svg = carom::to_svg(world);
    CHECK(drawn(svg, "dynamic").size() == 1);
    for (const std::string look : {"static", "kinematic", "sensor", "inactive"}) {
        CAPTURE(look);
        CHECK(drawn(svg, look).size() == 2);
        for (const std::string& group : drawn(svg, look)) {
            CHECK(group.find(" fill=\"") < group.find('>'));
            CHECK(group.find(" stroke=\"#") < group.find('>'));
        }
    }
}

TEST_CASE_TEMPLATE("to_svg shows sleepers, and each contact once", T, float, double) {
    test::Fixture<T> scene({.gravity = {0, -10}});
    scene.world.add_line({.a = {-5, 0}, .b = {5, 0}});
    const carom::BodyId lower = scene.world.add_circle({.position = {0, 0.5}, .restitution = 0});
    scene.world.add_circle({.position = {0, 1.5}, .restitution = 0});
    scene.run(600);
    REQUIRE(scene.world.asleep(lower));

    const std::string svg = carom::to_svg(scene.world);
    const std::vector<std::string> balls = drawn(svg, "asleep");
    const std::vector<std::string> contacts = drawn(svg, "contact");
    REQUIRE(balls.size() == 2);
    REQUIRE(contacts.size() == 2);
    // Each contact is a radius, 40 pixels, below a ball.
    const Pixel below = center_of(contacts[0]) + center_of(contacts[1]) - center_of(balls[0]) - center_of(balls[1]);
    CHECK(below == near({0, 80}, 1));
    CHECK(scene.errors.count() == 0);
}

TEST_CASE_TEMPLATE("to_svg draws a capsule where its pose puts it", T, float, double) {
    carom::World<T> world;
    world.add_line({.b = {8, 0}, .radius = 1, .position = {3, 3}, .angle = T(test::pi / 2)});
    const std::string svg = carom::to_svg(world);

    CHECK(size_of(svg) == near({240, 840}, 0));
    const Stroke side(only(svg, "static"));
    CHECK(side.from == near({200, 740}, 0.02));
    CHECK(side.to == near({200, 100}, 0.02));
}

TEST_CASE_TEMPLATE("to_svg draws every segment of a chain", T, float, double) {
    for (const bool closed : {false, true}) {
        carom::World<T> world;
        world.add_chain({{0, 0}, {4, 0}, {4, 3}, {0, 3}}, closed);
        CHECK(drawn(carom::to_svg(world), "static").size() == (closed ? 4 : 3));
    }
}

TEST_CASE_TEMPLATE("to_svg runs an infinite line across the picture, however far off its points are", T, float,
                   double) {
    carom::World<T> world;
    world.add_line({.a = {1e6, 0}, .b = {1e6 + 1, 0}, .infinite = true});
    SUBCASE("alone") {}
    SUBCASE("below a ball") { world.add_circle({.position = {0, 9}, .radius = 1}); }
    const std::string svg = carom::to_svg(world);

    check_document(svg);
    const Stroke floor(only(svg, "static"));
    CHECK(floor.from.x < 0);
    CHECK(floor.to.x > size_of(svg).x);
    CHECK(floor.from.y == near(world.size() == 1 ? 120 : 820, 1));
}

TEST_CASE_TEMPLATE("to_svg marks the solid side of a one-way line", T, float, double) {
    carom::World<T> world;
    world.add_line({.a = {0, 0}, .b = {4, 0}, .one_way = true});
    const Stroke tick(only(carom::to_svg(world), "static"), "Z\"/><path d=\"M");
    CHECK(tick.to - tick.from == near({0, -8}, 0.02));
}

TEST_CASE_TEMPLATE("to_svg keeps the smallest bodies visible", T, float, double) {
    carom::World<T> world;
    world.add_line({});
    check_document(carom::to_svg(world));

    world.add_circle({.position = {-1e8, 0}, .radius = T(1e-5)});
    const std::string svg = carom::to_svg(world);
    check_document(svg);
    CHECK(attribute(only(svg, "dynamic"), "r") >= 0.5);
}

TEST_CASE("to_svg is the same text in any locale") {
    struct DecimalComma : std::numpunct<char> {
        [[nodiscard]] char do_decimal_point() const override { return ','; }
        [[nodiscard]] std::string do_grouping() const override { return "\1"; }
    };
    carom::World world;
    world.add_circle({.position = {0.123f, 4.567f}});
    world.add_line(carom::LineBody<>::horizontal(0));
    const std::string expected = carom::to_svg(world);

    const std::locale before = std::locale::global(std::locale(std::locale::classic(), new DecimalComma));
    const bool printf_has_comma = std::setlocale(LC_ALL, "de_DE.UTF-8") != nullptr;
    const std::string abroad = carom::to_svg(world);
    std::locale::global(before);

    CHECK(abroad == expected);
    WARN_MESSAGE(printf_has_comma, "de_DE.UTF-8 is not installed, so only the C++ locale was changed");
}

TEST_CASE_TEMPLATE("to_svg draws the curve of an arc, and frames only what it spans", T, float, double) {
    for (const T down : {T(-1), T(1)}) {
        carom::World<T> world({.gravity = {0, 10 * down}});
        world.add_arc({.radius = 9, .sweep = T(test::pi)}, {.radius = 1, .position = {50, 50}, .one_way = true});
        const std::string svg = carom::to_svg(world);

        // It spans 20 by 11, so a unit is 40 pixels. A quarter of the outer face leads to its middle.
        check_document(svg);
        CHECK(size_of(svg) == near({840, 480}, 0));
        const std::string group = only(svg, "static");
        const std::string turn = down > 0 ? "A400.00 400.00 0 0 1 " : "A400.00 400.00 0 0 0 ";
        CHECK(group.find(turn + (down > 0 ? "420.00 460.00" : "420.00 20.00")) != std::string::npos);
        CHECK(group.find("A320.00 320.00") != std::string::npos);
        const Stroke tick(group, "/><path d=\"M");
        CHECK(tick.to - tick.from == near({0, -8 * static_cast<double>(down)}, 0.02));
    }
}

TEST_CASE_TEMPLATE("to_svg draws a ring as two closed faces", T, float, double) {
    carom::World<T> world;
    world.add_arc({.radius = 3, .from = 1}, {.sensor = true});
    const std::string svg = carom::to_svg(world);
    check_document(svg);
    CHECK(size_of(svg) == near({840, 840}, 0));
    CHECK(only(svg, "sensor").find("ZM") != std::string::npos);
}

TEST_CASE_TEMPLATE("to_svg fills each filled chain, under its edges", T, float, double) {
    carom::World<T> world;
    world.add_box({1, 1}, {.position = {1, 1}});
    world.add_box({1, 1}, {.position = {5, 1}, .sensor = true});
    world.add_box({1, 1}, {.position = {9, 1}});
    world.add_chain({{2, 0}, {3, 0}, {3, 1}}, true);
    const std::string svg = carom::to_svg(world);
    check_document(svg);

    const std::vector<std::string> solids = drawn(svg, "static");
    REQUIRE(solids.size() == 2 + 4 + 4 + 3);
    CHECK(solids[0].find("d=\"M20.00 200.00L180.00 200.00L180.00 40.00L20.00 40.00L20.00 200.00Z\"") !=
          std::string::npos);
    CHECK(solids[1].find("evenodd") != std::string::npos);
    CHECK(solids[2].find("evenodd") == std::string::npos);
    CHECK(drawn(svg, "sensor").at(0).find("evenodd") != std::string::npos);
}

TEST_CASE_TEMPLATE("to_svg tells the kinds of joint apart, and frames their anchors", T, float, double) {
    carom::World<T> world;
    const carom::BodyId left = world.add_circle({.position = {0.5, 0.5}});
    const carom::BodyId right = world.add_circle({.position = {4.5, 0.5}});
    const carom::BodyId parked = world.add_circle({.position = {2, 2}, .active = false});
    const carom::BodyId beam = world.add_line({.b = {1, 0}, .position = {6, 1}, .angle = static_cast<T>(test::pi / 2)});
    world.add_joint({.a = left, .b = right});
    world.add_joint({.a = right, .anchor = {8, 8}, .rope = true});
    world.add_joint({.a = right, .b = beam, .anchor = {2, 1}, .stiffness = 1});
    world.add_joint({.a = left, .anchor = {0.5, 0.5}, .rope = true, .stiffness = 1});
    world.add_joint({.a = left, .b = parked});
    const std::string svg = carom::to_svg(world);
    check_document(svg);

    const Stroke rod(only(svg, "rod"));
    CHECK((rod.from == near({70, 770}, 0.01) && rod.to == near({470, 770}, 0.01)));
    CHECK(Stroke(only(svg, "rope")).to == near({820, 20}, 0.01));
    CHECK(center_of(only(svg, "spring")) == near({520, 520}, 0.01));
    CHECK(center_of(only(svg, "bungee")) == near({70, 770}, 0.01));
    CHECK(drawn(svg, "inactive").at(1).find("<title>joint 4</title>") != std::string::npos);
}
