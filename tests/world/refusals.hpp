// What the tests of bad calls share: the values to try, and a world that checks each refusal.
#pragma once

#include "support/support.hpp"

#include <cctype>
#include <initializer_list>
#include <limits>
#include <string>
#include <utility>
#include <vector>

namespace test::refusals {

using carom::BodyId;
using carom::ErrorCode;
using carom::Vec2;

template <class T> inline constexpr T not_a_number = std::numeric_limits<T>::quiet_NaN();
template <class T> inline constexpr T infinity = std::numeric_limits<T>::infinity();
template <class T> inline constexpr T largest = static_cast<T>(sizeof(T) == 4 ? 1e9 : 1e15);
template <class T> inline constexpr T smallest_radius = static_cast<T>(sizeof(T) == 4 ? 1e-6 : 1e-12);

template <class T> struct BadValue {
    T value;
    ErrorCode code;
    std::string text; // what the message shows of it
};

// The values that are never right, and then those out of this field's range.
template <class T> std::vector<BadValue<T>> bad_values(std::initializer_list<double> out_of_range = {}) {
    std::vector<BadValue<T>> values{{not_a_number<T>, ErrorCode::not_finite, "nan"},
                                    {infinity<T>, ErrorCode::not_finite, "inf"},
                                    {-infinity<T>, ErrorCode::not_finite, "-inf"}};
    for (const double value : out_of_range)
        values.push_back({static_cast<T>(value), ErrorCode::out_of_range, test::describe(value).c_str()});
    return values;
}

template <class T> std::vector<BadValue<T>> bad_coordinates() { return bad_values<T>({0x1p+60, -0x1p+60}); }

inline std::string lower_case(std::string text) {
    for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return text;
}

// One body of each kind, a step old.
template <class T> struct Scene : test::Fixture<T> {
    BodyId ball = this->world.add_circle({.position = {1, 1}, .velocity = {1, 0}, .angular_velocity = 1, .tag = 1});
    BodyId peg = this->world.add_circle({.position = {5, 1}, .mass = 0});
    BodyId wall = this->world.add_line({.a = {-9, 0}, .b = {9, 0}});
    BodyId chain = this->world.add_chain({{0, 5}, {1, 5}, {1, 6}}, false);
    std::uint64_t hash = (this->step(), this->world.hash());

    // Checks the call that has just returned `result`.
    template <class Result> void refused(const Result& result, ErrorCode code, const std::vector<std::string>& words) {
        const std::string message = lower_case(this->errors.last_message());
        INFO(words.front(), " said: ", message);
        if constexpr (requires { result.has_value(); })
            CHECK_FALSE(result.has_value());
        else
            CHECK((result == Result{}));
        CHECK(this->errors.codes == std::vector{code});
        for (const std::string& word : words) CHECK_MESSAGE(message.find(word) != std::string::npos, word);
        CHECK(message.find('\n') == std::string::npos);
        CHECK(std::exchange(hash, this->world.hash()) == this->world.hash());
        this->errors.clear();
    }

    // The number of digits shown is the library's choice, so only the first few are looked for.
    template <class Result>
    void refused(const Result& result, const BadValue<T>& bad, const char* function, const char* field) {
        refused(result, bad.code, {function, field, bad.text.substr(0, bad.text.size() > 8 ? 4 : 8)});
    }
};

// Whether `query(callback)` called back at all.
template <class Query> bool calls_back(Query query) {
    bool called = false;
    query([&](const auto&) { called = true; });
    return called;
}

// Calls check(body, bad, name) with each bad value in each number of an otherwise good body.
template <class T, class Body, class Check> struct Spoiler {
    Body good;
    Check check;

    void operator()(const char* name, T Body::*member, const std::vector<BadValue<T>>& values) const {
        for (const BadValue<T>& bad : values) {
            Body body = good;
            body.*member = bad.value;
            check(body, bad, name);
        }
    }

    void operator()(const char* name, Vec2<T> Body::*member) const {
        for (const BadValue<T>& bad : bad_coordinates<T>()) {
            for (const Vec2<T> vector : {Vec2<T>{bad.value, 0}, Vec2<T>{0, bad.value}}) {
                Body body = good;
                body.*member = vector;
                check(body, bad, name);
            }
        }
    }
};

} // namespace test::refusals
