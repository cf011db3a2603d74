#include "polar/level.hpp"

#include "polar/level_text.hpp"

#include <fstream>
#include <set>
#include <span>

namespace polar {
namespace {

// Limits of the format. They keep every level that is accepted playable at full speed.
constexpr float smallest_arena = 8;
constexpr float largest_arena = 100;
constexpr float top_speed = 50;
constexpr int most_things = 500;
constexpr std::size_t most_aims = 16;

/// Refuses a second use of a word that may come only once.
class Once {
public:
    void note(const Statement& statement, const std::string& word) {
        if (!seen_.insert(word).second) statement.fail(in_quotes(word) + " is given twice");
    }
    [[nodiscard]] bool has(const std::string& word) const { return seen_.contains(word); }

private:
    std::set<std::string> seen_;
};

class Reader {
public:
    Level read(std::vector<Statement>& statements) {
        read_version(statements.front());
        // Settings first, wherever they stand, since places are checked against the arena.
        std::vector<std::pair<std::string, Statement*>> things;
        for (Statement& statement : std::span(statements).subspan(1)) {
            std::string keyword = statement.word("the keyword");
            if (!read_setting(keyword, statement)) things.emplace_back(std::move(keyword), &statement);
        }
        int count = 0;
        for (const auto& [keyword, statement] : things) {
            read_thing(keyword, *statement);
            if (++count > most_things)
                statement->fail("a level may place only " + std::to_string(most_things) + " things");
        }
        check_whole(statements.back());
        return level_;
    }

private:
    void read_version(Statement& line) {
        if (line.word("the keyword") != "polar") line.fail("a level must begin with the line 'polar 1'");
        const int version = line.whole_number("the format version", 1, 1'000'000);
        if (version > level_format_version)
            line.fail("this level has format version " + std::to_string(version) +
                      ", but this Polar reads only up to " + std::to_string(level_format_version));
        line.finish();
        once_.note(line, "polar");
    }

    bool read_setting(const std::string& keyword, Statement& line) {
        if (keyword == "name") {
            level_.name = line.rest_as_text("the name", 30);
        } else if (keyword == "hint") {
            level_.hint = line.rest_as_text("the hint", 80);
        } else if (keyword == "arena") {
            level_.arena = {line.number("the arena's width", smallest_arena, largest_arena),
                            line.number("the arena's height", smallest_arena, largest_arena)};
        } else if (keyword == "health") {
            level_.health = line.whole_number("health", 1, 10);
        } else if (keyword == "goal") {
            level_.goal = line.whole_number("the goal", 1, most_things);
            goal_line_ = &line;
        } else if (keyword != "polar") {
            return false;
        }
        once_.note(line, keyword);
        line.finish();
        return true;
    }

    void read_thing(const std::string& keyword, Statement& line) {
        if (keyword == "hero") {
            once_.note(line, keyword);
            level_.hero = read_place(line, "the hero's ");
        } else if (keyword == "star") {
            level_.stars.push_back(read_place(line, "the star's "));
        } else if (keyword == "wall") {
            level_.walls.push_back(read_ends(line, "the wall's "));
        } else if (keyword == "mob") {
            level_.mobs.push_back(read_mob(line));
        } else if (keyword == "laser") {
            level_.lasers.push_back(read_laser(line));
        } else if (keyword == "turret") {
            level_.turrets.push_back(read_turret(line));
        } else {
            line.fail(in_quotes(keyword) + " is not a keyword; a line begins with name, hint, arena, health, goal, " +
                      "hero, star, wall, mob, laser or turret, and a comment with #");
        }
        line.finish();
    }

    /// A circle's centre stays off the boundary, where it would be no more inside the arena than outside.
    Vec read_place(Statement& line, const std::string& owner, float margin = 0.5f) const {
        return {line.number(owner + "x", margin, level_.arena.x - margin),
                line.number(owner + "y", margin, level_.arena.y - margin)};
    }

    Wall read_ends(Statement& line, const std::string& owner) const {
        const Wall ends{read_place(line, owner + "first ", 0), read_place(line, owner + "second ", 0)};
        if (length(ends.b - ends.a) < 0.1f) line.fail(owner + "ends must be at least 0.1 apart");
        return ends;
    }

    /// Reads named values to the end of the line. read_one returns false for a name that it does not know.
    template <std::predicate<const std::string&> ReadOne>
    static void read_options(Statement& line, const std::string& known, ReadOne read_one) {
        Once once;
        while (!line.done()) {
            const std::string option = line.word("an option");
            once.note(line, option);
            if (!read_one(option)) line.fail(in_quotes(option) + " is not an option here; " + known);
        }
    }

    Mob read_mob(Statement& line) const {
        Mob mob{.position = read_place(line, "the mob's ")};
        read_options(line, "a mob has radius and velocity", [&](const std::string& option) {
            if (option == "radius") {
                mob.radius = line.number("the mob's radius", 0.2f, 3);
            } else if (option == "velocity") {
                mob.velocity = {line.number("the mob's x velocity", -top_speed, top_speed),
                                line.number("the mob's y velocity", -top_speed, top_speed)};
            } else {
                return false;
            }
            return true;
        });
        return mob;
    }

    Laser read_laser(Statement& line) const {
        const Wall ends = read_ends(line, "the laser's ");
        Laser laser{.a = ends.a, .b = ends.b};
        read_options(line, "a laser has only turn", [&](const std::string& option) {
            if (option != "turn") return false;
            laser.turn = line.number("the laser's turn", -720, 720);
            return true;
        });
        return laser;
    }

    Turret read_turret(Statement& line) const {
        Turret turret{.position = read_place(line, "the turret's ")};
        read_options(line, "a turret has aim, every and speed", [&](const std::string& option) {
            if (option == "aim") {
                do {
                    turret.aims.push_back(line.number("the turret's aim", -360, 360));
                } while (line.number_is_next());
            } else if (option == "every") {
                turret.period = line.number("the time between shots", 0.2f, 60);
            } else if (option == "speed") {
                turret.speed = line.number("the speed of the shots", 1, top_speed);
            } else {
                return false;
            }
            return true;
        });
        if (turret.aims.empty() || turret.aims.size() > most_aims)
            line.fail("a turret needs from 1 to " + std::to_string(most_aims) + " directions, as in 'aim 0 180'");
        return turret;
    }

    void check_whole(const Statement& last) {
        const auto stars = static_cast<int>(level_.stars.size());
        if (!once_.has("hero")) last.fail("the level ends with no hero; add a line such as 'hero 4 4'");
        if (stars == 0) last.fail("the level ends with no star; add a line such as 'star 6 6'");
        if (goal_line_ == nullptr) {
            level_.goal = stars;
        } else if (level_.goal > stars) {
            goal_line_->fail("the goal is " + std::to_string(level_.goal) + " stars, but the level has only " +
                             std::to_string(stars));
        }
    }

    Level level_;
    Once once_;
    const Statement* goal_line_ = nullptr;
};

std::string spelled(Vec v) { return polar::spelled(v.x) + " " + polar::spelled(v.y); }

} // namespace

LevelError::LevelError(std::string_view file, int line, std::string_view cause)
    : std::runtime_error(std::string(file).append(line > 0 ? ":" : "").append(line > 0 ? std::to_string(line) : "") +
                         ": " + std::string(cause)) {}

Level read_level(std::string_view bytes, std::string_view file) {
    if (bytes.size() > largest_level_file) throw LevelError(file, 0, "the file is over 1 MB, too large for a level");
    std::vector<Statement> statements = split_statements(bytes, file);
    if (statements.empty()) throw LevelError(file, 1, "the file says nothing; a level begins with the line 'polar 1'");
    return Reader{}.read(statements);
}

Level load_level(const std::filesystem::path& file) {
    std::error_code error;
    if (std::filesystem::is_directory(file, error)) throw LevelError(file.string(), 0, "this is a folder, not a file");
    std::ifstream stream(file, std::ios::binary);
    if (!stream) throw LevelError(file.string(), 0, error ? error.message() : "the file cannot be opened");
    // One byte past the limit shows that a file is too large, even a pipe that never ends.
    std::string bytes(largest_level_file + 1, '\0');
    stream.read(bytes.data(), std::ssize(bytes));
    if (stream.bad()) throw LevelError(file.string(), 0, "the file cannot be read");
    bytes.resize(static_cast<std::size_t>(stream.gcount()));
    return read_level(bytes, file.string());
}

std::vector<Level> load_levels(const std::filesystem::path& folder) {
    std::set<std::filesystem::path> files;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error))
        if (entry.path().extension() == ".level") files.insert(entry.path());
    if (files.empty()) throw LevelError(folder.string(), 0, error ? error.message() : "there is no .level file here");
    std::vector<Level> levels(files.size());
    std::transform(files.begin(), files.end(), levels.begin(), load_level);
    return levels;
}

std::string to_text(const Level& level) {
    std::string text;
    const auto write = [&](const auto&... words) {
        ((text.append(words) += ' '), ...);
        text.back() = '\n';
    };
    write("polar", std::to_string(level_format_version));
    write("name", level.name);
    if (!level.hint.empty()) write("hint", level.hint);
    write("arena", spelled(level.arena));
    write("health", std::to_string(level.health));
    write("goal", std::to_string(level.goal));
    write("hero", spelled(level.hero));
    for (const Vec star : level.stars) write("star", spelled(star));
    for (const Wall& wall : level.walls) write("wall", spelled(wall.a), spelled(wall.b));
    for (const Mob& mob : level.mobs)
        write("mob", spelled(mob.position), "radius", spelled(mob.radius), "velocity", spelled(mob.velocity));
    for (const Laser& laser : level.lasers)
        write("laser", spelled(laser.a), spelled(laser.b), "turn", spelled(laser.turn));
    for (const Turret& turret : level.turrets) {
        std::string aims = "aim";
        for (const float aim : turret.aims) aims.append(" ").append(spelled(aim));
        write("turret", spelled(turret.position), aims, "every", spelled(turret.period), "speed",
              spelled(turret.speed));
    }
    return text;
}

} // namespace polar
