// The desktop's back end: window::show on SDL2.

#include "window/input_queue.hpp"
#include "window/pacer.hpp"
#include "window/png.hpp"
#include "window/window.hpp"

#define SDL_MAIN_HANDLED // the games have a plain main
#include <SDL.h>

#include <chrono>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <thread>

namespace window {
namespace {

std::optional<Key> key_of(const SDL_Keysym& key) {
    switch (key.scancode) {
    case SDL_SCANCODE_A: return Key::left;
    case SDL_SCANCODE_D: return Key::right;
    case SDL_SCANCODE_W: return Key::up;
    case SDL_SCANCODE_S: return Key::down;
    default: break;
    }
    switch (key.sym) {
    case SDLK_LEFT: return Key::left;
    case SDLK_RIGHT: return Key::right;
    case SDLK_UP: return Key::up;
    case SDLK_DOWN: return Key::down;
    case SDLK_SPACE: return Key::space;
    case SDLK_RETURN: return Key::enter;
    case SDLK_ESCAPE: return Key::escape;
    case SDLK_TAB: return Key::tab;
    case SDLK_BACKSPACE: return Key::backspace;
    case SDLK_b: return Key::b;
    case SDLK_c: return Key::c;
    case SDLK_e: return Key::e;
    case SDLK_m: return Key::m;
    case SDLK_n: return Key::n;
    case SDLK_p: return Key::p;
    case SDLK_q: return Key::q;
    case SDLK_r: return Key::r;
    case SDLK_t: return Key::t;
    case SDLK_z: return Key::z;
    default: return std::nullopt;
    }
}

/// False once the window is closed. SDL reports a touch as the left button, and scales positions to the canvas.
bool read_events(InputQueue& input) {
    const auto point = [&](int x, int y) { input.point({static_cast<float>(x), static_cast<float>(y)}); };
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
        switch (event.type) {
        case SDL_QUIT: return false;
        case SDL_MOUSEMOTION: point(event.motion.x, event.motion.y); break;
        case SDL_MOUSEBUTTONDOWN:
        case SDL_MOUSEBUTTONUP:
            point(event.button.x, event.button.y);
            if (event.button.button == SDL_BUTTON_LEFT) input.set(Key::pointer, event.type == SDL_MOUSEBUTTONDOWN);
            break;
        case SDL_KEYDOWN:
        case SDL_KEYUP:
            if (const auto key = key_of(event.key.keysym)) input.set(*key, event.type == SDL_KEYDOWN);
            break;
        default: break;
        }
    }
    return true;
}

void require(bool succeeded) {
    if (!succeeded) throw std::runtime_error(std::string("SDL: ") + SDL_GetError());
}

struct Video {
    Video() {
        SDL_SetMainReady();
        require(SDL_Init(SDL_INIT_VIDEO) == 0);
    }
    Video(const Video&) = delete;
    Video& operator=(const Video&) = delete;
    ~Video() { SDL_Quit(); }
};

class Screen {
public:
    explicit Screen(const std::string& title) {
        SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
        window_.reset(SDL_CreateWindow(title.c_str(), SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, Canvas::width,
                                       Canvas::height, SDL_WINDOW_RESIZABLE));
        require(window_ != nullptr);
        renderer_.reset(SDL_CreateRenderer(window_.get(), -1, 0));
        require(renderer_ != nullptr && SDL_RenderSetLogicalSize(renderer_.get(), Canvas::width, Canvas::height) == 0);
        texture_.reset(SDL_CreateTexture(renderer_.get(), SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_STREAMING,
                                         Canvas::width, Canvas::height));
        require(texture_ != nullptr);
    }

    void present(const Canvas& canvas) {
        constexpr int bytes_in_row = Canvas::width * 4;
        SDL_UpdateTexture(texture_.get(), nullptr, canvas.pixels().data(), bytes_in_row);
        SDL_RenderClear(renderer_.get());
        SDL_RenderCopy(renderer_.get(), texture_.get(), nullptr, nullptr);
        SDL_RenderPresent(renderer_.get());
    }

private:
    Video video_;
    std::unique_ptr<SDL_Window, void (*)(SDL_Window*)> window_{nullptr, SDL_DestroyWindow};
    std::unique_ptr<SDL_Renderer, void (*)(SDL_Renderer*)> renderer_{nullptr, SDL_DestroyRenderer};
    std::unique_ptr<SDL_Texture, void (*)(SDL_Texture*)> texture_{nullptr, SDL_DestroyTexture};
};

/// With no display SDL falls back to a driver that shows nothing, and the game would seem to hang.
void require_display() {
    const std::string_view driver = SDL_GetCurrentVideoDriver();
    if (driver == "offscreen" || driver == "dummy")
        throw std::runtime_error("there is no display to play on; --frames N --screenshot FILE.png runs without one");
}

/// Sleeps until the next tick, and returns how many are due.
int wait_for_ticks(Pacer& pacer) {
    const auto now = [] { return Pacer::Seconds(std::chrono::steady_clock::now().time_since_epoch()); };
    std::this_thread::sleep_for(pacer.next_tick() - now());
    return pacer.take_due_ticks(now());
}

} // namespace

int show(const About& about, const Options& options, const std::function<bool(const Input&)>& update,
         const std::function<void(Canvas&)>& draw) {
    try {
        Screen screen{std::string(about.name)};
        if (!options.frames) require_display();
        Canvas canvas;
        Pacer pacer;
        InputQueue input;
        bool open = true;
        for (std::uint32_t frame = 0; open && frame != options.frames; ++frame) {
            for (int due = options.frames ? 1 : wait_for_ticks(pacer); open && due > 0; --due)
                open = read_events(input) && update(input.next_tick());
            draw(canvas);
            screen.present(canvas);
        }
        if (options.screenshot && !save_png(canvas, *options.screenshot))
            throw std::runtime_error("cannot write the screenshot '" + *options.screenshot + "'");
        return 0;
    } catch (const std::runtime_error& error) {
        std::cerr << about.name << ": " << error.what() << '\n';
        return 1;
    }
}

} // namespace window
