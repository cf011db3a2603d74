// The ray of store/outline.hpp, cast from eight discs at once. It tells which of them lie wholly inside a filled chain.
#pragma once

#include <carom/detail/store/outline.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> class OutlineLanes {
public:
    /// A filled chain as it stands at the start of the slice.
    OutlineLanes(const State<T>& state, u32 body)
        : geometry_(state.geometry), outline_(state, body), root_(state.line_of(body).outline) {}

    /// The lanes in which `Outline::place_of` is sure to find every point within `radius` of the centre inside.
    [[nodiscard]] CAROM_INLINE u32 lanes_inside(const WideVec<T>& center, const Wide<T>& radius) const {
        const WideVec<T> offset = center - outline_.position();
        Rays rays{{dot(offset, outline_.turn()), dot(offset, perp(outline_.turn()))},
                  radius * (1 + tuning::screen_rounding<T>)+mul(T(4), outline_.rounding())};
        cross_run(root_, rays);
        return rays.odd & rays.clear;
    }

private:
    struct Rays {
        WideVec<T> start; // in the chain's frame
        Wide<T> margin;
        u32 odd = 0;
        u32 clear = all_lanes; // no edge is within the margin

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
};

} // namespace carom::detail::inline CAROM_ABI
