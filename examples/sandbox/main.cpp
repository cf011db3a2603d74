// Sandbox: sixteen short scenes to drag, pause, slow down and rewind.
//
// This file joins the flags and the window to the logic (sandbox.hpp) and the drawing (draw.hpp). To see how a scene is
// built, read scenes/.

#include "sandbox/draw.hpp"
#include "window/window.hpp"

#include <array>
#include <iostream>

int main(int argc, char** argv) {
    constexpr window::About about{"Sandbox", "drag any ball, or press on empty space to pour in more. Tab and Q change "
                                             "the scene, each button names its key, and Escape quits."};
    std::string names;
    for (const sandbox::Scene& scene : sandbox::scenes()) names.append(names.empty() ? "" : ", ").append(scene.name);
    const std::string meaning = "start with one of: " + names;

    std::optional<std::string> name;
    const std::array flags{window::Flag{"--scene", "NAME", meaning, &name}};
    const window::Options options = window::read_options(argc, argv, about, flags);
    if (options.exit_code) return *options.exit_code;
    const std::optional<std::size_t> scene = name ? sandbox::find_scene(*name) : 0;
    if (!scene) {
        std::cerr << about.name << ": there is no scene called '" << *name << "'; the scenes are " << names << '\n';
        return 2;
    }

    sandbox::Sandbox box(*scene, options.seed);
    sandbox::Panels panels;
    const auto update = [&](const window::Input& input) {
        box.update(input);
        return !input.pressed(window::Key::escape);
    };
    return window::show(about, options, update, [&](window::Canvas& canvas) {
        panels.draw(canvas, box);
        draw_stage(canvas, box);
    });
}
