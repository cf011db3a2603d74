#include "sandbox/draw.hpp"

#include <array>
#include <cstdio>
#include <string>

namespace sandbox {
namespace {

using window::Align;
using window::Canvas;
using window::Color;

constexpr Color bright_text{0xe8edff}, dim_text{0x8c9ac6};

/// Returns the colour to write on it in.
Color draw_button(Canvas& canvas, Rect area, bool lit) {
    constexpr Vec margin{3, 3};
    canvas.box(area.lower + margin, area.upper - margin, 9, {lit ? sky : 0x252f57});
    return lit ? night : bright_text;
}

bool is_lit(const Sandbox& sandbox, window::Key key) {
    if (key == keys::pause) return sandbox.paused();
    if (key == keys::slow) return sandbox.slow();
    if (key == keys::contacts) return sandbox.shows_contacts();
    if (key == keys::sleepers) return sandbox.shows_sleepers();
    return sandbox.held(key);
}

void draw_tools(Canvas& canvas, const Sandbox& sandbox) {
    for (const ToolButton& button : tool_buttons()) {
        const Color ink = draw_button(canvas, button.area, is_lit(sandbox, button.key));
        canvas.text(button.area.center() - Vec{0, 8}, 13, ink, button.label);
        canvas.text(button.area.center() + Vec{0, 14}, 9, ink.faded(0.6f), button.key_name);
    }
}

/// A bar on the rewind button, for how much of the past there is to go back to.
void draw_past(Canvas& canvas, const Timeline& timeline) {
    const float kept = static_cast<float>(timeline.copies()) / Timeline::most_copies;
    for (const ToolButton& button : tool_buttons()) {
        if (button.key != keys::rewind || kept == 0) continue;
        const Vec left{button.area.lower.x + 14, button.area.upper.y - 5};
        canvas.line(left, left + Vec{kept * (button.area.upper.x - 14 - left.x), 0}, 1.2f, {gold});
    }
}

void draw_pad(Canvas& canvas, const Sandbox& sandbox) {
    const std::vector<PadButton> pad = pad_buttons(scenes()[sandbox.scene()].steering);
    for (const PadButton& button : pad) {
        const Controls& does = button.controls;
        const Color ink = draw_button(canvas, button.area, does == sandbox.controls());
        const Vec way = normalized(Vec{does.run, (does.down ? 1.0f : 0.0f) - (does.jump ? 1.0f : 0.0f)}) * 13;
        const Vec tip = button.area.center() + way;
        for (const Vec tail : {way * -2, perp(way) * 0.8f - way * 0.8f, perp(way) * -0.8f - way * 0.8f})
            canvas.line(tip, tip + tail, 2, ink);
    }
    if (!pad.empty()) return;
    Vec pen{14, 622};
    for (const char* hint : {"Drag any ball.", "Press on empty space", "to pour in more.", "Tab and Q change scene."}) {
        canvas.text(pen, 11, dim_text, hint, Align::left);
        pen.y += 24;
    }
}

void draw_figures(Canvas& canvas, const Sandbox& sandbox) {
    const Moment& now = sandbox.timeline().now();
    const auto decimal = [](const char* format, float value) {
        std::array<char, 32> text{};
        std::snprintf(text.data(), text.size(), format, static_cast<double>(value));
        return std::string(text.data());
    };
    const auto figure = [&](Vec left, std::string_view label, const std::string& value, Color color = bright_text) {
        canvas.text(left, 9, dim_text, label, Align::left);
        canvas.text(left + Vec{100, 0}, 10, color, value, Align::right);
    };
    figure({11, 511}, "step", decimal("%.2f ms", 1000 * sandbox.timeline().step_seconds()), {gold});
    figure({131, 511}, "time", decimal("%.2f s", dt * static_cast<float>(now.step)));
    figure({11, 532}, "bodies", std::to_string(now.world.size()));
    figure({131, 532}, "awake", std::to_string(now.stats.awake));
    figure({11, 553}, "contacts", std::to_string(now.stats.contacts));
    figure({131, 553}, "impacts", std::to_string(now.stats.impacts));
    figure({11, 574}, "joints", std::to_string(now.world.joint_count()));
    figure({131, 574}, "substeps", std::to_string(now.stats.substeps));
}

void draw_backdrop(Canvas& canvas, const Sandbox& sandbox) {
    canvas.clear(night, dusk);
    canvas.text({12, 25}, 18, {gold}, "carom", Align::left);
    canvas.text({108, 25}, 18, dim_text, "sandbox", Align::left);
    canvas.text({stage.lower.x + 2, 26}, 13, bright_text, scenes()[sandbox.scene()].caption, Align::left);
    for (std::size_t scene = 0; scene < scenes().size(); ++scene) {
        const Color ink = draw_button(canvas, scene_button(scene), scene == sandbox.scene());
        canvas.text(scene_button(scene).center(), 12, ink, scenes()[scene].name);
    }
    draw_pad(canvas, sandbox);
    draw_tools(canvas, sandbox);
}

} // namespace

void Panels::draw(Canvas& canvas, const Sandbox& sandbox) {
    Look look{canvas.density(), sandbox.scene(), {}, sandbox.controls()};
    for (const ToolButton& button : tool_buttons()) look.lit_tools.push_back(is_lit(sandbox, button.key));
    if (look == look_) {
        canvas = backdrop_;
    } else {
        draw_backdrop(canvas, sandbox);
        backdrop_ = canvas;
        look_ = look;
    }
    draw_figures(canvas, sandbox);
    draw_past(canvas, sandbox.timeline());
}

} // namespace sandbox
