// How the two bodies of a contact stand to each other between slices.
#pragma once

#include <carom/detail/core/sort.hpp>
#include <carom/detail/rules/surface.hpp>
#include <carom/detail/rules/touching.hpp>
#include <carom/detail/store/read.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> struct PairGap {
    Vec2<T> point;
    Vec2<T> normal; // from a to b
    T gap;
    T radius;  // the smaller circle's
    T closing; // the speed along the normal

    [[nodiscard]] bool is_close() const { return detail::is_close<T>(gap, radius); }
    [[nodiscard]] bool meets(T dt) const { return detail::meets<T>(gap, radius, mul(closing, dt)); }
};

template <Scalar T> CAROM_INLINE PairGap<T> gap_of_circles(const State<T>& state, u32 a_body, u32 b_body) {
    const Pose<T> a = read_pose(state, state.registry[a_body]);
    const Pose<T> b = read_pose(state, state.registry[b_body]);
    const Separation<T> apart = separation_of_circles(b.position - a.position, a.radius + b.radius);
    return {apart.point(a.position, a.radius), apart.normal, apart.gap, lesser(a.radius, b.radius),
            dot(a.velocity - b.velocity, apart.normal)};
}

template <Scalar T>
CAROM_INLINE PairGap<T> gap_to_wall(const Pose<T>& circle, const Wall<T>& wall, const Separation<T>& apart) {
    const Vec2<T> point = apart.point(circle.position, circle.radius);
    return {point, apart.normal, apart.gap, circle.radius,
            dot(circle.velocity - wall.velocity_at(point), apart.normal)};
}

/// True if two normals are of one smooth surface.
template <Scalar T> CAROM_INLINE bool is_same_side(Vec2<T> first, Vec2<T> second) {
    return dot(first, second) > tuning::same_side_cosine<T>;
}

/// The side of a pair that has this normal, or null.
template <Scalar T> ContactSide<T>* find_side(TrackedPair<T>& pair, Vec2<T> normal) {
    for (u32 side = 0; side < pair.side_count; ++side)
        if (is_same_side(pair.sides[side].normal, normal)) return &pair.sides[side];
    return nullptr;
}

/// False if the pair has that side already, or has no room for it.
template <Scalar T> bool add_side(TrackedPair<T>& pair, const ContactSide<T>& side) {
    if (pair.side_count == pair.most_sides || find_side(pair, side.normal) != nullptr) return false;
    pair.sides[pair.side_count++] = side;
    return true;
}

/// What became of a tracked pair.
template <Scalar T> struct PairSurvey {
    PairGap<T> gap; // on one of its sides
    bool is_close;
};

/// Brings the sides of a tracked pair up to date. It keeps those that are close, and those that are fresh.
template <Scalar T> class SideSurveyor {
public:
    /// Both bodies must be present, and a must be a circle.
    CAROM_NOINLINE PairSurvey<T> survey(const State<T>& state, TrackedPair<T>& pair) {
        const Entry<T>& other = state.registry[pair.b.index()];
        if (other.storage != StorageKind::line) {
            const PairGap<T> gap = gap_of_circles(state, pair.a.index(), pair.b.index());
            return with_one_side(pair, pair.sides[0].collider, {gap, gap.is_close()});
        }
        const Pose<T> circle = read_pose(state, state.registry[pair.a.index()]);
        const Line<T>& line = state.geometry.lines[other.where];
        const u32 hint = pair.sides[0].collider;
        const bool has_hint =
            hint < state.geometry.colliders.size() && state.geometry.colliders[hint].body == pair.b.index();
        const Segment segment = measure(state, circle, has_hint ? hint : line.first_collider);
        if (!line.chain || (pair.side_count == 1 && segment.is_on_face && segment.survey.is_close))
            return with_one_side(pair, segment.collider, segment.survey);
        return search_chain(state, circle, pair, segment.survey.gap);
    }

private:
    struct Segment {
        u32 collider;
        PairSurvey<T> survey;
        bool is_on_face;
    };

    CAROM_NOINLINE static Segment measure(const State<T>& state, const Pose<T>& circle, u32 index) {
        const Collider<T>& collider = state.geometry.colliders[index];
        const Separation<T> apart = collider.wall.separation(circle.position, circle.radius);
        const PairGap<T> gap = gap_to_wall(circle, collider.wall, apart);
        // A circle that has met a one-way line had cleared it.
        const auto clearance = [&] {
            return Clearance<T>{collider.wall.straightened_at(circle.position).direction, apart.normal, true};
        };
        const bool holds = surface_verdict({.one_way = collider.is(collider_one_way)}, clearance) == Verdict::solid;
        return {index, {gap, holds && gap.is_close()}, apart.beyond == 0};
    }

    CAROM_INLINE static PairSurvey<T> with_one_side(TrackedPair<T>& pair, u32 collider, const PairSurvey<T>& survey) {
        pair.side_count = survey.is_close || pair.sides[0].fresh ? 1 : 0;
        pair.sides[0] = {collider, survey.gap.normal};
        return survey;
    }

    // Each side moves on to the closest segment that faces its way. If no segment does, all that are close are sides.
    CAROM_NOINLINE PairSurvey<T> search_chain(const State<T>& state, const Pose<T>& circle, TrackedPair<T>& pair,
                                              const PairGap<T>& if_parted) {
        TrackedPair<T> before = pair;
        bool any_known = false;
        close_.clear();
        const Disc<T> reach{circle.position, mul(circle.radius, 1 + tuning::contact_margin<T>)};
        state.solid_colliders.each(capsule_around(reach), state.registry[pair.b.index()].filter.bits(), [&](u32 index) {
            if (state.geometry.colliders[index].body != pair.b.index()) return;
            const Segment segment = measure(state, circle, index);
            if (!segment.survey.is_close) return;
            close_.push_back(segment);
            any_known |= find_side(before, segment.survey.gap.normal) != nullptr;
        });
        stable_sort(close_, [](const Segment& a, const Segment& b) { return a.survey.gap.gap < b.survey.gap.gap; });

        pair.side_count = 0;
        for (const Segment& segment : close_)
            if (const Vec2<T> normal = segment.survey.gap.normal; !any_known || find_side(before, normal) != nullptr)
                add_side(pair, {segment.collider, normal});
        for (u32 side = 0; side < before.side_count; ++side)
            if (before.sides[side].fresh) add_side(pair, {before.sides[side].collider, before.sides[side].normal});
        return close_.empty() ? PairSurvey<T>{if_parted, false} : close_[0].survey;
    }

    Buffer<Segment> close_;
};

} // namespace carom::detail::inline CAROM_ABI
