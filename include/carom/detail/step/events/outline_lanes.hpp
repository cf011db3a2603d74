// The ray of store/outline.hpp, cast from eight discs at once. It tells which of them lie wholly inside a filled chain.
#pragma once

#include <carom/detail/store/outline.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> class OutlineLanes {
public:
    /// A filled chain as it stands at the start of the slice.
    OutlineLanes(const State<T>& state, u32 body)
        : geometry_(state.geometry), outline_(state, body), root_(state.line_of(body).outline) {
        for (u32 index = state.line_of(body).first_collider; index != none && edges_ <= most_sides; ++edges_) {
            const Collider<T>& edge = geometry_.colliders[index];
            const Vec2<T> normal = edge.a == edge.b ? Vec2<T>{} : perp(normalized(edge.b - edge.a));
            for (u32 side = edges_; side < most_sides; ++side) sides_[side] = {normal, dot(normal, edge.a)};
            index = edge.next;
        }
    }

    /// Of some lanes, those in which `Outline::place_of` is sure to find every point within `radius` of the centre
    /// inside.
    [[nodiscard]] CAROM_INLINE u32 lanes_inside(const WideVec<T>& center, const Wide<T>& radius, u32 lanes) const {
        const WideVec<T> offset = center - outline_.position();
        const WideVec<T> local{dot(offset, outline_.turn()), dot(offset, perp(outline_.turn()))};
        const Wide<T> margin =
            radius + (radius + taxicab(local)) * tuning::screen_rounding<T> + mul(T(4), outline_.rounding());
        if (edges_ <= most_sides && (lanes & ~lanes_within_sides(local, margin)) == 0) return lanes;
        Rays rays{local, margin, 0, lanes};
        cross_run(root_, rays);
        return rays.odd & rays.clear;
    }

private:
    // Four edges cannot wind twice round a point. So one that is on the same side of them all is inside, and a box
    // needs no ray.
    static constexpr u32 most_sides = 4;

    struct Side {
        Vec2<T> normal;
        T offset;
    };

    [[nodiscard]] CAROM_INLINE u32 lanes_within_sides(const WideVec<T>& local, const Wide<T>& margin) const {
        Wide<T> least = Limits<T>::huge;
        Wide<T> most = -Limits<T>::huge;
        CAROM_UNROLL
        for (const Side& side : sides_) {
            const Wide<T> height = dot(local, side.normal) - side.offset;
            least = lesser(least, height);
            most = greater(most, height);
        }
        return ((least > margin) | (-most > margin)).bits();
    }

    struct Rays {
        WideVec<T> start; // in the chain's frame
        Wide<T> margin;
        u32 odd;
        u32 clear; // no edge is within the margin

        [[nodiscard]] CAROM_INLINE u32 lie_between(Vec2<T> a, Vec2<T> b) const {
            return (start.y < a.y).bits() ^ (start.y < b.y).bits();
        }
    };

    CAROM_NOINLINE void cross_run(u32 index, Rays& rays) const {
        const OutlineNode<T>& node = geometry_.outlines[index];
        const WideVec<T> below = WideVec<T>(node.box.low) - rays.start;
        const WideVec<T> above = rays.start - node.box.high;
        const Wide<T> outside = greater(greater(below.x, below.y), greater(above.x, above.y));
        if ((rays.clear & ~(outside > rays.margin).bits()) == 0) {
            rays.odd ^= (below.x > T(0)).bits() &
                        rays.lie_between(geometry_.colliders[node.first].a, geometry_.colliders[node.last].b);
            return;
        }
        if (!node.is_leaf()) {
            for (const u32 child : node.children) cross_run(child, rays);
            return;
        }
        geometry_.each_edge(node, [&](u32, const Collider<T>& edge) {
            const Vec2<T> along = edge.b - edge.a;
            const WideVec<T> offset = rays.start - edge.a;
            const Wide<T> share = dot(offset, along * (1 / greater(length_squared(along), Limits<T>::tiny)));
            const WideVec<T> away = offset - WideVec<T>(along) * clamp(share, T(0), T(1));
            rays.clear &= (length_squared(away) > square(rays.margin)).bits();
            const u32 on_right = (cross(offset, along) > T(0)).bits();
            rays.odd ^= rays.lie_between(edge.a, edge.b) & (along.y > 0 ? ~on_right : on_right);
        });
    }

    const Geometry<T>& geometry_;
    Outline<T> outline_;
    u32 root_;
    u32 edges_ = 0;            // counted up to one more than `most_sides`
    Side sides_[most_sides]{}; // a triangle repeats its last
};

} // namespace carom::detail::inline CAROM_ABI
