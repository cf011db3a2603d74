// A running scene, and its recent past.
#pragma once

#include "sandbox/catalogue.hpp"

#include <vector>

namespace sandbox {

/// All the state of a scene. A copy goes on bit for bit.
struct Moment {
    World world;
    Script script;
    int step = 0;
    int dropped = 0;          // balls that the player has added
    carom::StepStats stats{}; // of the step that led here
};

/// Steps a scene, and keeps a ring of copies to go back to.
class Timeline {
public:
    static constexpr int steps_between_copies = 4;
    static constexpr std::size_t most_copies = 150; // ten seconds
    /// This many fill a third of the room. The limit also bounds the memory of the copies.
    static constexpr int most_dropped = 300;

    /// `settings` gives all but the gravity, which is the scene's.
    Timeline(const Scene& scene, carom::Settings<float> settings);

    void advance(const Controls& controls);
    /// Adds a ball of the player's, unless there are too many.
    void drop(const Ball& ball);
    /// Goes back to the latest copy, if one is left.
    void rewind();

    [[nodiscard]] const Moment& now() const { return now_; }
    [[nodiscard]] World& world() { return now_.world; }
    [[nodiscard]] std::size_t copies() const { return copies_; }
    /// The time that `World::step` takes, averaged over the last few steps.
    [[nodiscard]] float step_seconds() const { return step_seconds_; }

private:
    Moment now_;
    std::vector<Moment> ring_ = std::vector<Moment>(most_copies);
    std::size_t next_ = 0; // the slot that the next copy takes
    std::size_t copies_ = 0;
    float step_seconds_ = 0;
};

} // namespace sandbox
