// Every operation on eight lanes, bit for bit against scalar code. This file is built once for each back end.
#include "support/random.hpp"

#include <carom/detail/store/collider_lanes.hpp>
#include <carom/detail/store/sim_lanes.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <string_view>

using namespace carom::detail;
using carom::Vec2;

#if defined(CAROM_TEST_BACK_END)
static_assert(std::string_view(backend_name) == CAROM_TEST_BACK_END);
#endif

namespace {

template <class T> using Eight = std::array<T, width>;

// The comparisons are not inlined, which keeps this file quick to compile.
template <class T> CAROM_NOINLINE Eight<T> lanes(const Wide<T>& wide) {
    Eight<T> values;
    wide.store(values.data());
    return values;
}

// Arithmetic may give any NaN, since processors differ in its sign and payload. A choice must keep every bit.
enum class Nan { any, exact };

template <class T>
CAROM_NOINLINE void expect(const char* what, const Wide<T>& wide, const Eight<T>& expected, Nan nan = Nan::exact) {
    const Eight<T> got = lanes(wide);
    u32 lane = 0;
    while (lane < width && (bits_of(got[lane]) == bits_of(expected[lane]) ||
                            (nan == Nan::any && std::isnan(got[lane]) && std::isnan(expected[lane]))))
        ++lane;
    REQUIRE_MESSAGE(lane == width, doctest::String(what), " gives ", got[lane % width], ", not ",
                    expected[lane % width]);
}

CAROM_NOINLINE void expect_bits(const char* what, u32 got, u32 expected) {
    REQUIRE_MESSAGE(got == expected, doctest::String(what));
}

template <class Value> CAROM_NOINLINE auto each_lane(const Value& value) {
    Eight<decltype(value(0U))> values;
    for (u32 lane = 0; lane < width; ++lane) values[lane] = value(lane);
    return values;
}

template <class Test> CAROM_NOINLINE u32 lanes_where(const Test& test) {
    u32 bits = 0;
    for (u32 lane = 0; lane < width; ++lane) bits |= test(lane) ? 1U << lane : 0;
    return bits;
}

// A product that no compiler can fuse with a sum.
template <class T> T product(T a, T b) {
    const volatile T rounded = a * b;
    return rounded;
}

template <class T> T least(T a, T b) { return a < b ? a : b; }
template <class T> T most(T a, T b) { return a > b ? a : b; }

// Calls `check(a, b, c)` with every pair of special values in every lane of a and b, and then with random numbers.
template <class T> void each_case(void (*check)(const Eight<T>&, const Eight<T>&, const Eight<T>&)) {
    using Of = std::numeric_limits<T>;
    constexpr T sizes[] = {0, 1, T(0.1), Of::denorm_min(), Of::min(), Of::max(), Of::infinity(), Of::quiet_NaN()};
    const auto special = [&](u64 index) { return index % 2 == 0 ? sizes[index / 2 % 8] : -sizes[index / 2 % 8]; };
    test::Random random(1);
    for (u32 round = 0; round < 1000; ++round) {
        Eight<T> a, b, c;
        for (u32 lane = 0; lane < width; ++lane) {
            const u32 pair = round + 37 * lane;
            a[lane] = round < 256 ? special(pair) : random.uniform<T>(-10, 10);
            b[lane] = round < 256 ? special(pair / 16) : random.uniform<T>(-10, 10);
            c[lane] = random.chance(0.3) ? special(random.bits()) : random.uniform<T>(-10, 10);
        }
        check(a, b, c);
    }
}

template <class T> void check_arithmetic(const Eight<T>& a, const Eight<T>& b, const Eight<T>& c) {
    const Wide<T> x = Wide<T>::load(a.data()), y = Wide<T>::load(b.data()), z = Wide<T>::load(c.data());
    expect("+", x + y, each_lane([&](u32 i) { return a[i] + b[i]; }), Nan::any);
    expect("-", x - y, each_lane([&](u32 i) { return a[i] - b[i]; }), Nan::any);
    expect("/", x / y, each_lane([&](u32 i) { return a[i] / b[i]; }), Nan::any);
    const Eight<T> products = each_lane([&](u32 i) { return product(a[i], b[i]); });
    expect("*", x * y, products, Nan::any);
    expect("mul", mul(x, y), products, Nan::any);
    expect("square", square(x), each_lane([&](u32 i) { return product(a[i], a[i]); }), Nan::any);
    const Eight<T> roots = each_lane([&](u32 i) { return std::sqrt(a[i]); });
    expect("root", root(x), roots, Nan::any);
    expect("scalar root", Wide<T>::load(each_lane([&](u32 i) { return root(a[i]); }).data()), roots, Nan::any);
    // A lane is negated by taking it from 0, so these two give +0 for +0, where their scalar twins give -0.
    expect("negation", -x, each_lane([&](u32 i) { return a[i] == 0 ? T(0) : -a[i]; }), Nan::any);
    expect("magnitude", magnitude(x), each_lane([&](u32 i) { return std::abs(a[i]); }), Nan::any);

    // This product is used nowhere else, which leaves the compiler free to fuse it.
    const Eight<T> sums = each_lane([&](u32 i) { return product(b[i], c[i]) + a[i]; });
    expect("a product and a sum", y * z + x, sums, Nan::any);
    expect("a scalar product and a sum", Wide<T>::load(each_lane([&](u32 i) { return mul(b[i], c[i]) + a[i]; }).data()),
           sums, Nan::any);
}

template <class T> void check_choices(const Eight<T>& a, const Eight<T>& b, const Eight<T>& c) {
    const Wide<T> x = Wide<T>::load(a.data()), y = Wide<T>::load(b.data()), z = Wide<T>::load(c.data());
    expect("load", x, a);
    expect("[]", x, each_lane([&](u32 i) { return x[i]; }));
    expect("a splat", Wide<T>(a[0]), each_lane([&](u32) { return a[0]; }));
    expect("lesser", lesser(x, y), each_lane([&](u32 i) { return least(a[i], b[i]); }));
    expect("greater", greater(x, y), each_lane([&](u32 i) { return most(a[i], b[i]); }));
    expect("clamp", clamp(x, y, z), each_lane([&](u32 i) { return least(most(a[i], b[i]), c[i]); }));
    expect("scalar lesser", lesser(x, y), each_lane([&](u32 i) { return lesser(a[i], b[i]); }));
    expect("scalar greater", greater(x, y), each_lane([&](u32 i) { return greater(a[i], b[i]); }));
    expect("scalar clamp", clamp(x, y, z), each_lane([&](u32 i) { return clamp(a[i], b[i], c[i]); }));
    expect("keep", keep(z < T(0), x), each_lane([&](u32 i) { return c[i] < 0 ? a[i] : T(0); }));
    expect("select", select(z < T(0), x, y), each_lane([&](u32 i) { return c[i] < 0 ? a[i] : b[i]; }));
    expect_bits("<", (x < y).bits(), lanes_where([&](u32 i) { return a[i] < b[i]; }));
    expect_bits("<=", (x <= y).bits(), lanes_where([&](u32 i) { return a[i] <= b[i]; }));
    expect_bits(">", (x > y).bits(), lanes_where([&](u32 i) { return a[i] > b[i]; }));
    expect_bits(">=", (x >= y).bits(), lanes_where([&](u32 i) { return a[i] >= b[i]; }));
}

template <class T>
CAROM_NOINLINE void expect(const char* what, const WideVec<T>& wide, const Eight<Vec2<T>>& expected,
                           Nan nan = Nan::exact) {
    expect(what, wide.x, each_lane([&](u32 i) { return expected[i].x; }), nan);
    expect(what, wide.y, each_lane([&](u32 i) { return expected[i].y; }), nan);
}

template <class T> void check_vectors(const Eight<T>& a, const Eight<T>& b, const Eight<T>& c) {
    const WideVec<T> p{Wide<T>::load(a.data()), Wide<T>::load(b.data())}, q{Wide<T>::load(c.data()), p.x};
    const Eight<Vec2<T>> u = each_lane([&](u32 i) { return Vec2<T>{a[i], b[i]}; });
    const Eight<Vec2<T>> v = each_lane([&](u32 i) { return Vec2<T>{c[i], a[i]}; });
    expect("a splat", WideVec<T>(u[0]), each_lane([&](u32) { return u[0]; }));
    expect("+", p + q, each_lane([&](u32 i) { return u[i] + v[i]; }), Nan::any);
    expect("-", p - q, each_lane([&](u32 i) { return u[i] - v[i]; }), Nan::any);
    expect("*", p * q.x, each_lane([&](u32 i) { return u[i] * c[i]; }), Nan::any);
    expect("dot", dot(p, q), each_lane([&](u32 i) { return dot(u[i], v[i]); }), Nan::any);
    expect("cross", cross(p, q), each_lane([&](u32 i) { return cross(u[i], v[i]); }), Nan::any);
    expect("length", length(p), each_lane([&](u32 i) { return std::sqrt(dot(u[i], u[i])); }), Nan::any);
    expect("length_squared", length_squared(p), each_lane([&](u32 i) { return length_squared(u[i]); }), Nan::any);
    expect("perp", perp(p), each_lane([&](u32 i) { return Vec2<T>{b[i] == 0 ? T(0) : -b[i], a[i]}; }), Nan::any);
    expect("keep", keep(q.x < T(0), p), each_lane([&](u32 i) { return c[i] < 0 ? u[i] : Vec2<T>{}; }));
    expect("select", select(q.x < T(0), p, q), each_lane([&](u32 i) { return c[i] < 0 ? u[i] : v[i]; }));
}

// Gives every number in the structs a value of its own, of either sign.
template <class T, class Struct> void fill_numbers(Buffer<Struct>& structs, u32 count) {
    structs.resize(count);
    for (u32 index = 0; index < count * sizeof(Struct) / sizeof(T); ++index) {
        const T value = static_cast<T>(index + 1) / (index % 3 == 0 ? -7 : 7);
        std::memcpy(reinterpret_cast<char*>(structs.data()) + index * sizeof(T), &value, sizeof value);
    }
}

// One field of eight structs.
template <class Struct, class Field>
CAROM_NOINLINE Eight<Field> field(const Eight<Struct>& structs, Field Struct::*member) {
    return each_lane([&](u32 lane) { return structs[lane].*member; });
}

constexpr Eight<u32> scattered = {13, 2, 7, 0, 15, 9, 4, 10};

Side scattered_side() {
    Side side{};
    for (u32 lane = 0; lane < width; ++lane) side.set(lane, scattered[lane]);
    return side;
}

template <class T> void check_sim_lanes(const SimLanes<T>& gathered, const BodySims<T>& all, const Eight<u32>& slots) {
    using Sim = BodySim<T>;
    const Eight<Sim> sims = each_lane([&](u32 lane) { return all[slots[lane]]; });
    const ShapeLanes<T> shape = gathered.shape();
    const MotionLanes<T> motion = gathered.motion();
    const ContactLanes<T> contact = gathered.contact();
    const SegmentLanes<T> segment = gathered.segment();
    expect("position", shape.position, field(sims, &Sim::position));
    expect("radius", shape.radius, field(sims, &Sim::radius));
    expect("friction", shape.friction, field(sims, &Sim::friction));
    expect("velocity", motion.velocity, field(sims, &Sim::velocity));
    expect("spin", motion.spin, field(sims, &Sim::spin));
    expect("inverse_mass", motion.inverse_mass, field(sims, &Sim::inverse_mass));
    expect("restitution", contact.restitution, field(sims, &Sim::restitution));
    expect("contact_dv", contact.contact_dv, field(sims, &Sim::contact_dv));
    expect("external_dv", contact.external_dv, field(sims, &Sim::external_dv));
    expect("acceleration", segment.acceleration, field(sims, &Sim::acceleration));
    expect("clock", segment.clock, field(sims, &Sim::clock));
    expect_bits("dynamic", motion.dynamic().bits(), lanes_where([&](u32 i) { return sims[i].inverse_mass > 0; }));
}

} // namespace

TEST_CASE_TEMPLATE("arithmetic in lanes rounds as scalar arithmetic does", T, float, double) {
    each_case<T>(check_arithmetic<T>);
}

TEST_CASE_TEMPLATE("comparisons and choices in lanes treat zeros and NaN as scalar ones do", T, float, double) {
    each_case<T>(check_choices<T>);
}

TEST_CASE_TEMPLATE("a WideVec gives the bits that a Vec2 does", T, float, double) { each_case<T>(check_vectors<T>); }

TEST_CASE_TEMPLATE("a LaneMask acts as its bits do", T, float, double) {
    for (u32 a = 0; a <= all_lanes; ++a) {
        const auto mask = LaneMask<T>::from_bits(a);
        expect_bits("from_bits", mask.bits(), a);
        expect_bits("any", any(mask), a != 0);
        expect("keep", keep(mask, T(-0.1)), each_lane([&](u32 i) { return (a >> i) % 2 != 0 ? T(-0.1) : T(0); }));
        for (const u32 b : {0x00U, 0xffU, 0x5aU, 0xc3U}) {
            const auto other = LaneMask<T>::from_bits(b);
            expect_bits("&", (mask & other).bits(), a & b);
            expect_bits("|", (mask | other).bits(), a | b);
            expect_bits("without", without(mask, other).bits(), a & ~b);
        }
    }
}

TEST_CASE_TEMPLATE("store_truncated rounds toward zero, and writes eight entries", T, float, double) {
    const Eight<T> values = {T(-0.0), T(0.999), 1, T(1.5), T(2.5), T(255.99), 16777215, 2147483520};
    std::array<u32, width + 2> stored{};
    stored.fill(none);
    Wide<T>::load(values.data()).store_truncated(stored.data() + 1);
    CHECK((stored == decltype(stored){none, 0, 0, 1, 1, 2, 255, 16777215, 2147483520, none}));
}

TEST_CASE("indices in lanes add and compare as integers") {
    test::Random random(2);
    for (u32 same = 0; same <= all_lanes; ++same) {
        const Eight<u32> a = each_lane([&](u32) { return static_cast<u32>(random.bits()); });
        const Eight<u32> b =
            each_lane([&](u32 i) { return (same >> i) % 2 != 0 ? a[i] : a[i] ^ 1U << random.below(32); });
        const Wide<u32> x = Wide<u32>::load(a.data()), y = Wide<u32>::load(b.data());
        expect_bits("equal_bits", equal_bits(x, y), same);
        REQUIRE((lanes(x + y) == each_lane([&](u32 i) { return a[i] + b[i]; })));
    }
}

TEST_CASE("every set of lanes is counted, walked and listed in order") {
    for (u32 bits = 0; bits <= all_lanes; ++bits) {
        u32 listed[width + 1] = {};
        const u32 count = list_lanes(listed, bits, 1000);
        expect_bits("list_lanes' count", count, static_cast<u32>(std::popcount(bits)));
        expect_bits("the entry after the eighth", listed[width], 0);
        expect_bits("count_lanes", count_lanes(bits), count);
        expect_bits("has_lane", lanes_where([&](u32 lane) { return has_lane(bits, lane); }), bits);
        EachBit walk = EachBit{bits}.begin();
        for (u32 lane = 0, position = 0; lane < width; ++lane) {
            if ((bits >> lane) % 2 == 0) continue;
            expect_bits("list_lanes", listed[position++], 1000 + lane);
            expect_bits("EachBit", *walk, lane);
            ++walk;
        }
        expect_bits("EachBit's end", walk != EachBit::end(), 0);
    }
    for (const u32 count : {0U, 1U, 7U, 8U, 9U, 32U, none})
        expect_bits("first_lanes", first_lanes(count), lanes_where([&](u32 lane) { return lane < count; }));
    expect_bits("lowest_bit", lowest_bit(1U << 31U), 31);
}

TEST_CASE_TEMPLATE("a Gather moves whole records, and the lowest lane wins a shared one", T, float, double) {
    constexpr u32 stride = 9; // numbers: two records and one more, so that few records are aligned
    constexpr u32 numbers = 20 * stride;
    test::Random random(3);
    // Any bits must survive, since integers share records with the numbers.
    const auto noise = [&](u32) { return std::bit_cast<T>(static_cast<BitsOf<T>>(random.bits())); };
    for (u32 round = 0; round < 400; ++round) {
        const bool in_a_row = round % 20 == 0;
        const u32 skip = round / 20 % 2;
        const auto index = each_lane([&](u32 i) { return in_a_row ? i : static_cast<u32>(random.below(round % 20)); });
        T memory[numbers];
        T expected[numbers];
        for (u32 at = 0; at < numbers; ++at) memory[at] = expected[at] = noise(at);
        const Gather<T> gather =
            in_a_row ? Gather<T>(memory, stride * sizeof(T)) : Gather<T>(memory, stride * sizeof(T), index.data());
        expect_bits("[]", lanes_where([&](u32 i) { return &gather[i] == memory + stride * index[i]; }), all_lanes);

        Transposed<T> records = gather.load(skip);
        u32 number = 4 * skip;
        for (Wide<T>* const wide : {&records.a, &records.b, &records.c, &records.d}) {
            expect("load", *wide, each_lane([&](u32 i) { return memory[stride * index[i] + number]; }));
            const Eight<T> fresh = each_lane(noise);
            *wide = Wide<T>::load(fresh.data());
            for (u32 lane = width; lane-- > 0;) expected[stride * index[lane] + number] = fresh[lane];
            ++number;
        }
        gather.store(records, skip);
        REQUIRE(std::equal(memory, memory + numbers, expected, [](T a, T b) { return bits_of(a) == bits_of(b); }));
    }
}

TEST_CASE_TEMPLATE("SimLanes reads each field of a group, of a side and of any slots", T, float, double) {
    BodySims<T> sims;
    fill_numbers<T>(sims.by_slot, 16);
    sims[9].inverse_mass = 0;
    check_sim_lanes(SimLanes<T>(sims, 1U), sims, {8, 9, 10, 11, 12, 13, 14, 15});
    check_sim_lanes(SimLanes<T>(sims, scattered_side()), sims, scattered);
    check_sim_lanes(SimLanes<T>(sims, scattered.data()), sims, scattered);

    for (u32 slot = 0; slot < sims.size(); ++slot) sims[slot].flags = slot;
    expect_bits("lanes_with_flags", lanes_with_flags(sims.by_slot.data(), scattered_side(), sim_asleep | sim_massless),
                lanes_where([](u32 lane) { return (scattered[lane] & 6U) != 0; }));
}

TEST_CASE_TEMPLATE("SimLanes writes the fields that it names, and nothing else", T, float, double) {
    BodySims<T> sims;
    fill_numbers<T>(sims.by_slot, 16);
    Buffer<BodySim<T>> expected = sims.by_slot;
    const Eight<T> values = {1, 2, 3, 4, 5, 6, 7, 8};
    const Wide<T> base = Wide<T>::load(values.data());
    const SimLanes<T> gathered(sims, scattered.data());
    gathered.store(ShapeLanes<T>{{base, base + T(10)}, base + T(20), base + T(30)});
    gathered.store(MotionLanes<T>{{base + T(40), base + T(50)}, base + T(60), base + T(70)});
    gathered.start_first_segment({base + T(80), base + T(90)});
    for (u32 lane = 0; lane < width; ++lane) {
        BodySim<T>& sim = expected[scattered[lane]];
        const T value = values[lane];
        sim.position = {value, value + 10}, sim.radius = value + 20, sim.friction = value + 30;
        sim.velocity = {value + 40, value + 50}, sim.spin = value + 60, sim.inverse_mass = value + 70;
        sim.acceleration = {value + 80, value + 90}, sim.clock = 0, sim.segment = 0;
    }
    const auto same = [](const BodySim<T>& a, const BodySim<T>& b) {
        return a.position == b.position && a.radius == b.radius && a.friction == b.friction &&
               a.velocity == b.velocity && a.spin == b.spin && a.inverse_mass == b.inverse_mass &&
               a.restitution == b.restitution && a.contact_dv == b.contact_dv && a.external_dv == b.external_dv &&
               a.flags == b.flags && a.acceleration == b.acceleration && a.clock == b.clock && a.segment == b.segment;
    };
    CHECK(std::equal(expected.begin(), expected.end(), sims.by_slot.begin(), same));
}

TEST_CASE_TEMPLATE("TraitLanes reads the traits of the bodies in a group", T, float, double) {
    Buffer<Traits<T>> all;
    fill_numbers<T>(all, 16);
    BodySims<T> sims;
    sims.bodies.assign(width, 1);
    for (const u32 body : scattered) sims.bodies.push_back(body);
    const Eight<Traits<T>> traits = each_lane([&](u32 lane) { return all[scattered[lane]]; });
    const TraitLanes<T> gathered(all, sims, 1);
    const FlightLanes<T> flight = gathered.flight();
    expect("gravity_scale", flight.gravity_scale, field(traits, &Traits<T>::gravity_scale));
    expect("linear_damping", flight.linear_damping, field(traits, &Traits<T>::linear_damping));
    expect("deceleration", flight.deceleration, field(traits, &Traits<T>::deceleration));
    expect("angular_damping", flight.angular_damping, field(traits, &Traits<T>::angular_damping));
    expect("force", gathered.force(), field(traits, &Traits<T>::force));
}

TEST_CASE_TEMPLATE("ColliderLanes reads each field of the colliders on a side", T, float, double) {
    using Shape = SweptCapsule<T>;
    Geometry<T> geometry;
    fill_numbers<T>(geometry.colliders.records, 16);
    const Eight<Collider<T>> colliders = each_lane([&](u32 lane) { return geometry.colliders[scattered[lane]]; });
    const Eight<Shape> shapes = field(field(colliders, &Collider<T>::wall), &Wall<T>::capsule);
    const ColliderLanes<T> gathered(geometry, scattered_side());
    const CapsuleLanes<T> capsule = gathered.capsule();
    const MaterialLanes<T> material = gathered.material();
    expect("origin", capsule.origin, field(shapes, &Shape::origin));
    expect("direction", capsule.direction, field(shapes, &Shape::direction));
    expect("low", capsule.low, field(shapes, &Shape::low));
    expect("high", capsule.high, field(shapes, &Shape::high));
    expect("radius", capsule.radius, field(shapes, &Shape::radius));
    expect("spin", capsule.spin, field(shapes, &Shape::spin));
    expect("velocity", capsule.velocity, field(shapes, &Shape::velocity));
    expect("pivot", capsule.pivot, field(shapes, &Shape::pivot));
    expect("restitution", material.restitution, field(colliders, &Collider<T>::restitution));
    expect("friction", material.friction, field(colliders, &Collider<T>::friction));
    expect("surface_speed", material.surface_speed, field(colliders, &Collider<T>::surface_speed));
}
