// Packs pairs into batches of eight that share no sim, by greedy graph colouring: each pair takes the lowest colour
// that neither of its sims has yet, and the pairs of one colour are then dealt into batches.
#pragma once

#include <carom/detail/store/pair_list.hpp>

namespace carom::detail::inline CAROM_ABI {

/// How many pairs took each colour. Pairs of one colour share no sim, but for those of the last colour, which found no
/// other and go one to a batch.
struct Colouring {
    static constexpr u32 colours = 32; // the bits of a mask
    static constexpr u32 overflow = colours - 1;

    u32 pairs[colours] = {};
    u32 used = 0; // a bit for each colour
    u32 batches = 0;
    u32 refused = 0; // overflow pairs that got no batch
};

/// Where a pair is: the colour that it took, and how many pairs took it before.
class PairPlace {
public:
    PairPlace() = default;
    CAROM_INLINE PairPlace(u32 colour, u32 position) : packed_(position * Colouring::colours + colour) {}

    [[nodiscard]] CAROM_INLINE u32 colour() const { return packed_ % Colouring::colours; }
    [[nodiscard]] CAROM_INLINE u32 position() const { return packed_ / Colouring::colours; }

private:
    u32 packed_;
};

/// Pairs as arrays.
struct PairRange {
    const u32* a;
    const u32* b;
    PairPlace* places; // filled by `colour_pairs`
    u32* lanes;        // filled by `lay_out_pairs`: 8 * batch + lane, or `none` for a pair that was refused
    u32 count;
};

/// Gives each pair a colour. `masks[index - first_index]` holds the colours that a sim has, and must start at 0. Only a
/// clump has more than `most_overflow` pairs that find no colour, and the rest of those are refused.
// NOLINTNEXTLINE(readability-non-const-parameter): the lambda writes to `masks`
template <PairKind Kind> Colouring colour_pairs(PairRange pairs, u32* masks, u32 first_index, u32 most_overflow) {
    Colouring colouring;
    u32 used = 0;
    const auto colour = [&](u32 pair) CAROM_INLINE_LAMBDA {
        // The solver never writes to a collider, so any number of lanes may share one.
        u32& a = masks[pairs.a[pair] - first_index];
        u32& b = Kind == PairKind::ball ? masks[pairs.b[pair] - first_index] : a;
        const u32 a_taken = a;
        const u32 b_taken = b;
        const u32 taken = a_taken | b_taken;
        const u32 lowest_free = ~taken & (taken + 1);
        const u32 kept = lowest_free & ~(1U << Colouring::overflow); // the last colour is always free
        a = a_taken | kept;
        b = b_taken | kept;
        used |= lowest_free;
        const u32 chosen = lowest_bit(lowest_free);
        pairs.places[pair] = {chosen, colouring.pairs[chosen]++};
    };
    // Pairs in a row share sims, so two distant runs take turns to keep the processor busy.
    const u32 half_count = pairs.count / 2;
    for (u32 pair = 0; pair < half_count; ++pair) colour(pair), colour(pair + half_count);
    if (pairs.count % 2 != 0) colour(pairs.count - 1);

    colouring.used = used;
    u32& overflow = colouring.pairs[Colouring::overflow];
    colouring.refused = overflow - lesser(overflow, most_overflow);
    overflow -= colouring.refused;
    for (const u32 each : EachBit{used})
        colouring.batches +=
            each == Colouring::overflow ? colouring.pairs[each] : (colouring.pairs[each] + width - 1) / width;
    return colouring;
}

/// Writes the batches from `first_batch` on, colour by colour, with no forces. `slot_of` turns an index in the
/// pairs into a slot or a collider.
template <PairKind Kind, Scalar T, class SlotOf>
void lay_out_pairs(PairRange pairs, const Colouring& colouring, Batch<T>* batches, u32 first_batch, SlotOf slot_of) {
    u32 first_lane[Colouring::colours];
    u32 next_batch = first_batch;
    for (const u32 colour : EachBit{colouring.used}) {
        first_lane[colour] = next_batch * width;
        next_batch += (colouring.pairs[colour] + width - 1) / width;
    }
    for (u32 index = first_batch; index < first_batch + colouring.batches; ++index) batches[index].drop_all_forces();
    for (u32 pair = 0; pair < pairs.count; ++pair) {
        const u32 colour = pairs.places[pair].colour();
        const u32 position = pairs.places[pair].position();
        const u32 a = slot_of(pairs.a[pair]);
        u32 lane = first_lane[colour] + position;
        if (colour == Colouring::overflow) [[unlikely]] {
            if (position >= colouring.pairs[colour]) {
                pairs.lanes[pair] = none;
                continue;
            }
            lane = first_lane[colour] + position * width;
            batches[lane / width].template empty_all<Kind>(a);
        }
        CAROM_ASSERT(lane / width < first_batch + colouring.batches, "the colouring counted too few batches");
        batches[lane / width].b.set(lane % width, slot_of(pairs.b[pair]));
        batches[lane / width].a.set(lane % width, a);
        pairs.lanes[pair] = lane;
    }
    // Empties the lanes that the last batch of each colour has left over.
    for (const u32 colour : EachBit{colouring.used & ~(1U << Colouring::overflow)}) {
        const u32 last = first_lane[colour] + colouring.pairs[colour] - 1;
        Batch<T>& batch = batches[last / width];
        for (u32 lane = last % width + 1; lane < width; ++lane) {
            batch.a.set(lane, batch.a[0]);
            batch.b.set(lane, Kind == PairKind::ball ? batch.a[0] : 0);
        }
    }
}

} // namespace carom::detail::inline CAROM_ABI
