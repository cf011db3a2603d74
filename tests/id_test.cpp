// The two ways to name a body: the world's BodyId and the game's Tag.
#include "support/support.hpp"

#include <cstdint>
#include <limits>
#include <set>
#include <type_traits>
#include <unordered_set>

using carom::BodyId;
using carom::Tag;

namespace {

enum class Kind : std::int8_t { cursed = -3, none = 0, star };
enum Layer { ground = 7 };

static_assert(sizeof(BodyId) == 8 && std::is_trivially_copyable_v<BodyId>);
static_assert(std::is_constructible_v<bool, BodyId> && !std::is_convertible_v<BodyId, bool>);
static_assert(!std::is_convertible_v<std::uint64_t, BodyId> && !std::is_convertible_v<BodyId, std::uint64_t>);
static_assert(sizeof(Tag) == 8 && std::is_trivially_copyable_v<Tag>);
static_assert(!std::is_convertible_v<double, Tag> && !std::is_convertible_v<BodyId, Tag>);
static_assert(!std::is_convertible_v<Tag, int>);

template <class U> bool survives_tag(U value) {
    const Tag tag = value;
    return tag.as<U>() == value && tag == value && value == tag;
}

} // namespace

TEST_CASE("a BodyId is null by default") {
    const BodyId null;
    CHECK_FALSE(static_cast<bool>(null));
    CHECK(null == BodyId{});
    CHECK(BodyId::from_bits(null.to_bits()) == null);
}

TEST_CASE("any 64 bits survive a BodyId") {
    test::Random random(1);
    for (int i = 0; i < 100; ++i) {
        const std::uint64_t bits = random.bits();
        CHECK(BodyId::from_bits(bits).to_bits() == bits);
    }
}

TEST_CASE_TEMPLATE("ids never repeat, work as keys, and keep their index small", T, float, double) {
    constexpr std::size_t alive = 20;
    carom::World<T> world;
    test::Random random(2);
    std::vector<BodyId> live(alive);
    std::set<BodyId> ordered;
    std::unordered_set<BodyId> hashed;
    std::set<std::size_t> hashes;
    for (int i = 0; i < 1000; ++i) {
        BodyId& id = live[random.below(alive)];
        world.remove(id);
        id = i % 3 == 0 ? world.add_line({.b = {1, 0}}) : world.add_circle({.position = random.point<T>(5, 500)});
        if (i % 10 == 0) world.step(T{1} / 60);

        REQUIRE(static_cast<bool>(id));
        REQUIRE(BodyId::from_bits(id.to_bits()) == id);
        REQUIRE(id.index() < 4 * alive);
        ordered.insert(id);
        hashed.insert(id);
        hashes.insert(std::hash<BodyId>{}(id));
    }
    CHECK(ordered.size() == 1000);
    CHECK(hashed.size() == 1000);
    CHECK(hashes.size() > 900);

    std::set<std::size_t> indices;
    for (const BodyId id : live) indices.insert(id.index());
    CHECK(indices.size() == alive);
    std::size_t contained = 0;
    for (const BodyId id : ordered) contained += world.contains(id) ? 1U : 0U;
    CHECK(contained == alive);
}

TEST_CASE("a Tag holds any integer, enum or pointer") {
    int object = 0;
    const int constant = 0;
    CHECK(survives_tag(true));
    CHECK(survives_tag('x'));
    CHECK(survives_tag(-1));
    CHECK(survives_tag(std::uint16_t{65535}));
    CHECK(survives_tag(std::numeric_limits<std::int64_t>::min()));
    CHECK(survives_tag(std::numeric_limits<std::uint64_t>::max()));
    CHECK(survives_tag(Kind::cursed));
    CHECK(survives_tag(ground));
    CHECK(survives_tag(&object));
    CHECK(survives_tag(&constant));
    CHECK(survives_tag(static_cast<void*>(&object)));
}

TEST_CASE("tags compare by value, in all 64 bits") {
    CHECK(Tag{} == Tag(0));
    CHECK(Tag{} == Tag(Kind::none));
    CHECK(Tag{} == Tag(nullptr));
    CHECK(Tag{}.as<int*>() == nullptr);
    CHECK(Tag(-3) == Tag(std::int64_t{-3}));
    CHECK(Tag(Kind::star) != Tag(Kind::cursed));
    CHECK(Tag(std::uint64_t{1} << 40U) != Tag{});
}

namespace game {

// carom::detail has a function of this name, and a call would be ambiguous if an id led the lookup there.
template <class Value> std::optional<Value> optional_of(const Value& value) { return value; }

// A script binding deduces the class from the pointer to its member.
template <class Class, class Result> Result call(const Class& object, Result (Class::*member)() const) {
    return (object.*member)();
}

} // namespace game

TEST_CASE_TEMPLATE("an id is a plain class, which hides none of a game's functions", Id, carom::BodyId,
                   carom::JointId) {
    using namespace game;
    const Id id = Id::from_bits(0x500000007);
    CHECK(*optional_of(id) == id);
    CHECK(call(id, &Id::index) == 7);
}
