// The --name=value flags of a benchmark program. A bad one ends the program with a message and status 2.
#pragma once

#include "scenes/stage.hpp"

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

namespace bench {

[[noreturn]] inline void refuse(const std::string& message) {
    std::fprintf(stderr, "error: %s\n", message.c_str());
    std::exit(2);
}

class Flags {
public:
    Flags(int count, const char* const* arguments) : unread_(arguments, arguments + count) {}

    double number(const std::string& name, double fallback, double least, double most) {
        const std::string prefix = "--" + name + "=";
        known_ += " " + prefix + "N";
        for (auto flag = unread_.begin(); flag != unread_.end(); ++flag) {
            if (flag->rfind(prefix, 0) != 0) continue;
            const char* text = flag->c_str() + prefix.size();
            char* end = nullptr;
            const double value = std::strtod(text, &end);
            if (end == text || *end != '\0' || !(value >= least && value <= most)) {
                refuse(*flag + " is not a number from " + show(least) + " to " + show(most));
            }
            unread_.erase(flag);
            return value;
        }
        return fallback;
    }

    int integer(const std::string& name, int fallback, int least, int most) {
        const double value = number(name, fallback, least, most);
        if (value != std::floor(value)) refuse("--" + name + "=" + show(value) + " is not a whole number");
        return static_cast<int>(value);
    }

    bool toggle(const std::string& name, bool fallback = false) { return integer(name, fallback, 0, 1) == 1; }

    scenes::Options scene_options() {
        return {.seed = static_cast<std::uint64_t>(integer("seed", 1, 0, 1'000'000'000)),
                .size = number("size", 1, 0.001, 100)};
    }

    /// Call it once every flag has been asked for.
    void refuse_unknown() const {
        if (!unread_.empty()) refuse("unknown or repeated flag " + unread_.front() + "; there are" + known_);
    }

private:
    static std::string show(double value) {
        char text[32];
        std::snprintf(text, sizeof text, "%g", value);
        return text;
    }

    std::vector<std::string> unread_;
    std::string known_;
};

} // namespace bench
