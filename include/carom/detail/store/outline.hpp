// The inside of a filled chain. A point is inside if a ray from it crosses the chain an odd number of times, so the
// chain may be concave and may wind either way.
//
// Each filled chain has a tree of boxes over runs of its edges, in its own frame. So a question costs about the
// logarithm of the number of edges, and moving the chain leaves the tree as it is.
#pragma once

#include <carom/detail/store/state.hpp>

namespace carom::detail::inline CAROM_ABI {

enum class Place : u8 {
    outside,
    on_edge, // so near the axis of an edge that rounding could put it on either side
    inside,
};

/// The way from a point within a filled chain to one of its edges.
template <Scalar T> struct Exit {
    Vec2<T> normal{}; // out of the chain
    T depth = 0;      // from the point to the surface
    T distance2 = -1; // from the point to the axis; exits are in the order of this, and then of their colliders
    u32 collider = none;
};

template <Scalar T> class Outline {
public:
    /// A filled chain as it stands `time` seconds into the slice.
    CAROM_NOINLINE Outline(const State<T>& state, u32 body, T time = 0)
        : geometry_(state.geometry), root_(state.line_of(body).outline) {
        CAROM_ASSERT(root_ != none, "only a filled chain has an outline");
        // Within a slice it is the colliders that hold the motion.
        const Collider<T>& first = geometry_.colliders[state.line_of(body).first_collider];
        const SweptCapsule<T> edge = first.wall.capsule.after(time);
        const Vec2<T> along = first.a == first.b ? Vec2<T>{1, 0} : normalized(first.b - first.a);
        position_ = edge.pivot;
        turn_ = {dot(along, edge.direction), cross(along, edge.direction)};
        thickness_ = edge.radius;
        const Box<T>& box = geometry_.outlines[root_].box;
        rounding_ = mul(twice(tuning::rounding_error<T>), taxicab(position_) + taxicab(box.low) + taxicab(box.high));
    }

    /// A length: how far rounding may have moved a point that is near the chain.
    [[nodiscard]] T rounding() const { return rounding_; }

    [[nodiscard]] Vec2<T> position() const { return position_; }
    [[nodiscard]] Vec2<T> turn() const { return turn_; }

    /// A box round all that is not outside.
    [[nodiscard]] Box<T> bounds() const {
        const Box<T>& box = geometry_.outlines[root_].box;
        const Vec2<T> center = position_ + rotate(box.center(), turn_);
        const Vec2<T> shares{magnitude(turn_.x), magnitude(turn_.y)};
        const Vec2<T> reach = Vec2<T>{dot(shares, box.size()), dot(box.size(), {shares.y, shares.x})} * T(0.5);
        return Box<T>{center - reach, center + reach}.widened(mul(T(4), rounding_));
    }

    [[nodiscard]] CAROM_NOINLINE Place place_of(Vec2<T> point) const {
        const Ray ray = cast_ray(in_frame(point));
        return ray.touches ? Place::on_edge : ray.odd ? Place::inside : Place::outside;
    }

    /// The nearest edge whose surface is within `distance` of a point, or `none`.
    [[nodiscard]] u32 edge_within(Vec2<T> point, T distance) const {
        Exit<T> best{.distance2 = square(distance + thickness_)};
        search(root_, in_frame(point), {}, best);
        return best.collider;
    }

    /// For a point that is not outside: its nearest exit, or the next after `last`. Its collider is `none` if no exit
    /// is left.
    [[nodiscard]] CAROM_NOINLINE Exit<T> nearest_exit(Vec2<T> point, const Exit<T>& last = {}) const {
        const Vec2<T> local = in_frame(point);
        Exit<T> best{.distance2 = square(Limits<T>::huge)};
        search(root_, local, last, best);
        if (best.collider == none) return best;
        const Collider<T>& edge = geometry_.colliders[best.collider];
        const Vec2<T> way = to_edge(edge, local);
        best.normal = rotate(best.distance2 > square(rounding_) ? normalized(way) : outward(edge), turn_);
        best.depth = length(way) + thickness_;
        return best;
    }

private:
    // It runs along +x.
    struct Ray {
        Vec2<T> start;
        bool odd = false;
        bool touches = false;

        // An end at the ray's own height counts as below it, so two edges that share that end agree.
        [[nodiscard]] bool lies_between(Vec2<T> a, Vec2<T> b) const { return (a.y > start.y) != (b.y > start.y); }
    };

    [[nodiscard]] Vec2<T> in_frame(Vec2<T> point) const { return rotate(point - position_, {turn_.x, -turn_.y}); }

    static Vec2<T> to_edge(const Collider<T>& edge, Vec2<T> local) {
        const Vec2<T> along = edge.b - edge.a;
        const T share = dot(local - edge.a, along) / greater(length_squared(along), Limits<T>::tiny);
        return edge.a - local + along * clamp(share, 0, 1);
    }

    [[nodiscard]] T distance2_to(u32 node, Vec2<T> local) const {
        const Box<T>& box = geometry_.outlines[node].box;
        return length_squared(local -
                              Vec2<T>{clamp(local.x, box.low.x, box.high.x), clamp(local.y, box.low.y, box.high.y)});
    }

    [[nodiscard]] Ray cast_ray(Vec2<T> local) const {
        Ray ray{local};
        cross_run(root_, ray);
        return ray;
    }

    CAROM_NOINLINE void cross_run(u32 index, Ray& ray) const {
        const OutlineNode<T>& node = geometry_.outlines[index];
        if (!node.box.widened(rounding_).holds({ray.start, ray.start})) {
            // A run that lies wholly ahead is crossed an odd number of times if its ends are on opposite sides.
            if (node.box.low.x > ray.start.x)
                ray.odd ^= ray.lies_between(geometry_.colliders[node.first].a, geometry_.colliders[node.last].b);
            return;
        }
        if (!node.is_leaf()) {
            for (const u32 child : node.children) cross_run(child, ray);
            return;
        }
        geometry_.each_edge(node, [&](u32, const Collider<T>& edge) {
            ray.touches |= length_squared(to_edge(edge, ray.start)) <= square(rounding_);
            if (ray.lies_between(edge.a, edge.b))
                ray.odd ^= (cross(edge.b - edge.a, ray.start - edge.a) > 0) == (edge.b.y > edge.a.y);
        });
    }

    // Branch and bound, with the nearer child first.
    CAROM_NOINLINE void search(u32 index, Vec2<T> local, const Exit<T>& last, Exit<T>& best) const {
        const OutlineNode<T>& node = geometry_.outlines[index];
        if (!node.is_leaf()) {
            const T distances2[] = {distance2_to(node.children[0], local), distance2_to(node.children[1], local)};
            const u32 nearer = distances2[1] < distances2[0] ? 1 : 0;
            for (const u32 nth : {nearer, 1 - nearer})
                if (distances2[nth] <= best.distance2) search(node.children[nth], local, last, best);
            return;
        }
        const auto precedes = [](const Exit<T>& a, const Exit<T>& b) {
            return a.distance2 != b.distance2 ? a.distance2 < b.distance2 : a.collider < b.collider;
        };
        geometry_.each_edge(node, [&](u32 collider, const Collider<T>& edge) {
            const Exit<T> exit{.distance2 = length_squared(to_edge(edge, local)), .collider = collider};
            if (edge.a != edge.b && precedes(last, exit) && precedes(exit, best)) best = exit;
        });
    }

    // A point on an edge does not show which side is out, so one beside the middle of the edge is tried.
    [[nodiscard]] Vec2<T> outward(const Collider<T>& edge) const {
        const Vec2<T> left = perp(normalized(edge.b - edge.a));
        return cast_ray((edge.a + edge.b) * T(0.5) + left * rounding_).odd ? -left : left;
    }

    const Geometry<T>& geometry_;
    u32 root_;
    Vec2<T> position_{}, turn_{};
    T thickness_ = 0; // the chain's radius
    T rounding_ = 0;
};

/// Calls `visit(body)` for each active filled chain in `wanted` whose bounds may meet a region. A save does not keep
/// the order of that index, so no result may depend on the order of the calls.
template <Scalar T>
CAROM_NOINLINE void each_filled_near(const State<T>& state, const Capsule<T>& region, FilterBits wanted,
                                     FunctionRef<void(u32)> visit) {
    const Geometry<T>& geometry = state.geometry;
    geometry.filled.each(region, wanted,
                         [&](u32 line) { visit(geometry.colliders[geometry.lines[line].first_collider].body); });
}

} // namespace carom::detail::inline CAROM_ABI
