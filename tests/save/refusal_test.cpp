// A bad save is refused with its cause, and the world stays as it was.
#include "save/raw_save.hpp"
#include "support/compiled_saves.hpp"
#include "world/busy_world.hpp"

#include <limits>
#include <stdexcept>
#include <type_traits>

using test::Bytes;
using test::RawSave;

namespace {

template <class T> Bytes good_save() {
    carom::World<T> world = test::busy_world<T>(1, 6);
    test::play(world, 1, 10);
    return carom::save(world);
}

template <class T> struct Target : test::Fixture<T> {
    Bytes before = (this->world.add_circle({.tag = 1}), carom::save(this->world));

    // The message, or nothing if the bytes loaded.
    std::optional<std::string> refusal(const Bytes& bytes) {
        this->errors.clear();
        if (carom::load(this->world, bytes)) return std::nullopt;
        REQUIRE((this->errors.codes == std::vector{carom::ErrorCode::bad_save} && carom::save(this->world) == before));
        return this->errors.last_message();
    }

    void check_refused(const Bytes& bytes, const char* cause) {
        const std::string message = refusal(bytes).value_or("it loaded");
        CHECK_MESSAGE((message.starts_with("load") && message.find(cause) != std::string::npos), message);
    }
};

} // namespace

TEST_CASE_TEMPLATE("a save cut at any length is refused", T, float, double) {
    const Bytes save = good_save<T>();
    Target<T> target;
    // Each is a copy of its own, so that AddressSanitizer sees a read past the cut.
    for (std::size_t size = 0; size < save.size(); ++size)
        target.check_refused(Bytes(save.data(), save.data() + size), "cut short");
    CHECK_FALSE(target.refusal(save));
}

TEST_CASE_TEMPLATE("a save with any one byte changed is refused", T, float, double) {
    Bytes save = good_save<T>();
    Target<T> target;
    for (std::size_t at = 0; at < save.size(); ++at) {
        CAPTURE(at);
        const auto flip = static_cast<std::byte>(1U << at % 8);
        save[at] ^= flip;
        target.check_refused(save, at < RawSave::header_size ? "" : "checksum");
        save[at] ^= flip;
    }
}

TEST_CASE_TEMPLATE("a foreign, padded, newer or wrong-precision save is refused with its cause", T, float, double) {
    constexpr std::size_t format_at = 8;
    const Bytes save = good_save<T>();
    Target<T> target;
    target.check_refused(Bytes(200, std::byte{'x'}), "magic");
    target.check_refused(good_save<std::conditional_t<sizeof(T) == 4, double, float>>(), "precision");

    Bytes padded = save;
    padded.push_back({});
    target.check_refused(padded, "too long");

    RawSave newer(save);
    test::put_number(newer.header, format_at, 4, 2);
    target.check_refused(newer.sealed(), "newer");
}

TEST_CASE_TEMPLATE("a save that claims 4 billion bodies is refused before anything is allocated", T, float, double) {
    for (const char* section : {"IDEN", "CIRC", "LINE", "OVLP", "EVNT"}) {
        CAPTURE(section);
        RawSave raw(good_save<T>());
        test::put_number(raw.find(section)->data, 0, 4, 4'000'000'000U);
        const Bytes save = raw.sealed();
        Target<T> target;
        const test::AllocationCounter allocations;
        target.check_refused(save, "count");
        CHECK(allocations.bytes() < 100 * save.size());
    }
}

// A checksum stops accidents, not someone who edits a save. scripts/fuzz goes much further.
TEST_CASE_TEMPLATE("a save that was changed and sealed again is refused, or is safe to use", T, float, double) {
    const RawSave original(good_save<T>());
    test::Random random(1);
    int loaded = 0;
    for (int trial = 0; trial < 400; ++trial) {
        CAPTURE(trial);
        RawSave raw = original;
        Bytes& data = raw.sections[random.below(raw.sections.size())].data;
        const std::size_t at = random.below(data.size());
        data[at] = static_cast<std::byte>(random.chance(0.3) ? 0xffU : random.bits() & 0xffU);
        Target<T> target;
        if (target.refusal(raw.sealed())) continue;
        ++loaded;
        target.run(2);
        target.world.each_circle([](carom::BodyId, const carom::CircleBody<T>& circle) {
            REQUIRE(std::isfinite(circle.position.x + circle.position.y + circle.velocity.x + circle.velocity.y));
        });
    }
    CHECK(loaded > 20);
    CHECK(loaded < 380);
}

TEST_CASE_TEMPLATE("a saved friction force that overflows leaves every number finite", T, float, double) {
    carom::World<T> world;
    for (const T x : {T(0), T(0.9)}) world.add_circle({.position = {x, 0}, .mass = T(0.001), .restitution = 0});
    world.add_circle({.position = {9, 0}, .friction = 1, .angular_damping = 1}); // so that spins are solved and damped
    world.step(T{1} / 60);
    carom::detail::State<T> state = carom::detail::WorldAccess::state(world);
    REQUIRE(state.ball_pairs.batches.size() == 1);
    state.ball_pairs.batches[0].tangent_force[0] = -std::numeric_limits<T>::max() * T(0.75);
    carom::detail::WorldAccess::replace(world, std::move(state));

    REQUIRE(carom::load(world, carom::save(world)));
    CHECK(world.step(T{1} / 60).bodies_out_of_range == 2);
    world.each_circle([](carom::BodyId, const carom::CircleBody<T>& circle) {
        CHECK(std::isfinite(circle.angle + circle.angular_velocity + circle.position.x + circle.velocity.x));
    });
}

TEST_CASE_TEMPLATE("a save with a vacant slot that is steered, or has no finite bounds, is refused", T, float, double) {
    for (const bool steered : {true, false}) {
        CAPTURE(steered);
        carom::World<T> world;
        world.add_circle({});
        carom::detail::State<T> state = carom::detail::WorldAccess::state(world);
        const auto slot = state.sims.vacant[0];
        if (steered) state.sims[slot].flags |= carom::detail::sim_steering;
        if (!steered) state.sims.fat_bounds.x[slot] = std::numeric_limits<T>::quiet_NaN();
        carom::detail::WorldAccess::replace(world, std::move(state));
        Target<T> target;
        CHECK(target.refusal(carom::save(world)).has_value());
    }
}

TEST_CASE_TEMPLATE("the handler may throw out of load", T, float, double) {
    carom::World<T> world({.on_error = [](const carom::Error& error) { throw std::runtime_error(error.message); }});
    const carom::BodyId ball = world.add_circle({});
    CHECK_THROWS_AS(carom::load(world, Bytes(3)), std::runtime_error);
    CHECK(world.contains(ball));
}
