// The browser's back end: window::show under Emscripten. The page (examples/web/player.js) calls the window_ functions
// here, and this file calls the page_ functions of browser.js.

#include "window/input_queue.hpp"
#include "window/pacer.hpp"
#include "window/window.hpp"

#include <emscripten.h>

#include <cstdlib>
#include <map>

extern "C" {
void page_open(const char* name, const char* controls);
void page_present(const std::uint32_t* rgba, int columns, int rows);
void page_close();
}

namespace window {
namespace {

const std::map<std::string_view, Key> keys_by_name{{"pointer", Key::pointer},
                                                   {"left", Key::left},
                                                   {"right", Key::right},
                                                   {"up", Key::up},
                                                   {"down", Key::down},
                                                   {"space", Key::space},
                                                   {"enter", Key::enter},
                                                   {"escape", Key::escape},
                                                   {"tab", Key::tab},
                                                   {"backspace", Key::backspace},
                                                   {"b", Key::b},
                                                   {"c", Key::c},
                                                   {"e", Key::e},
                                                   {"m", Key::m},
                                                   {"n", Key::n},
                                                   {"p", Key::p},
                                                   {"q", Key::q},
                                                   {"r", Key::r},
                                                   {"t", Key::t},
                                                   {"z", Key::z}};

/// From 0xRRGGBB to the bytes red, green, blue and opaque, on a little-endian machine, as WebAssembly is.
std::uint32_t to_rgba(std::uint32_t rgb) { return 0xff000000 | (rgb & 0xff) << 16 | (rgb & 0xff00) | rgb >> 16; }

struct Program {
    std::function<bool(const Input&)> update;
    std::function<void(Canvas&)> draw;
    InputQueue input{};
    Pacer pacer{};
    float density = 1;
    Canvas canvas{};
    std::vector<std::uint32_t> rgba{};

    void run_frame(Pacer::Seconds now, float wanted_density) {
        const int due = pacer.take_due_ticks(now);
        if (due == 0) return;
        for (int i = 0; i < due; ++i)
            if (!update(input.next_tick())) return page_close();

        if (std::exchange(density, wanted_density) != wanted_density) canvas = Canvas(density);
        draw(canvas);
        rgba.resize(canvas.pixels().size());
        std::transform(canvas.pixels().begin(), canvas.pixels().end(), rgba.begin(), to_rgba);
        page_present(rgba.data(), canvas.columns(), canvas.rows());
    }
};

std::optional<Program> program;

} // namespace

// A page cannot wait in a loop, and the callbacks refer to variables of main, so main must neither go on nor return.
// Emscripten abandons it with a JavaScript exception, which runs no destructor and leaves its stack in place. That
// holds only while no function on the way here is compiled to catch C++ exceptions.
int show(const About& about, const Options&, const std::function<bool(const Input&)>& update,
         const std::function<void(Canvas&)>& draw) {
    program = Program{update, draw};
    page_open(std::string(about.name).c_str(), std::string(about.controls).c_str());
    emscripten_exit_with_live_runtime();
    std::abort();
}

extern "C" {

EMSCRIPTEN_KEEPALIVE void window_point(float x, float y) { program->input.point({x, y}); }

/// False if there is no such key.
EMSCRIPTEN_KEEPALIVE bool window_set_key(const char* name, bool down) {
    const auto key = keys_by_name.find(name);
    if (key == keys_by_name.end()) return false;
    program->input.set(key->second, down);
    return true;
}

EMSCRIPTEN_KEEPALIVE void window_run_frame(double seconds, float density) {
    program->run_frame(Pacer::Seconds(seconds), density);
}
}

} // namespace window
