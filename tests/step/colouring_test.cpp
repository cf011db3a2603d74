// Packing pairs into batches, by colouring them all at once and by patching them in one at a time.
#include "support/random.hpp"

#include <carom/detail/step/pairs/colouring.hpp>
#include <carom/detail/step/pairs/patch.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <vector>

using namespace carom::detail;

namespace {

constexpr PairKind ball = PairKind::ball;
constexpr PairKind wall = PairKind::wall;

// Side b of a wall pair is a collider, and collider 0 is never used.
struct Pairs {
    PairKind kind;
    std::vector<u32> a = {}, b = {};

    [[nodiscard]] u32 size() const { return static_cast<u32>(a.size()); }
    void add(u32 first, u32 second) { a.push_back(first), b.push_back(second); }
    void add_random(u32 sims, test::Random& random) {
        const auto first = static_cast<u32>(random.below(sims));
        const auto offset = 1 + static_cast<u32>(random.below(sims - 1));
        add(first, kind == ball ? (first + offset) % sims : offset);
    }
};

Pairs star(PairKind kind, u32 partners) {
    Pairs pairs{kind};
    for (u32 partner = 1; partner <= partners; ++partner) pairs.add(0, partner);
    return pairs;
}

template <class T> bool is_live(PairKind kind, const Batch<T>& batch, u32 lane) {
    return batch.b[lane] != (kind == ball ? batch.a[lane] : 0);
}

// Checks the rules in the comment on Batch, and returns the ordered keys of the live lanes.
template <class T> std::vector<u64> check_batches(PairKind kind, const Buffer<Batch<T>>& batches, u32 first_batch) {
    std::vector<u64> keys;
    for (u32 index = first_batch; index < batches.size(); ++index) {
        const Batch<T>& batch = batches[index];
        const auto live_uses = [&](u32 sim) {
            u32 uses = 0;
            for (u32 lane = 0; lane < width; ++lane)
                if (is_live(kind, batch, lane) && (batch.a[lane] == sim || (kind == ball && batch.b[lane] == sim)))
                    ++uses;
            return uses;
        };
        u32 live = 0;
        bool names_a_sim_twice = false;
        bool empty_lane_is_unsafe = false;
        bool has_forces = false;
        for (u32 lane = 0; lane < width; ++lane) {
            if (is_live(kind, batch, lane)) {
                live |= 1U << lane;
                keys.push_back(ordered_key(batch.a[lane], batch.b[lane]));
                names_a_sim_twice |= live_uses(batch.a[lane]) > 1 || (kind == ball && live_uses(batch.b[lane]) > 1);
            } else {
                const bool is_stored_last = is_live(kind, batch, 0) && batch.a[lane] == batch.a[0];
                empty_lane_is_unsafe |= live_uses(batch.a[lane]) > 0 && !is_stored_last;
            }
            has_forces |= batch.normal_force[lane] != 0 || batch.tangent_force[lane] != 0;
        }
        INFO("batch ", index);
        REQUIRE_FALSE(names_a_sim_twice);
        REQUIRE_FALSE(empty_lane_is_unsafe);
        REQUIRE_FALSE(has_forces);
        REQUIRE(live == (kind == ball ? batch.template live_lanes<ball>() : batch.template live_lanes<wall>()));
    }
    std::sort(keys.begin(), keys.end());
    return keys;
}

// A batch as an earlier list may have left it. Its lanes are all live, and all clash.
template <class T> Batch<T> stale_batch() {
    Batch<T> batch{};
    batch.a.fill(70000);
    batch.b.fill(70001);
    std::fill_n(batch.normal_force, width, T(1));
    std::fill_n(batch.tangent_force, width, T(1));
    return batch;
}

// Colours the pairs and lays them out, with an offset in each place that allows one, and checks the result.
template <class T> Colouring pack(Pairs pairs, u32 most_overflow = none) {
    constexpr u32 first_index = 100, first_batch = 2;
    const auto slot_of = [](u32 index) { return 3 * (index - first_index); };
    for (u32 pair = 0; pair < pairs.size(); ++pair) pairs.a[pair] += first_index, pairs.b[pair] += first_index;
    Buffer<PairPlace> places;
    places.resize(pairs.size());
    std::vector<u32> lanes(pairs.size());
    std::vector<u32> masks(1000);
    const PairRange range{pairs.a.data(), pairs.b.data(), places.data(), lanes.data(), pairs.size()};
    const Colouring colouring =
        (pairs.kind == ball ? colour_pairs<ball> : colour_pairs<wall>)(range, masks.data(), first_index, most_overflow);

    const u32 end = first_batch + colouring.batches;
    Buffer<Batch<T>> batches;
    batches.assign(end + 1, stale_batch<T>());
    if (pairs.kind == ball) lay_out_pairs<ball>(range, colouring, batches.data(), first_batch, slot_of);
    if (pairs.kind == wall) lay_out_pairs<wall>(range, colouring, batches.data(), first_batch, slot_of);
    for (const u32 outside : {first_batch - 1, end})
        REQUIRE((batches[outside].a.lanes_of(70000) == all_lanes && batches[outside].pushing_lanes() == all_lanes));
    batches.resize(end);

    std::vector<u64> expected;
    u32 misplaced = 0;
    for (u32 pair = 0; pair < pairs.size(); ++pair) {
        if (lanes[pair] == none) {
            misplaced += places[pair].colour() == Colouring::overflow ? 0 : 1;
            continue;
        }
        const Batch<T>& batch = batches[lanes[pair] / width];
        expected.push_back(ordered_key(slot_of(pairs.a[pair]), slot_of(pairs.b[pair])));
        misplaced += ordered_key(batch.a[lanes[pair] % width], batch.b[lanes[pair] % width]) == expected.back() ? 0 : 1;
    }
    std::sort(expected.begin(), expected.end());
    REQUIRE(misplaced == 0);
    REQUIRE(expected.size() + colouring.refused == pairs.size());
    REQUIRE((check_batches(pairs.kind, batches, first_batch) == expected));
    return colouring;
}

template <PairKind Kind, class T> void patch_with(PairList<T>& list, const Pairs& pairs) {
    Patcher<Kind, T> patcher(list);
    for (u32 pair = 0; pair < pairs.size(); ++pair) patcher.add(pairs.a[pair], pairs.b[pair]);
}

// Patches the pairs in, and checks that the patch batches hold them as well as all that they held before.
template <class T> void patch(PairList<T>& list, const Pairs& pairs) {
    std::vector<u64> expected = check_batches(pairs.kind, list.batches, list.built);
    for (u32 pair = 0; pair < pairs.size(); ++pair) expected.push_back(ordered_key(pairs.a[pair], pairs.b[pair]));
    std::sort(expected.begin(), expected.end());
    pairs.kind == ball ? patch_with<ball>(list, pairs) : patch_with<wall>(list, pairs);
    REQUIRE((check_batches(pairs.kind, list.batches, list.built) == expected));

    std::vector<u32> patches;
    for (u32 index = list.built; index < list.batches.size(); ++index) patches.push_back(index);
    REQUIRE(std::equal(patches.begin(), patches.end(), list.awake.begin(), list.awake.end()));
}

template <class T> void empty_lane(PairKind kind, Batch<T>& batch, u32 lane) {
    kind == ball ? batch.template empty_lane<ball>(lane) : batch.template empty_lane<wall>(lane);
}

// Pairs that share no sim. Wall pairs all share one collider.
Pairs disjoint(PairKind kind, u32 count, u32 first_sim = 0) {
    Pairs pairs{kind};
    for (u32 sim = first_sim; pairs.size() < count; sim += 2) pairs.add(sim, kind == ball ? sim + 1 : 2);
    return pairs;
}

} // namespace

TEST_CASE_TEMPLATE("colouring places each pair once, in a batch that names no sim twice", T, float, double) {
    test::Random random(1);
    u32 with_refusals = 0;
    for (u32 round = 0; round < 200; ++round) {
        CAPTURE(round);
        Pairs pairs{round % 2 == 0 ? ball : wall};
        const auto sims = static_cast<u32>(random.log_uniform(2, 300));
        for (auto count = random.below(2 * round + 1); count > 0; --count) pairs.add_random(sims, random);
        const u32 most_overflow = random.chance(0.5) ? none : static_cast<u32>(random.below(20));
        const Colouring colouring = pack<T>(pairs, most_overflow);
        REQUIRE((colouring.refused == 0 || colouring.pairs[Colouring::overflow] == most_overflow));
        with_refusals += colouring.refused > 0 ? 1 : 0;
    }
    CHECK(with_refusals > 10);
}

TEST_CASE("pairs that share no sim take one colour and fill their batches, even if they share a collider") {
    for (const PairKind kind : {ball, wall}) {
        for (const u32 count : {0U, 1U, 7U, 8U, 9U, 64U}) {
            CAPTURE(count);
            const Colouring colouring = pack<float>(disjoint(kind, count));
            CHECK(colouring.pairs[0] == count);
            CHECK(colouring.batches == (count + 7) / 8);
        }
    }
}

TEST_CASE("the pairs of a sim past its 31st take a batch each, and are refused past the limit") {
    for (const PairKind kind : {ball, wall}) {
        for (const u32 partners : {31U, 32U, 50U}) {
            for (const u32 limit : {0U, 1U, 18U, 19U, none}) {
                INFO("partners ", partners, ", limit ", limit);
                const Colouring colouring = pack<float>(star(kind, partners), limit);
                const u32 kept = std::min(partners - 31, limit);
                CHECK(colouring.batches == 31 + kept);
                CHECK(colouring.refused == partners - 31 - kept);
            }
        }
    }
}

TEST_CASE_TEMPLATE("patching keeps the rules of a batch while pairs come and go", T, float, double) {
    test::Random random(2);
    for (const PairKind kind : {ball, wall}) {
        for (const u32 sims : {3U, 20U, 200U}) {
            // The batch of the last rebuild is empty, but it belongs to a block, so no patch may use it.
            PairList<T> list;
            list.batches.assign(20, stale_batch<T>());
            list.batches.resize(list.built = 1);
            for (u32 lane = 0; lane < width; ++lane) empty_lane(kind, list.batches[0], lane);
            for (int round = 0; round < 25; ++round) {
                INFO("sims ", sims, ", round ", round);
                Pairs pairs{kind};
                for (auto count = random.below(60); count > 0; --count) pairs.add_random(sims, random);
                patch(list, pairs);
                for (u32 lane = width; lane < list.batches.size() * width; ++lane)
                    if (random.chance(0.3)) empty_lane(kind, list.batches[lane / width], lane % width);
            }
        }
    }
}

TEST_CASE("patching fills empty lanes before it starts a batch") {
    for (const PairKind kind : {ball, wall}) {
        PairList<float> list;
        patch(list, disjoint(kind, 20 * width));
        CHECK(list.batches.size() == 20);
        for (u32 index = 0; index < 20; ++index) empty_lane(kind, list.batches[index], index % width);
        patch(list, disjoint(kind, 20, 1000));
        CHECK(list.batches.size() == 20);
    }
}

TEST_CASE("patching gives each pair of one sim a batch of its own, past the end of its window") {
    for (const PairKind kind : {ball, wall}) {
        PairList<float> list;
        patch(list, star(kind, 3 * tuning::patch_window));
        CHECK(list.batches.size() == 3 * tuning::patch_window);
    }
}

TEST_CASE("once its window is full, patching gives up on the first batch in it") {
    Pairs pairs = star(ball, tuning::patch_window + 1);
    pairs.add(500, 501);
    PairList<float> list;
    patch(list, pairs);
    CHECK(list.batches[0].live_lanes<ball>() == 1);
}
