// A world that writes down its events and its errors.
#pragma once

#include "support/compiled_worlds.hpp"

#include <algorithm>
#include <cstddef>
#include <string>
#include <tuple>
#include <vector>

namespace test {

// `listen` is given every event.
template <class T, class Listen>
carom::StepStats step_with_listener(carom::World<T>& world, T dt, const Listen& listen) {
    return world.step(
        dt, [&](const carom::Hit<T>& event) { listen(event); },
        [&](const carom::SensorEnter<T>& event) { listen(event); },
        [&](const carom::SensorExit<T>& event) { listen(event); },
        [&](const carom::ContactBegin<T>& event) { listen(event); },
        [&](const carom::ContactEnd<T>& event) { listen(event); },
        [&](const carom::JointBreak<T>& event) { listen(event); });
}

template <class T> struct EventLog {
    std::vector<carom::Hit<T>> hits;
    std::vector<carom::SensorEnter<T>> enters;
    std::vector<carom::SensorExit<T>> exits;
    std::vector<carom::ContactBegin<T>> begins;
    std::vector<carom::ContactEnd<T>> ends;
    std::vector<carom::JointBreak<T>> breaks;
    std::string
        order; // a letter for each event as it was delivered: h(it), e(nter), (e)x(it), b(egin), (e)n(d), j(oint)

    // Steps any world and appends its hits and sensor events.
    carom::StepStats step(carom::World<T>& world, double dt = 1.0 / 60) {
        return world.step(
            static_cast<T>(dt), [this](const carom::Hit<T>& event) { append(event); },
            [this](const carom::SensorEnter<T>& event) { append(event); },
            [this](const carom::SensorExit<T>& event) { append(event); });
    }

    // The same for every kind of event.
    carom::StepStats step_with_contacts(carom::World<T>& world, double dt = 1.0 / 60) {
        return step_with_listener(world, static_cast<T>(dt), [this](const auto& event) { this->append(event); });
    }

    void append(const carom::ContactBegin<T>& event) { append(begins, event, 'b'); }
    void append(const carom::ContactEnd<T>& event) { append(ends, event, 'n'); }
    void append(const carom::Hit<T>& event) { append(hits, event, 'h'); }
    void append(const carom::SensorEnter<T>& event) { append(enters, event, 'e'); }
    void append(const carom::SensorExit<T>& event) { append(exits, event, 'x'); }
    void append(const carom::JointBreak<T>& event) { append(breaks, event, 'j'); }
    void clear() { *this = {}; }

    // Field by field, with no tolerance.
    [[nodiscard]] bool same_as(const EventLog& other) const {
        return order == other.order && same(hits, other.hits) && same(enters, other.enters) &&
               same(exits, other.exits) && same(begins, other.begins) && same(ends, other.ends) &&
               same(breaks, other.breaks);
    }

private:
    template <class Event> void append(std::vector<Event>& events, const Event& event, char letter) {
        events.push_back(event);
        order += letter;
    }

    static auto fields(const carom::Hit<T>& e) {
        return std::tie(e.a, e.b, e.a_tag, e.b_tag, e.point, e.normal, e.speed, e.impulse, e.time);
    }
    static auto fields(const carom::SensorEnter<T>& e) {
        return std::tie(e.sensor, e.other, e.sensor_tag, e.other_tag, e.point, e.time);
    }
    static auto fields(const carom::SensorExit<T>& e) {
        return std::tie(e.sensor, e.other, e.sensor_tag, e.other_tag, e.time, e.removed);
    }
    static auto fields(const carom::ContactBegin<T>& e) {
        return std::tie(e.a, e.b, e.a_tag, e.b_tag, e.point, e.normal, e.time);
    }
    static auto fields(const carom::ContactEnd<T>& e) {
        return std::tie(e.a, e.b, e.a_tag, e.b_tag, e.time, e.removed);
    }
    static auto fields(const carom::JointBreak<T>& e) {
        return std::tie(e.joint, e.tag, e.a, e.b, e.a_tag, e.b_tag, e.time);
    }

    template <class Event> static bool same(const std::vector<Event>& first, const std::vector<Event>& second) {
        return std::equal(first.begin(), first.end(), second.begin(), second.end(),
                          [](const Event& a, const Event& b) { return fields(a) == fields(b); });
    }
};

// Must outlive, and stay in place for, every world that reports to it.
struct ErrorLog {
    std::vector<carom::ErrorCode> codes;
    std::vector<std::string> messages;

    // The same settings, with errors sent here.
    template <class T> carom::Settings<T> attach(carom::Settings<T> settings) {
        settings.error_context = this;
        settings.on_error = [](const carom::Error& error) {
            auto& log = *static_cast<ErrorLog*>(error.context);
            log.codes.push_back(error.code);
            log.messages.emplace_back(error.message);
        };
        return settings;
    }

    [[nodiscard]] std::size_t count() const { return codes.size(); }
    [[nodiscard]] std::string last_message() const { return messages.empty() ? "" : messages.back(); }
    void clear() { *this = {}; }
};

template <class T> struct Fixture {
    ErrorLog errors;
    EventLog<T> events;
    carom::World<T> world;

    explicit Fixture(const carom::Settings<T>& settings = {}) : world(errors.attach(settings)) {}
    Fixture(const Fixture&) = delete;
    Fixture& operator=(const Fixture&) = delete;

    carom::StepStats step(double dt = 1.0 / 60) { return events.step(world, dt); }

    // Returns the last step's figures.
    carom::StepStats run(int steps, double dt = 1.0 / 60) {
        carom::StepStats stats{};
        for (int i = 0; i < steps; ++i) stats = step(dt);
        return stats;
    }
};

} // namespace test
