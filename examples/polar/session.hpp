// The way from the title through the levels: which screen is up, and what the player may choose on it.
#pragma once

#include "polar/endless.hpp"
#include "polar/pilot.hpp"

namespace polar {

enum class Screen { title, playing, paused, won, lost };

enum class Choice { play, endless, pause, resume, restart, next_level, title };

class Session {
public:
    /// Starts at the title. There must be at least one level.
    Session(std::vector<Level> levels, std::uint32_t seed);

    /// What this screen offers, the most likely first.
    [[nodiscard]] std::vector<Choice> choices() const;
    /// Does nothing unless it is on offer.
    void choose(Choice choice);
    /// Plays one tick, with a click at a point of the arena if there was one.
    void update(std::optional<Vec> click = {});

    [[nodiscard]] Screen screen() const;
    /// Behind the title, this is a game that the pilot plays.
    [[nodiscard]] const Game& game() const { return game_; }
    /// From 1, or 0 in endless mode.
    [[nodiscard]] std::size_t level_number() const { return mode_ == Mode::levels ? level_ + 1 : 0; }
    [[nodiscard]] std::size_t level_count() const { return levels_.size(); }

private:
    enum class Mode { title, levels, endless };

    void start(Mode mode);

    std::vector<Level> levels_;
    std::uint32_t seed_;
    Mode mode_ = Mode::title;
    std::size_t level_ = 0;
    bool paused_ = false;
    Game game_;
    Endless endless_;
    Pilot pilot_;
};

} // namespace polar
