#include "sandbox/sandbox.hpp"

namespace sandbox {
namespace {

using window::Key;

constexpr float grab_reach = 0.15f;      // metres from a ball's edge, since a finger is not exact
constexpr float drag_acceleration = 400; // m/s^2: forty times the weight
constexpr float least_drag_mass = 1;     // kg: a lighter ball is pulled as hard as this, so that a knot lifts its cloth
constexpr int ticks_per_drop = 5;

/// The ball with mass that is nearest to a point, if one is within reach.
BodyId ball_near(const World& world, Vec point) {
    BodyId nearest;
    float least_gap = grab_reach;
    world.overlap_circle(point, grab_reach, [&](BodyId id) {
        const std::optional<Ball> ball = world.circle(id);
        if (!ball || ball->mass == 0) return;
        const float gap = length(ball->position - point) - ball->radius;
        if (gap > least_gap) return;
        least_gap = gap;
        nearest = id;
    });
    return nearest;
}

Vec inside_room(Vec point, float margin) {
    return {std::clamp(point.x, room_lower.x + margin, room_upper.x - margin),
            std::clamp(point.y, room_lower.y + margin, room_upper.y - margin)};
}

} // namespace

Sandbox::Sandbox(std::size_t scene, std::uint32_t seed, const carom::Settings<float>& settings)
    : settings_(settings), scene_(scene), timeline_(scenes()[scene], settings), random_(seed) {}

void Sandbox::update(const window::Input& input) {
    read(input);
    pick_scene();
    if (pressed(keys::pause)) paused_ = !paused_;
    if (pressed(keys::step)) paused_ = true;
    if (pressed(keys::slow)) slow_ = !slow_;
    if (pressed(keys::contacts)) shows_contacts_ = !shows_contacts_;
    if (pressed(keys::sleepers)) shows_sleepers_ = !shows_sleepers_;

    if (held(keys::rewind)) {
        if (ticks_rewinding_++ % ticks_per_rewind == 0) timeline_.rewind();
        forget_orders();
        return;
    }
    ticks_rewinding_ = 0;
    handle_balls();
    run_time();
}

void Sandbox::read(const window::Input& input) {
    input_ = input;
    if (input.pressed(Key::pointer)) pressed_at_ = input.pointer;
    if (!input.held(Key::pointer)) pressed_at_.reset();

    touched_tool_.reset();
    for (const ToolButton& button : tool_buttons())
        if (pressed_at_ && button.area.contains(*pressed_at_)) touched_tool_ = button.key;

    controls_ = {.run = (held(Key::right) ? 1.0f : 0.0f) - (held(Key::left) ? 1.0f : 0.0f),
                 .jump = held(Key::up) || held(Key::space),
                 .down = held(Key::down)};
    // A finger may slide from one button of the pad to another, but a dragged ball does not press them.
    if (!pressed_at_ || stage.contains(*pressed_at_)) return;
    for (const PadButton& button : pad_buttons(scenes()[scene_].steering))
        if (button.area.contains(input.pointer)) controls_ = button.controls;
}

bool Sandbox::pressed(Key key) const {
    return input_.pressed(key) || (key == touched_tool_ && input_.pressed(Key::pointer));
}

void Sandbox::pick_scene() {
    const std::size_t count = scenes().size();
    if (pressed(keys::restart)) start(scene_);
    if (pressed(keys::next_scene)) start((scene_ + 1) % count);
    if (pressed(keys::previous_scene)) start((scene_ + count - 1) % count);
    for (std::size_t scene = 0; scene < count; ++scene)
        if (input_.pressed(Key::pointer) && scene_button(scene).contains(input_.pointer)) start(scene);
}

void Sandbox::start(std::size_t scene) {
    scene_ = scene;
    timeline_ = Timeline(scenes()[scene], settings_);
    forget_orders();
}

/// After a jump in time, what the player had begun no longer applies. The held ball's id may even name another.
void Sandbox::forget_orders() {
    held_ball_ = {};
    jump_is_pending_ = false;
    ticks_to_wait_ = 0;
}

void Sandbox::handle_balls() {
    const Vec pointer = to_metres(input_.pointer);
    if (!pressed_at_ || !stage.contains(*pressed_at_)) {
        held_ball_ = {};
        pouring_ = false;
    } else if (input_.pressed(Key::pointer)) {
        held_ball_ = ball_near(world(), pointer);
        pouring_ = !held_ball_;
        ticks_dropping_ = 0;
    }

    if (!pouring_ && !held(keys::drop)) {
        ticks_dropping_ = 0;
    } else if (ticks_dropping_++ % ticks_per_drop == 0) {
        drop_ball(pouring_ ? pointer : random_drop_place());
    }
}

/// Under the ceiling, or near the middle where there is no gravity to bring a ball down.
Vec Sandbox::random_drop_place() {
    if (world().settings().gravity == Vec{}) return room_center + random_.direction() * random_.between(1, 2);
    return {random_.between(room_lower.x, room_upper.x), room_upper.y};
}

void Sandbox::drop_ball(Vec place) {
    const float radius = scenes()[scene_].drop_radius * random_.between(0.7f, 1.3f);
    // A ball starts a little off the point, or those that are poured would stand in a tower.
    const Vec center = inside_room(place + random_.direction() * 0.02f, 1.1f * radius);
    bool taken = false;
    world().overlap_circle(center, radius / 2, [&](BodyId) { taken = true; });
    if (taken) return;
    timeline_.drop({.position = center,
                    .radius = radius,
                    .velocity = {0, -2},
                    .mass = 20 * radius * radius,
                    .restitution = 0.5f,
                    .friction = 0.3f,
                    .rolling_resistance = 0.02f,
                    .linear_damping = 0.2f,
                    .tag = rainbow(random_.between(0, 1))});
}

void Sandbox::run_time() {
    jump_is_pending_ = jump_is_pending_ || controls_.jump;
    if (paused_) {
        ticks_to_wait_ = 0;
        if (pressed(keys::step)) step();
    } else if (slow_ && ticks_to_wait_ > 0) {
        --ticks_to_wait_;
    } else {
        // Slow motion takes the same steps, less often, so a scene plays out just as it does at full speed.
        step();
        ticks_to_wait_ = slow_ ? slow_ticks_per_step - 1 : 0;
    }
}

void Sandbox::step() {
    if (const std::optional<Ball> ball = world().circle(held_ball_))
        timeline_.world().drag_to(held_ball_, inside_room(to_metres(input_.pointer), ball->radius),
                                  std::max(ball->mass, least_drag_mass) * drag_acceleration);
    timeline_.advance({.run = controls_.run, .jump = jump_is_pending_, .down = controls_.down});
    jump_is_pending_ = false;
}

} // namespace sandbox
