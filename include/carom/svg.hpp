// A picture of a world, for seeing what it holds with no renderer. Built on World's public interface alone.
#pragma once

#include <carom/world.hpp>

#include <cmath>
#include <string>

namespace carom {
namespace detail::svg {
inline namespace CAROM_ABI {

using Point = Vec2<double>;

inline constexpr double longer_side = 800; // pixels, like every length here
inline constexpr double margin = 20;
inline constexpr double thinnest = 0.75; // the least radius drawn, so that no body is too small to see

/// A string whose functions have CAROM_ABI in their names, so that no file with other flags shares them.
struct TextTraits : std::char_traits<char> {};
using Text = std::basic_string<char, TextTraits>;

/// How a group of shapes is painted. Some viewers ignore style sheets, so the paint is in attributes, which any rule
/// that a page has for the class overrides.
struct Look {
    const char* name;
    const char* paint;
};

inline constexpr Look dynamic_look{"dynamic", R"(fill="#8ec5f5" stroke="#1c5d99")"};
inline constexpr Look asleep_look{"asleep", R"(fill="#d5dde6" stroke="#8593a3")"};
inline constexpr Look static_look{"static", R"(fill="#6b7280" stroke="#374151")"};
inline constexpr Look kinematic_look{"kinematic", R"(fill="#86d6a4" stroke="#1d7a46")"};
// ImageMagick ignores fill-opacity. A viewer that does not know rgba inherits the root's fill, which is none.
inline constexpr Look sensor_look{"sensor",
                                  R"x(fill="rgba(245,185,66,0.25)" stroke="#c77d00" stroke-dasharray="5 3")x"};
inline constexpr Look inactive_look{"inactive", R"(fill="none" stroke="#b6bcc6" stroke-dasharray="2 3")"};
inline constexpr Look rod_look{"rod", R"(fill="none" stroke="#1f2937")"};
inline constexpr Look rope_look{"rope", R"(fill="none" stroke="#9a5b1e" stroke-dasharray="6 2")"};
inline constexpr Look spring_look{"spring", R"(fill="none" stroke="#8b3fc7")"};
inline constexpr Look bungee_look{"bungee", R"(fill="none" stroke="#9a5b1e")"};
inline constexpr Look contact_look{"contact", R"(fill="#e0312d" stroke="#e0312d")"};

template <class T> Point widen(Vec2<T> v) { return {static_cast<double>(v.x), static_cast<double>(v.y)}; }

inline Text integer(u64 value) {
    const char last_digit = static_cast<char>('0' + value % 10);
    return (value < 10 ? Text() : integer(value / 10)) + last_digit;
}

/// Two decimals, through integers: printf and streams would write the locale's decimal comma.
inline Text number(double value) {
    const auto hundredths = static_cast<u64>(std::llround(std::fabs(value) * 100));
    Text text = value < 0 && hundredths != 0 ? "-" : "";
    text += integer(hundredths / 100);
    text += '.';
    text += static_cast<char>('0' + hundredths / 10 % 10);
    text += static_cast<char>('0' + hundredths % 10);
    return text;
}

inline Text pair(Point p) { return number(p.x) + ' ' + number(p.y); }

inline Point direction(Point from, Point to) { return from == to ? Point{1, 0} : normalized(to - from); }

template <class T> Point closest_on_infinite(const LineBody<T>& line, Point point) {
    const Point a = widen(line.world_a());
    const Point along = direction(a, widen(line.world_b()));
    return a + along * dot(point - a, along);
}

/// An arc in the world.
struct Curve {
    Point center{};
    double radius = 0, from = 0, sweep = 0;
    bool closed = false;

    template <class T>
    Curve(const Arc<T>& arc, const LineBody<T>& line)
        : center(widen(line.position)), radius(static_cast<double>(arc.radius)),
          from(static_cast<double>(line.angle) + static_cast<double>(arc.from)),
          sweep(is_closed(arc) ? full_turn<double> : static_cast<double>(arc.sweep)), closed(is_closed(arc)) {}

    /// From the centre, at a share of the sweep.
    [[nodiscard]] Point direction_at(double share) const {
        return {std::cos(from + share * sweep), std::sin(from + share * sweep)};
    }
};

/// The end of a joint that is not its `a`, in the world.
template <class T> Point other_end(const World<T>& world, const Joint<T>& joint) {
    if (!joint.b) return widen(joint.anchor);
    if (world.circle(joint.b)) return widen(world.position(joint.b));
    const auto angle = static_cast<double>(world.angle(joint.b));
    const Point anchor = widen(joint.anchor);
    return widen(world.position(joint.b)) + anchor * std::cos(angle) + perp(anchor) * std::sin(angle);
}

struct Box {
    Point lower{}, upper{};
    bool empty = true;

    void include(Point p, double radius) {
        if (empty) *this = {p, p, false};
        lower = {lesser(lower.x, p.x - radius), lesser(lower.y, p.y - radius)};
        upper = {greater(upper.x, p.x + radius), greater(upper.y, p.y + radius)};
    }

    [[nodiscard]] Point center() const { return (lower + upper) * 0.5; }
};

/// Everything finite, and of each infinite line the point nearest to the middle of that.
template <class T> Box bounds(const World<T>& world) {
    Box box;
    world.each_circle([&](BodyId, const CircleBody<T>& circle) {
        box.include(widen(circle.position), static_cast<double>(circle.radius));
    });
    world.each_line([&](BodyId, const LineBody<T>& line) {
        if (line.infinite) return;
        box.include(widen(line.world_a()), static_cast<double>(line.radius));
        box.include(widen(line.world_b()), static_cast<double>(line.radius));
    });
    world.each_arc([&](BodyId, const Arc<T>& arc, const LineBody<T>& line) {
        const Curve curve(arc, line);
        const auto include = [&](Point out) {
            box.include(curve.center + out * curve.radius, static_cast<double>(line.radius));
        };
        include(curve.direction_at(0));
        include(curve.direction_at(1));
        for (const Point axis : {Point{1, 0}, Point{0, 1}, Point{-1, 0}, Point{0, -1}})
            if (curve.closed || dot(axis, curve.direction_at(0.5)) >= std::cos(curve.sweep / 2)) include(axis);
    });
    world.each_joint([&](JointId, const Joint<T>& joint) { box.include(other_end(world, joint), 0); });
    const Point middle = box.center();
    world.each_line([&](BodyId, const LineBody<T>& line) {
        if (line.infinite) box.include(closest_on_infinite(line, middle), static_cast<double>(line.radius));
    });
    return box;
}

/// Maps the world to pixels. That is done here and not by a viewBox, because viewers compute in float.
class View {
public:
    View(const Box& box, bool y_down) : center_(box.center()), y_sign_(y_down ? 1 : -1) {
        const Point extent = box.upper - box.lower;
        const double longest = greater(extent.x, extent.y);
        scale_ = longer_side / (longest > 1e-100 ? longest : 1);
        size_ = {std::round(greater(extent.x * scale_, longer_side / 4) + 2 * margin),
                 std::round(greater(extent.y * scale_, longer_side / 4) + 2 * margin)};
    }

    [[nodiscard]] Point size() const { return size_; }
    [[nodiscard]] Point center() const { return center_; } // in the world
    [[nodiscard]] Point vector(Point v) const { return {v.x, v.y * y_sign_}; }
    [[nodiscard]] Point point(Point p) const { return vector(p - center_) * scale_ + size_ * 0.5; }
    [[nodiscard]] double radius(double r) const { return greater(r * scale_, thinnest); }

private:
    Point center_{}, size_{};
    double y_sign_, scale_;
};

template <class Body> Look look(const Body& body, bool has_mass, bool asleep) {
    if (!body.active) return inactive_look;
    if (body.sensor) return sensor_look;
    if (has_mass) return asleep ? asleep_look : dynamic_look;
    return body.velocity == decltype(body.velocity){} && body.angular_velocity == 0 ? static_look : kinematic_look;
}

inline Text disc(Point center, double radius) {
    return "<circle cx=\"" + number(center.x) + "\" cy=\"" + number(center.y) + "\" r=\"" + number(radius) + "\"/>";
}

inline Text stroke(Point from, Point to) { return "<path d=\"M" + pair(from) + 'L' + pair(to) + "\"/>"; }

inline Text capsule(Point a, Point b, double radius) {
    const Point side = perp(direction(a, b)) * radius;
    const Text arc = 'A' + pair({radius, radius}) + " 0 0 0 ";
    return "<path d=\"M" + pair(a + side) + 'L' + pair(b + side) + arc + pair(b - side) + 'L' + pair(a - side) + arc +
           pair(a + side) + "Z\"/>";
}

inline Text open_group(Look look, double stroke_width) {
    return Text("<g class=\"") + look.name + "\" " + look.paint + " stroke-width=\"" + number(stroke_width) + "\">";
}

/// The title shows when the pointer rests on the shapes.
inline Text open_body(Look look, BodyId id, double stroke_width) {
    return open_group(look, stroke_width) + "<title>body " + integer(id.index()) + "</title>";
}

/// One line of the file.
inline Text group(Look look, BodyId id, double stroke_width, const Text& shapes) {
    return open_body(look, id, stroke_width) + shapes + "</g>\n";
}

template <class T> Text draw_circle(const View& view, BodyId id, const CircleBody<T>& circle, bool asleep) {
    const Point center = view.point(widen(circle.position));
    const double radius = view.radius(static_cast<double>(circle.radius));
    Text shapes = disc(center, radius);
    if (radius >= 4 && !circle.sensor) { // a spoke shows the angle, where there is room for one
        const auto angle = static_cast<double>(circle.angle);
        shapes += stroke(center, center + view.vector({std::cos(angle), std::sin(angle)}) * radius);
    }
    return group(look(circle, circle.mass > 0, asleep), id, lesser(radius / 5, 1.25), shapes);
}

template <class T> Text draw_line(const View& view, BodyId id, const LineBody<T>& line) {
    const Point along = direction(widen(line.world_a()), widen(line.world_b()));
    Point a = view.point(widen(line.world_a()));
    Point b = view.point(widen(line.world_b()));
    Point middle = (a + b) * 0.5;
    if (line.infinite) {
        middle = view.point(closest_on_infinite(line, view.center()));
        a = middle - view.vector(along) * length(view.size());
        b = middle + view.vector(along) * length(view.size());
    }
    const double radius = view.radius(static_cast<double>(line.radius));
    Text shapes = capsule(a, b, radius);
    if (line.one_way) { // a tick on the side that it is solid from
        const Point front = view.vector(perp(along));
        shapes += stroke(middle + front * radius, middle + front * (radius + 8));
    }
    return group(look(line, false, false), id, 1, shapes);
}

/// The insides of the filled chains that are sensors, or of the others. Their edges are drawn as lines.
template <class T> Text draw_insides(const View& view, const World<T>& world, bool sensors) {
    Text text;
    BodyId chain{}; // the one whose path is open
    const auto close = [&] { text += chain ? "Z\"/></g>\n" : ""; };
    world.each_line([&](BodyId id, const LineBody<T>& line) {
        if (!line.filled || !line.active || line.sensor != sensors) return;
        if (id != chain) {
            close();
            chain = id;
            text += open_body(look(line, false, false), id, 0) + "<path stroke=\"none\" fill-rule=\"evenodd\" d=\"M" +
                    pair(view.point(widen(line.world_a())));
        }
        text += 'L' + pair(view.point(widen(line.world_b())));
    });
    close();
    return text;
}

template <class T> Text draw_arc(const View& view, BodyId id, const Arc<T>& arc, const LineBody<T>& line) {
    const Curve curve(arc, line);
    const double thickness = view.radius(static_cast<double>(line.radius));
    const double outer = view.radius(curve.radius) + thickness;
    const double inner = greater(view.radius(curve.radius) - thickness, 0);
    // From the middle of the wall, since the centre of a shallow arc may be far off the page.
    const auto at = [&](double share, double radius) {
        const Point out = curve.direction_at(share);
        return view.point(curve.center + out * curve.radius) + view.vector(out) * (radius - (outer - thickness));
    };
    const bool y_down = view.vector({0, 1}).y > 0;
    const auto turn = [&](double radius, bool forward, Point to) {
        return 'A' + pair({radius, radius}) + (forward == y_down ? " 0 0 1 " : " 0 0 0 ") + pair(to);
    };
    // Each face is drawn in quarters, since the two ends of half a turn or more fix its centre poorly.
    Text path = 'M' + pair(at(0, outer));
    for (const double share : {0.25, 0.5, 0.75, 1.0}) path += turn(outer, true, at(share, outer));
    path += curve.closed ? "ZM" + pair(at(1, inner)) : turn(thickness, true, at(1, inner));
    for (const double share : {0.75, 0.5, 0.25, 0.0}) path += turn(inner, false, at(share, inner));
    if (!curve.closed) path += turn(thickness, true, at(0, outer));
    Text shapes = "<path d=\"" + path + "Z\"/>";
    if (line.one_way) shapes += stroke(at(0.5, inner), at(0.5, inner - 8));
    return group(look(line, false, false), id, 1, shapes);
}

/// A zigzag. It has as many turns at any length, so that stretch shows.
inline Text coil(Point from, Point to) {
    constexpr int corners = 12;
    const Point side = perp(direction(from, to)) * lesser(length(to - from) / 8, 6.0);
    const auto at = [&](double corner) { return from + (to - from) * (0.15 + 0.7 * corner / corners); };
    Text path = 'M' + pair(from) + 'L' + pair(at(0));
    for (int corner = 0; corner < corners; ++corner)
        path += 'L' + pair(at(corner + 0.5) + (corner % 2 == 0 ? side : -side));
    return "<path d=\"" + path + 'L' + pair(at(corners)) + 'L' + pair(to) + "\"/>";
}

template <class T> Look look_of(const World<T>& world, const Joint<T>& joint) {
    if (!world.active(joint.a) || (joint.b && !world.active(joint.b))) return inactive_look;
    if (joint.stiffness > 0) return joint.rope ? bungee_look : spring_look;
    return joint.rope ? rope_look : rod_look;
}

template <class T> Text draw_joint(const View& view, const World<T>& world, JointId id, const Joint<T>& joint) {
    const Point a = view.point(widen(world.position(joint.a)));
    const Point b = view.point(other_end(world, joint));
    const double width = clamp(view.radius(static_cast<double>(world.radius(joint.a))) / 5, 0.5, 2.5);
    Text shapes = joint.stiffness > 0 ? coil(a, b) : stroke(a, b);
    if (!world.circle(joint.b)) shapes += disc(b, 2 * width); // a ring marks an anchor
    const bool is_rod = joint.stiffness == 0 && !joint.rope;
    return open_group(look_of(world, joint), is_rod ? width : 0.6 * width) + "<title>joint " + integer(id.index()) +
           "</title>" + shapes + "</g>\n";
}

template <class T> Text draw_contact(const View& view, const Touch<T>& touch, T body_radius) {
    const Point point = view.point(widen(touch.point));
    const double size = lesser(view.radius(static_cast<double>(body_radius)) / 6, 2.5);
    const Point normal = view.vector(widen(touch.normal)) * (3 * size);
    return open_group(contact_look, size / 2) + disc(point, size) + stroke(point - normal, point + normal) + "</g>\n";
}

} // namespace CAROM_ABI
} // namespace detail::svg

/// The world as an SVG document, 840 pixels on its longer side and framed to hold every body and joint. y points up,
/// unless gravity has a positive y. Bodies with mass are blue, and pale when asleep; static ones are grey, kinematic
/// ones green, sensors amber and inactive ones a dotted outline. Each contact is a red dot on its normal, and a tick
/// marks the solid side of a one-way line. A rod is a black bar and a rope a dashed brown line; a spring is a purple
/// zigzag, and a bungee a brown one. The text is the same in any locale, but is for looking at: do not parse it.
template <class T> [[nodiscard]] CAROM_ABI_TAG std::string to_svg(const World<T>& world) {
    namespace svg = detail::svg;
    const svg::View view(svg::bounds(world), world.settings().gravity.y > 0);

    // Sensors go over solids, which show through them, and joints and contacts over both.
    svg::Text solids = svg::draw_insides(view, world, false);
    svg::Text sensors = svg::draw_insides(view, world, true);
    svg::Text contacts;
    world.each_line([&](BodyId id, const LineBody<T>& line) {
        (line.sensor ? sensors : solids) += svg::draw_line(view, id, line);
    });
    world.each_arc([&](BodyId id, const Arc<T>& arc, const LineBody<T>& line) {
        (line.sensor ? sensors : solids) += svg::draw_arc(view, id, arc, line);
    });
    world.each_circle([&](BodyId id, const CircleBody<T>& circle) {
        (circle.sensor ? sensors : solids) += svg::draw_circle(view, id, circle, world.asleep(id));
        world.each_contact(id, [&](const Touch<T>& touch) {
            const bool other_draws_it = touch.other < id && world.circle(touch.other).has_value();
            if (!other_draws_it) contacts += svg::draw_contact(view, touch, circle.radius);
        });
    });
    svg::Text joints;
    world.each_joint([&](JointId id, const Joint<T>& joint) { joints += svg::draw_joint(view, world, id, joint); });

    const svg::Point size = view.size();
    svg::Text text = "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"carom\" width=\"" + svg::number(size.x) +
                     "\" height=\"" + svg::number(size.y) + "\" viewBox=\"0 0 " + svg::pair(size) + '"';
    text += " fill=\"none\" stroke=\"none\">\n";
    text += "<rect width=\"100%\" height=\"100%\" fill=\"#fbfbf9\"/>\n";
    text += solids + sensors + joints + contacts + "</svg>\n";
    return std::string(text.data(), text.size());
}

} // namespace carom
