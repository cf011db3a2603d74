// A bad save is refused with its cause, and the world stays as it was.
#include "save/raw_save.hpp"
#include "support/compiled_saves.hpp"
#include "support/layout.hpp"
#include "world/busy_world.hpp"

#include <cstring>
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

// A save with each of the sections for arcs, torques, hinges and filled chains, in which numbers can be changed. Each
// section is a count, and then records that start with an index.
template <class T> class Forgery {
public:
    // The indices of its bodies.
    enum Index : std::uint32_t { ring, bowl, plank, box, open_chain, one_way_loop, horizon, ball, parked_ball, none };

    explicit Forgery(const char* section) : section_(section) {}

    Forgery& count(std::uint32_t number) { return put(0, number); }
    Forgery& index(std::size_t record, std::uint32_t body) { return put(start_of(record), body); }
    template <class Value> Forgery& value(std::size_t record, std::size_t nth, Value number) {
        return put(start_of(record) + 4 + nth * sizeof(T), number);
    }

    // With its cache and without, since the two are restored in different ways.
    void check_refused(const char* cause) const {
        for (const Bytes& save : warm_and_cold()) Target<T>().check_refused(save, cause);
    }

    void check_loads() const {
        for (const Bytes& save : warm_and_cold()) CHECK(Target<T>().refusal(save).value_or("").empty());
    }

private:
    static Bytes genuine() {
        carom::World<T> world;
        world.add_arc({.radius = 2}, {.radius = 0.5});
        world.add_arc({.radius = 3, .sweep = 3});
        const carom::BodyId hinged = world.add_line({.b = {1, 0}, .position = {9, 0}, .hinge = {.inertia = 1}});
        world.add_box({1, 1}, {.position = {20, 0}});
        world.add_chain({{30, 0}, {31, 0}, {31, 1}, {30, 1}}, false);
        world.add_chain({{40, 0}, {41, 0}, {41, 1}}, true, {.one_way = true});
        world.add_line(carom::LineBody<T>::horizontal(-9));
        const carom::BodyId spun = world.add_circle({});
        world.add_circle({.active = false});
        world.step(T{1} / 60);
        world.apply_torque(hinged, 1);
        world.apply_torque(spun, 1);
        return carom::save(world);
    }

    [[nodiscard]] std::size_t start_of(std::size_t record) const {
        const std::size_t numbers = section_ == "ARCS" ? 3 : 1; // the hinges and the fills have one record
        return 4 + record * (4 + numbers * sizeof(T));
    }

    template <class Value> Forgery& put(std::size_t at, Value number) {
        std::uint64_t bits = 0;
        std::memcpy(&bits, &number, sizeof number);
        test::put_number(raw_.find(section_)->data, at, sizeof number, bits);
        return *this;
    }

    [[nodiscard]] std::array<Bytes, 2> warm_and_cold() const {
        RawSave cold = raw_;
        cold.sections.erase(cold.find("CACH"));
        return {raw_.sealed(), cold.sealed()};
    }

    std::string section_;
    RawSave raw_{genuine()};
};

// A save with joints, drags and a pending break, whose records are changed before they are written.
template <class T> struct Rigged {
    using Contents = carom::detail::Contents<T>;

    carom::World<T> world;
    carom::BodyId ball = world.add_circle({});
    carom::BodyId other = world.add_circle({.position = {2, 0}});
    carom::BodyId peg = world.add_circle({.position = {4, 0}, .mass = 0});
    carom::BodyId parked = world.add_circle({.active = false});
    carom::BodyId wall = world.add_line({.a = {0, 9}, .b = {1, 9}});
    carom::BodyId gone = world.add_circle({.position = {0, -9}, .velocity = {0, -9}});
    carom::JointId rod = world.add_joint({.a = ball, .b = other});
    carom::JointId rope = world.add_joint({.a = other, .b = wall, .rope = true});

    Rigged() {
        for (int joint = 0; joint < 2; ++joint) world.add_joint({.a = gone, .break_force = 1});
        const auto quit = [](const carom::JointBreak<T>&) { throw std::runtime_error("game over"); };
        REQUIRE_THROWS_AS(world.step(T{1} / 60, quit), std::runtime_error);
        world.remove(gone);
        for (const carom::BodyId dragged : {other, ball}) world.drag_to(dragged, {1, 1}, 5);
    }

    // An empty cause means that it must load.
    void check(const std::string& cause, carom::detail::FunctionRef<void(Contents&)> change) const {
        const carom::detail::State<T>& state = carom::detail::WorldAccess::state(world);
        Contents contents = carom::detail::describe(state);
        REQUIRE((contents.joints.size() == 2 && contents.breaks.size() == 1));
        change(contents);
        RawSave raw(carom::detail::write_save(state, contents));
        for (const bool is_cold : {false, true}) {
            if (is_cold) raw.sections.erase(raw.find("CACH"));
            Target<T> target;
            if (!cause.empty()) {
                target.check_refused(raw.sealed(), cause.c_str());
                continue;
            }
            REQUIRE(target.refusal(raw.sealed()).value_or("").empty());
            target.run(2);
            CHECK(test::count_not_finite(target.world) == 0);
        }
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

TEST_CASE_TEMPLATE("a false count of arcs, torques, hinges or filled chains is refused", T, float, double) {
    for (const char* section : {"ARCS", "TORQ", "LHNG", "LFIL"}) {
        INFO(std::string(section));
        Forgery<T>(section).check_loads();
        for (const std::uint32_t count : {0U, 3U, 4'000'000'000U})
            Forgery<T>(section).count(count).check_refused("count");
    }
}

TEST_CASE_TEMPLATE("a forged arc is refused with its cause", T, float, double) {
    using F = Forgery<T>;
    constexpr std::size_t radius = 0, from = 1, sweep = 2;
    F("ARCS").value(1, sweep, T(4)).check_loads();
    F("ARCS").value(1, radius, T(0)).check_refused("arc.radius");
    F("ARCS").value(0, radius, T(0.5)).check_refused("half the thickness");
    F("ARCS").value(1, from, std::numeric_limits<T>::quiet_NaN()).check_refused("arc.from");
    for (const T angle : {T(-1), T(7)}) F("ARCS").value(1, sweep, angle).check_refused("arc.sweep");
    for (const std::uint32_t body : {F::ring, F::ball, F::none}) F("ARCS").index(1, body).check_refused("has no line");
    F("ARCS").index(0, F::bowl).index(1, F::ring).check_refused("out of order");
    for (const std::uint32_t body : {F::plank, F::box, F::open_chain, F::horizon})
        F("ARCS").index(1, body).check_refused("the points of a line");
}

TEST_CASE_TEMPLATE("a forged torque is refused with its cause", T, float, double) {
    using F = Forgery<T>;
    F("TORQ").value(1, 0, T(-5)).check_loads();
    for (const T torque : {T(1e30), T(-1e30), std::numeric_limits<T>::infinity(), std::numeric_limits<T>::quiet_NaN()})
        F("TORQ").value(1, 0, torque).check_refused("torque is");
    for (const std::uint32_t body : {F::ring, F::box, F::parked_ball, F::none})
        F("TORQ").index(1, body).check_refused("cannot act");
    F("TORQ").index(1, ~0U).check_refused("cannot act");
    F("TORQ").index(0, F::ball).index(1, F::ball).check_refused("cannot act");
}

TEST_CASE_TEMPLATE("a forged hinge is refused with its cause", T, float, double) {
    using F = Forgery<T>;
    const std::array fields{"hinge.inertia",     "hinge.damping",    "hinge.min_angle",   "hinge.max_angle",
                            "hinge.stiffness",   "hinge.rest_angle", "hinge.motor_speed", "hinge.max_torque",
                            "hinge.imbalance.x", "hinge.imbalance.y"};
    for (std::size_t nth = 0; nth < fields.size(); ++nth)
        for (const T number : {T(1e30), std::numeric_limits<T>::quiet_NaN()})
            F("LHNG").value(0, nth, number).check_refused(fields[nth]);
    for (const std::size_t nth : {0U, 1U, 4U, 7U}) {
        F("LHNG").value(0, nth, T(2)).check_loads();
        F("LHNG").value(0, nth, T(-2)).check_refused(fields[nth]);
    }
    F("LHNG").value(0, 0, T(1e-20)).check_refused("hinge.inertia");
    F("LHNG").value(0, 0, T(0)).check_refused("a saved torque cannot act");
    F("LHNG").value(0, 2, T(1)).check_refused("must not be above");
    F("LHNG").index(0, F::ring).check_refused("an arc cannot have a hinge");
    F("LHNG").index(0, F::horizon).check_refused("must have ends");
    for (const std::uint32_t body : {F::ball, F::none}) F("LHNG").index(0, body).check_refused("bad flag or index");
}

TEST_CASE_TEMPLATE("a save that fills what has no inside is refused with its cause", T, float, double) {
    using F = Forgery<T>;
    for (const std::uint32_t body : {F::ring, F::plank, F::open_chain, F::horizon})
        F("LFIL").index(0, body).check_refused("only a closed chain");
    F("LFIL").index(0, F::one_way_loop).check_refused("filled and one_way");
    for (const std::uint32_t body : {F::ball, F::none}) F("LFIL").index(0, body).check_refused("bad flag or index");
    F("LFIL").value(0, 0, std::uint8_t{2}).check_refused("bad flag or index");
}

TEST_CASE_TEMPLATE("a forged joint is refused with its cause", T, float, double) {
    using Contents = carom::detail::Contents<T>;
    using Load = carom::detail::JointLoad<T>;
    const Rigged<T> r;
    const auto check_joint = [&](const char* cause, const carom::Joint<T>& joint) {
        r.check(cause, [&](Contents& c) { c.joints[1].fields = joint; });
    };
    check_joint("", {.a = r.parked, .b = r.peg});
    for (const carom::BodyId a : {carom::BodyId{}, r.gone, carom::BodyId::from_bits(~std::uint64_t{0})})
        check_joint("a is null or stale (id 1)", {.a = a});
    check_joint("a is a line", {.a = r.wall, .b = r.ball});
    check_joint("b is stale", {.a = r.ball, .b = r.gone});
    check_joint("two ends", {.a = r.ball, .b = r.ball});
    check_joint("anchor.y is", {.a = r.ball, .anchor = {0, T(1e30)}});
    check_joint("length is -1", {.a = r.ball, .length = -1});
    check_joint("stiffness is -1", {.a = r.ball, .stiffness = -1});

    const auto check_load = [&](const char* cause, const Load& load) {
        r.check(cause, [&](Contents& c) { c.joints[0].load = load; });
    };
    for (const T bad : {std::numeric_limits<T>::quiet_NaN(), -std::numeric_limits<T>::infinity()}) {
        check_load("force is", {.force = bad});
        check_load("tension is", {.tension = bad});
        check_load("misfit is", {.misfit = bad});
        check_load("recent.y is", {.recent = {0, bad}});
    }
    constexpr T huge = std::numeric_limits<T>::max();
    check_load("", {.force = huge, .tension = huge, .misfit = huge, .recent = {huge, -huge}});

    const T rope_length = r.world.joint(r.rope).value().length;
    r.check("", [&](Contents& c) { c.joints[1].load.unpaid = rope_length; });
    for (const T bad : {T(-1), rope_length + 1, std::numeric_limits<T>::quiet_NaN()})
        r.check("unpaid is", [&](Contents& c) { c.joints[1].load.unpaid = bad; });
    check_load("unpaid is", {.unpaid = 1}); // a rod is never let out

    for (const std::uint32_t index : {0U, 2U, 4U})
        r.check("twice, or does not list it", [&](Contents& c) { c.joints[1].index = index; });
    r.check("generation 0", [](Contents& c) { c.free_joint_ids.clear(); });
    r.check("generation 0", [](Contents& c) { c.joint_generations[0] = 0; });
    r.check("generation 0", [](Contents& c) { c.joints.clear(); });
    r.check("no JIDS section", [](Contents& c) { c.joint_generations.clear(), c.free_joint_ids.clear(); });
}

TEST_CASE_TEMPLATE("a forged drag or break is refused with its cause", T, float, double) {
    using Contents = carom::detail::Contents<T>;
    const Rigged<T> r;
    for (const carom::BodyId body : {r.peg, r.parked, r.wall, r.gone, carom::BodyId{}})
        r.check("no active circle with mass", [&](Contents& c) { c.drags[0].body = body; });
    r.check("drags id 0 twice", [&](Contents& c) { c.drags[0].body = r.ball; });
    r.check("target.x is", [](Contents& c) { c.drags[0].target.x = T(1e30); });
    r.check("max_force is -1", [](Contents& c) { c.drags[0].max_force = -1; });

    for (const carom::JointId joint : {r.rod, carom::JointId{}, carom::JointId::from_bits(~std::uint64_t{0})})
        r.check("has not broken", [&](Contents& c) { c.breaks[0].event.joint = joint; });
    r.check("after no event", [](Contents& c) { c.breaks[0].after = 1; });
    r.check("two ends", [](Contents& c) { c.breaks[0].event.a = {}; });
    r.check("time is", [](Contents& c) { c.breaks[0].event.time = std::numeric_limits<T>::infinity(); });
    r.check("no known kind",
            [](Contents& c) { c.events.push_back({.hit = {}, .kind = carom::detail::EventKind::joint_break}); });

    for (const char* section : {"JIDS", "JNTS", "DRAG", "JBRK"}) {
        RawSave raw(carom::save(r.world));
        test::put_number(raw.find(section)->data, 0, 4, 4'000'000'000U);
        Target<T>().check_refused(raw.sealed(), "count");
    }
}

TEST_CASE_TEMPLATE("a cache in which only one end of a joint sleeps is refused", T, float, double) {
    carom::World<T> world;
    const carom::BodyId sleeper = world.add_circle({});
    for (int step = 0; step < 120; ++step) world.step(T{1} / 60);
    world.add_joint({.a = world.add_circle({.position = {2, 0}})});
    const carom::detail::State<T>& state = carom::detail::WorldAccess::state(world);
    carom::detail::Contents<T> contents = carom::detail::describe(state);
    contents.joints[0].fields.b = sleeper;
    Target<T>().check_refused(carom::detail::write_save(state, contents), "impossible islands");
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
        REQUIRE(test::count_not_finite(target.world) == 0);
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
