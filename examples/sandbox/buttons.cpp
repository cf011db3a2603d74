#include "sandbox/buttons.hpp"

namespace sandbox {
namespace {

/// The cells of a grid touch, so that a finger cannot fall between two.
Rect cell(Vec origin, Vec size, std::size_t column, std::size_t row) {
    const Vec lower = origin + Vec{size.x * static_cast<float>(column), size.y * static_cast<float>(row)};
    return {lower, lower + size};
}

} // namespace

Rect scene_button(std::size_t scene) { return cell({5, 47}, {116, 56}, scene % 2, scene / 2); }

std::vector<ToolButton> tool_buttons() {
    const auto at = [](std::size_t column) { return cell({241, 654}, {113.25f, 62}, column, 0); };
    return {{at(0), keys::restart, "Restart", "R"},   {at(1), keys::rewind, "Rewind", "Backspace"},
            {at(2), keys::pause, "Pause", "P"},       {at(3), keys::step, "Step", "N"},
            {at(4), keys::slow, "Slow", "T"},         {at(5), keys::drop, "Drop", "B"},
            {at(6), keys::contacts, "Contacts", "C"}, {at(7), keys::sleepers, "Sleepers", "Z"}};
}

std::vector<PadButton> pad_buttons(Steering steering) {
    constexpr Vec origin{5, 588};
    std::vector<PadButton> pad;
    if (steering == Steering::drive)
        pad = {{cell(origin, {116, 128}, 0, 0), {.run = -1}}, {cell(origin, {116, 128}, 1, 0), {.run = 1}}};
    if (steering == Steering::run_and_jump) {
        for (std::size_t column = 0; column < 3; ++column) {
            const float run = static_cast<float>(column) - 1;
            pad.push_back({cell(origin, {77.3f, 64}, column, 0), {.run = run, .jump = true}});
            pad.push_back({cell(origin, {77.3f, 64}, column, 1), {.run = run, .down = column == 1}});
        }
    }
    return pad;
}

} // namespace sandbox
