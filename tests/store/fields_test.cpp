// The tables of fields drive the hash and the checks. tests/save/growth_test.cpp has their part in a save.
#include "store/stand_in.hpp"
#include "support/support.hpp"

#include <limits>
#include <set>
#include <string>

using test::Gadget;

namespace {

template <class Struct> std::uint64_t hash_of(const Struct& value) {
    carom::detail::Hasher hasher;
    hasher.add(value);
    return hasher.value();
}

std::string complaint(const Gadget& gadget) {
    test::Fixture<float> f;
    const bool good = carom::detail::Check(carom::detail::WorldAccess::state(f.world), "add_gadget").fields(gadget);
    CHECK(f.errors.count() == (good ? 0 : 1));
    return f.errors.last_message();
}

// Spoils every number, and then mends each field that `add` names, until it names none.
template <class Body, class Add> std::string order_of_complaints(Body good, Add add) {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    Body body = good;
    carom::detail::each_field<Body>([&]<class Row>(const Row& field) {
        if constexpr (std::is_same_v<typename Row::Value, float>) body.*field.member = nan;
        if constexpr (std::is_same_v<typename Row::Value, carom::Vec2<float>>) body.*field.member = {nan, 0};
    });
    test::Fixture<float> f;
    std::string order;
    for (int round = 0; round < 64 && !add(f.world, body); ++round) {
        const std::string message = f.errors.last_message();
        const std::size_t start = message.find(' ') + 1;
        const std::string name = message.substr(start, message.find_first_of(". ", start) - start);
        order += name + ' ';
        carom::detail::each_field<Body>([&](const auto& field) {
            if (name == field.name) body.*field.member = good.*field.member;
        });
    }
    return order;
}

} // namespace

TEST_CASE("a later field adds nothing to the hash while it holds its default") {
    CHECK(hash_of(Gadget{}) == hash_of(test::OldGadget{}));
    CHECK(hash_of(Gadget{.size = 2, .tag = 7, .glow = -0.0f}) == hash_of(test::OldGadget{.size = 2}));
}

TEST_CASE("each later field changes the hash in its own way once it is set") {
    const std::vector<Gadget> gadgets{{},
                                      {.size = 0.5f},
                                      {.glow = 0.5f},
                                      {.glow = 1},
                                      {.hum = 0.5f},
                                      {.lives = 0},
                                      {.latch = {.strength = 0.5f}},
                                      {.latch = {.offset = {0, 0.5f}}}};
    std::set<std::uint64_t> hashes;
    for (const Gadget& gadget : gadgets) hashes.insert(hash_of(gadget));
    CHECK(hashes.size() == gadgets.size());
}

TEST_CASE("a later field is checked against the range in its row") {
    CHECK(complaint({.glow = 1, .lives = 2}).empty());
    CHECK(complaint({.glow = 2}) == "add_gadget: glow is 2, but must be from 0 to 1");
    CHECK(complaint({.lives = 1}) == "add_gadget: lives is 1, but must be at least 2");
    CHECK(complaint({.latch = {.strength = -1}}) == "add_gadget: latch.strength is -1, but must be from 0 to 1e+09");
    CHECK(complaint({.size = -1, .glow = 2}).starts_with("add_gadget: size"));
}

TEST_CASE("of several bad fields, a call names the same one as in release 1.0") {
    const auto add_circle = [](carom::World<float>& world, const auto& body) { return bool(world.add_circle(body)); };
    const auto add_line = [](carom::World<float>& world, const auto& body) { return bool(world.add_line(body)); };
    CHECK(order_of_complaints(carom::CircleBody<float>{}, add_circle)
              .starts_with("position angle velocity angular_velocity restitution friction radius mass inertia_factor "
                           "rolling_resistance gravity_scale linear_damping angular_damping deceleration "));
    CHECK(order_of_complaints(carom::LineBody<float>{}, add_line)
              .starts_with("a b position angle velocity angular_velocity restitution friction radius surface_speed "));
}
