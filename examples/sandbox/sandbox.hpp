// What the keys and the pointer do. Nothing here draws or reads a device.
#pragma once

#include "sandbox/buttons.hpp"
#include "sandbox/timeline.hpp"

namespace sandbox {

class Sandbox {
public:
    static constexpr int slow_ticks_per_step = 5;
    static constexpr int ticks_per_rewind = 2;

    /// The seed picks the sizes and colours of dropped balls. `settings` lets a test hear of errors.
    Sandbox(std::size_t scene, std::uint32_t seed, const carom::Settings<float>& settings = {});

    /// Call it once a tick.
    void update(const window::Input& input);

    [[nodiscard]] std::size_t scene() const { return scene_; }
    [[nodiscard]] const Timeline& timeline() const { return timeline_; }
    [[nodiscard]] const World& world() const { return timeline_.now().world; }
    /// How far through the last step to draw the bodies. It is under 1 only in slow motion.
    [[nodiscard]] float alpha() const { return share(slow_ticks_per_step - ticks_to_wait_, slow_ticks_per_step); }
    /// The ball that the pointer holds, or null.
    [[nodiscard]] BodyId held_ball() const { return world().contains(held_ball_) ? held_ball_ : BodyId{}; }
    [[nodiscard]] Vec pointer() const { return input_.pointer; }
    /// True while the key or its button is down.
    [[nodiscard]] bool held(window::Key key) const { return input_.held(key) || key == touched_tool_; }
    [[nodiscard]] const Controls& controls() const { return controls_; }

    [[nodiscard]] bool paused() const { return paused_; }
    [[nodiscard]] bool slow() const { return slow_; }
    [[nodiscard]] bool shows_contacts() const { return shows_contacts_; }
    [[nodiscard]] bool shows_sleepers() const { return shows_sleepers_; }

private:
    void read(const window::Input& input);
    [[nodiscard]] bool pressed(window::Key key) const;
    void pick_scene();
    void start(std::size_t scene);
    void forget_orders();
    void handle_balls();
    [[nodiscard]] Vec random_drop_place();
    void drop_ball(Vec place);
    void run_time();
    void step();

    carom::Settings<float> settings_;
    std::size_t scene_;
    Timeline timeline_;
    Random random_;

    window::Input input_;
    std::optional<Vec> pressed_at_; // where the pointer went down, for as long as it is held
    std::optional<window::Key> touched_tool_;
    Controls controls_;
    bool jump_is_pending_ = false; // a tap between two slow steps waits for the next
    BodyId held_ball_;
    bool pouring_ = false;

    bool paused_ = false;
    bool slow_ = false;
    bool shows_contacts_ = false;
    bool shows_sleepers_ = false;
    int ticks_to_wait_ = 0; // before the next slow step
    int ticks_rewinding_ = 0;
    int ticks_dropping_ = 0;
};

} // namespace sandbox
