// Packs pairs into batches of eight that share no mover.
#pragma once

#include <carom/detail/step/scratch.hpp>

namespace carom::detail::inline CAROM_ABI {

/// Pairs as arrays. `lanes` ends up as 8 * batch + lane for each, or `none` if it was refused.
struct PairRange {
    const u32* a;
    const u32* b;
    u32* lanes;
    u32 count;
};

/// Gives each pair the lowest colour that its movers have not used. `masks[index - first_index]` starts at 0 for each.
/// Only a clump has more than `most_overflow` pairs that find no colour, and the rest of those are refused.
// NOLINTNEXTLINE(readability-non-const-parameter): the lambda writes to `masks`
template <PairKind Kind> Colouring colour_pairs(PairRange pairs, u32* masks, u32 first_index, u32 most_overflow) {
    Colouring colouring;
    u32 used = 0;
    const auto colour = [&](u32 pair) CAROM_INLINE_LAMBDA {
        u32& a = masks[pairs.a[pair] - first_index];
        u32& b = Kind == PairKind::ball ? masks[pairs.b[pair] - first_index] : a;
        const u32 a_taken = a;
        const u32 b_taken = b;
        const u32 taken = a_taken | b_taken;
        const u32 bit = ~taken & (taken + 1);
        const u32 kept = bit & ~(1U << Colouring::overflow);
        a = a_taken | kept;
        b = b_taken | kept;
        used |= bit;
        const u32 chosen = lowest_bit(bit);
        pairs.lanes[pair] = colouring.pairs[chosen]++ << 5U | chosen;
    };
    // Pairs in a row share movers, so two distant runs take turns to keep the processor busy.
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

/// Writes the batches, colour by colour. `slot_of` turns an index in the pairs into a slot or a piece.
template <PairKind Kind, Scalar T, class SlotOf>
void lay_out_pairs(PairRange pairs, const Colouring& colouring, Batch<T>* batches, u32 first_batch, SlotOf slot_of) {
    u32 first_lane[Colouring::overflow + 1];
    u32 next_batch = first_batch;
    for (const u32 colour : EachBit{colouring.used}) {
        first_lane[colour] = next_batch * width;
        next_batch += (colouring.pairs[colour] + width - 1) / width;
    }
    for (u32 index = first_batch; index < first_batch + colouring.batches; ++index) {
        Wide<T>(Batch<T>::apart).store(batches[index].normal);
        Wide<T>(0).store(batches[index].tangent);
    }
    for (u32 pair = 0; pair < pairs.count; ++pair) {
        const u32 colour = pairs.lanes[pair] & Colouring::overflow;
        const u32 position = pairs.lanes[pair] >> 5U;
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
        batches[lane / width].b.set(lane % width, slot_of(pairs.b[pair]));
        batches[lane / width].a.set(lane % width, a);
        pairs.lanes[pair] = lane;
    }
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
