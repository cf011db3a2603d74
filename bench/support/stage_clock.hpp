#pragma once

#include "timing.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

namespace bench {

/// Adds up the time between one CAROM_STAGE_HOOK and the next, under the name of the later one.
class StageClock {
public:
    struct Stage {
        const char* name;
        double milliseconds = 0;
        int count = 0;
    };

    void start() {
        running_ = true;
        watch_.lap();
    }

    void stop() { running_ = false; }

    void end_stage(const char* name) {
        if (running_) record(name, watch_.lap());
    }

    /// In the order in which they first ran.
    [[nodiscard]] const std::vector<Stage>& stages() const { return stages_; }

private:
    void record(const char* name, double milliseconds) {
        auto stage = std::find_if(stages_.begin(), stages_.end(), [&](const Stage& s) { return s.name == name; });
        // Equal literals need not share an address.
        const auto same_text = [&](const Stage& s) { return std::strcmp(s.name, name) == 0; };
        if (stage == stages_.end()) stage = std::find_if(stages_.begin(), stages_.end(), same_text);
        if (stage == stages_.end()) stage = stages_.insert(stage, {name});
        stage->milliseconds += milliseconds;
        ++stage->count;
    }

    bool running_ = false;
    Stopwatch watch_;
    std::vector<Stage> stages_;
};

} // namespace bench
