#include "sandbox/draw.hpp"

namespace sandbox {
namespace {

using window::Canvas;
using window::Color;

constexpr Color wall_color{0x6577ad}, joint_color{0x9aa8cf}, sleeper_color{0x39456e};
constexpr float least_half_width = 0.8f; // pixels, for a line that has no thickness

Color color_of(carom::Tag tag, Color plain) { return tag == carom::Tag{} ? plain : Color{tag.as<Rgb>()}; }

class StagePainter {
public:
    StagePainter(Canvas& canvas, const Sandbox& sandbox)
        : canvas_(canvas), sandbox_(sandbox), world_(sandbox.world()) {}

    void paint() {
        world_.each_line([&](BodyId id, const Line& line) { paint_line(id, line); });
        world_.each_arc([&](BodyId id, const carom::Arc<float>& arc, const Line& line) { paint_arc(id, arc, line); });
        world_.each_joint([&](carom::JointId id, const carom::Joint<float>& joint) { paint_joint(id, joint); });
        world_.each_circle([&](BodyId id, const Ball& ball) { paint_ball(id, ball); });
        if (sandbox_.shows_contacts()) world_.each_circle([&](BodyId id, const Ball&) { paint_contacts(id); });
        if (const BodyId held = sandbox_.held_ball()) {
            canvas_.line(pixel_of(held), sandbox_.pointer(), 1, window::white.faded(0.6f));
            canvas_.ring(pixel_of(held), world_.radius(held) * pixels_per_metre + 3, 2, window::white);
        }
    }

private:
    /// Where a point in a body's own frame is drawn.
    [[nodiscard]] Vec pixel_of(BodyId id, Vec local) const {
        const float angle = world_.interpolated_angle(id, sandbox_.alpha());
        return to_pixels(world_.interpolated_position(id, sandbox_.alpha()) + window::rotated(local, angle));
    }
    [[nodiscard]] Vec pixel_of(BodyId id) const {
        return to_pixels(world_.interpolated_position(id, sandbox_.alpha()));
    }

    [[nodiscard]] Color body_color(BodyId id, carom::Tag tag) const {
        return sandbox_.shows_sleepers() && world_.asleep(id) ? sleeper_color : color_of(tag, wall_color);
    }

    void paint_line(BodyId id, const Line& line) {
        const Vec a = pixel_of(id, line.a);
        const Vec b = pixel_of(id, line.b);
        const Color color = body_color(id, line.tag);
        const float half_width = std::max(line.radius * pixels_per_metre, least_half_width);
        canvas_.line(a, b, half_width, color);
        if (line.one_way) { // a fringe on the side that lets balls through
            const Vec behind = perp(normalized(b - a)) * (half_width + 6);
            for (int i = 1; i < 10; ++i) {
                const Vec root = a + (b - a) * share(i, 10);
                canvas_.line(root, root + behind, 1, color.faded(0.5f));
            }
        }
        if (line.hinge.inertia > 0) {
            canvas_.disc(pixel_of(id), half_width + 4, color);
            canvas_.disc(pixel_of(id), 3, night);
        }
    }

    /// In short straight pieces, since Canvas::arc would visit every pixel that the whole circle encloses.
    void paint_arc(BodyId id, const carom::Arc<float>& arc, const Line& line) {
        constexpr float piece_sweep = 0.06f; // radians, which strays under a fifth of a pixel from the largest arc
        const float sweep = arc.sweep == 0 ? 2 * pi : arc.sweep;
        const int pieces = 1 + static_cast<int>(sweep / piece_sweep);
        const auto point = [&](int i) {
            return pixel_of(id, heading(arc.from + sweep * share(i, pieces)) * arc.radius);
        };
        const float half_width = std::max(line.radius * pixels_per_metre, least_half_width);
        for (int i = 0; i < pieces; ++i) canvas_.line(point(i), point(i + 1), half_width, body_color(id, line.tag));
    }

    void paint_joint(carom::JointId id, const carom::Joint<float>& joint) {
        Vec far_end = to_pixels(joint.anchor);
        if (joint.b) far_end = world_.circle(joint.b) ? pixel_of(joint.b) : pixel_of(joint.b, joint.anchor);
        Color color = color_of(joint.tag, joint_color);
        if (joint.break_force > 0) color = color.toward({0xff2a3c}, world_.tension(id) / joint.break_force);
        const bool is_spring = joint.stiffness > 0 && !joint.rope;
        canvas_.line(pixel_of(joint.a), far_end, is_spring || joint.rope ? 1 : 1.5f, color.faded(is_spring ? 0.6f : 1));
        if (!joint.b) canvas_.disc(far_end, 4, {ivory});
    }

    void paint_ball(BodyId id, const Ball& ball) {
        const Vec center = pixel_of(id);
        const float radius = ball.radius * pixels_per_metre;
        const Color color = body_color(id, ball.tag);
        if (ball.sensor) {
            canvas_.disc(center, radius, color.toward(night, 0.75f));
            canvas_.ring(center, radius, 2.5f, color);
            return;
        }
        // A ball that moves more than its own width in a step leaves a streak.
        const Vec start = to_pixels(world_.interpolated_position(id, 0));
        if (length(center - start) > 3 * radius) canvas_.line(start, center, radius / 2, color.faded(0.35f));
        canvas_.ball(center, radius, color);

        constexpr float least_marked_radius = 0.15f; // metres: on a smaller ball the mark of its spin is a speck
        if (ball.friction > 0 && !ball.fixed_rotation && ball.radius > least_marked_radius)
            canvas_.disc(pixel_of(id, {0.65f * ball.radius, 0}), 0.14f * radius, night.faded(0.45f));
    }

    /// A tick along the normal, inside the ball. Two balls that touch draw half of it each.
    void paint_contacts(BodyId id) {
        const float reach = std::min(world_.radius(id) * 0.6f, 0.12f);
        const Vec lag = pixel_of(id) - to_pixels(world_.position(id)); // in slow motion the ball is not there yet
        world_.each_contact(id, [&](const carom::Touch<float>& touch) {
            canvas_.line(to_pixels(touch.point) + lag, to_pixels(touch.point + touch.normal * reach) + lag, 1,
                         window::white);
        });
    }

    Canvas& canvas_;
    const Sandbox& sandbox_;
    const World& world_;
};

} // namespace

void draw_stage(Canvas& canvas, const Sandbox& sandbox) { StagePainter(canvas, sandbox).paint(); }

} // namespace sandbox
