#include "polar/session.hpp"

namespace polar {

Session::Session(std::vector<Level> levels, std::uint32_t seed)
    : levels_(std::move(levels)), seed_(seed), game_(Endless::level()), endless_(seed) {}

Screen Session::screen() const {
    if (mode_ == Mode::title) return Screen::title;
    if (game_.outcome() == Outcome::won) return Screen::won;
    if (game_.outcome() == Outcome::lost) return Screen::lost;
    return paused_ ? Screen::paused : Screen::playing;
}

std::vector<Choice> Session::choices() const {
    switch (screen()) {
    case Screen::title: return {Choice::play, Choice::endless};
    case Screen::playing: return {Choice::pause, Choice::restart};
    case Screen::paused: return {Choice::resume, Choice::restart, Choice::title};
    case Screen::lost: return {Choice::restart, Choice::title};
    case Screen::won: break;
    }
    if (level_number() == level_count()) return {Choice::title, Choice::restart};
    return {Choice::next_level, Choice::restart, Choice::title};
}

void Session::choose(Choice choice) {
    const std::vector<Choice> offered = choices();
    if (std::find(offered.begin(), offered.end(), choice) == offered.end()) return;
    // The title's Play goes on from the first level that is not yet won.
    if (screen() == Screen::won && choice != Choice::restart) level_ = (level_ + 1) % levels_.size();
    switch (choice) {
    case Choice::play:
    case Choice::next_level: start(Mode::levels); break;
    case Choice::endless: start(Mode::endless); break;
    case Choice::pause: paused_ = true; break;
    case Choice::resume: paused_ = false; break;
    case Choice::restart: start(mode_); break;
    case Choice::title: start(Mode::title); break;
    }
}

void Session::update(std::optional<Vec> click) {
    if (paused_) return;
    if (mode_ == Mode::title && game_.outcome() != Outcome::open) start(Mode::title);
    if (mode_ != Mode::levels && game_.outcome() == Outcome::open) endless_.restock(game_);
    game_.update(mode_ == Mode::title ? pilot_.click(game_) : click);
}

void Session::start(Mode mode) {
    mode_ = mode;
    paused_ = false;
    game_ = Game(mode == Mode::levels ? levels_[level_] : Endless::level());
    endless_ = Endless(seed_);
    pilot_ = {};
}

} // namespace polar
