// How the eight pairs of a batch stand to each other at the start of the slice.
#pragma once

#include <carom/detail/shapes/response.hpp>
#include <carom/detail/step/context.hpp>
#include <carom/detail/store/wall_lanes.hpp>

namespace carom::detail::inline CAROM_ABI {

/// What the narrow phase needs to know of eight pairs of either kind.
template <Scalar T> struct ContactGeometry {
    WideVec<T> normal;               // from a to b
    WideVec<T> velocity;             // of a, seen from b
    Wide<T> closing_if_stopped;      // the faster that either sim would close if the other stood still; 0 for a wall
    Wide<T> distance;                // from a's centre to b's centre or axis
    Wide<T> gap;                     // between the surfaces; negative in overlap
    Wide<T> radius;                  // the smaller circle's
    Wide<T> restitution, friction;   // mixed
    Wide<T> contact_dv, external_dv; // the larger of each
    Wide<T> common_contact_dv;       // the smaller; 0 for a wall
    LaneMask<T> solid;               // the pairs that can push each other
    LaneMask<T> curved;              // b is round where it is closest to a
};

/// The parts of the settings that make a ContactGeometry.
struct MixRules {
    Mix restitution, friction;

    template <Scalar T>
    explicit MixRules(const Settings<T>& settings)
        : restitution(settings.restitution_mix), friction(settings.friction_mix) {}
};

/// Two centres on one point have no normal, so each pair is given a direction of its own. 710 radians are 113 turns, so
/// the whole numbers below it are spread evenly round the circle. The factors only scramble the slots.
template <Scalar T> CAROM_NOINLINE WideVec<T> arbitrary_directions(const Batch<T>& batch) {
    T x[width];
    T y[width];
    for (u32 lane = 0; lane < width; ++lane) {
        const Vec2<T> direction = rotation(static_cast<T>((batch.a[lane] * 73U + batch.b[lane] * 151U) % 710U));
        x[lane] = direction.x;
        y[lane] = direction.y;
    }
    return {Wide<T>::load(x), Wide<T>::load(y)};
}

/// Of a batch of ball pairs. Only the `candidates` can be solid, and of those only the ones with a dynamic sim.
template <Scalar T>
CAROM_INLINE ContactGeometry<T> ball_geometry(const BodySims<T>& sims, const Batch<T>& batch, u32 candidates,
                                              MixRules rules) {
    const SimLanes<T> a(sims, batch.a);
    const SimLanes<T> b(sims, batch.b);
    ContactGeometry<T> pair;
    const ShapeLanes<T> a_shape = a.shape();
    const ShapeLanes<T> b_shape = b.shape();
    const WideVec<T> offset = b_shape.position - a_shape.position;
    pair.distance = length(offset);
    const LaneMask<T> distinct = pair.distance > T(0);
    pair.normal = keep(distinct, offset * (Wide<T>(1) / pair.distance));
    if ((candidates & ~distinct.bits()) != 0) [[unlikely]]
        pair.normal = select(distinct, pair.normal, arbitrary_directions(batch));
    pair.gap = pair.distance - (a_shape.radius + b_shape.radius);
    pair.radius = lesser(a_shape.radius, b_shape.radius);
    pair.friction = mix(rules.friction, a_shape.friction, b_shape.friction);

    const MotionLanes<T> a_motion = a.motion();
    const MotionLanes<T> b_motion = b.motion();
    pair.velocity = a_motion.velocity - b_motion.velocity;
    pair.closing_if_stopped = greater(dot(a_motion.velocity, pair.normal), -dot(b_motion.velocity, pair.normal));
    pair.solid = LaneMask<T>::from_bits(candidates) & (a_motion.inverse_mass + b_motion.inverse_mass > T(0));
    pair.curved = pair.solid;

    const ContactLanes<T> a_contact = a.contact();
    const ContactLanes<T> b_contact = b.contact();
    pair.restitution = mix(rules.restitution, a_contact.restitution, b_contact.restitution);
    pair.contact_dv = greater(a_contact.contact_dv, b_contact.contact_dv);
    pair.common_contact_dv = lesser(a_contact.contact_dv, b_contact.contact_dv);
    pair.external_dv = greater(a_contact.external_dv, b_contact.external_dv);
    return pair;
}

/// The lane-wise twin of SweptCapsule::separation, with the velocity of the capsule where it is closest.
template <Scalar T> struct WallSeparation {
    WideVec<T> normal; // from the circle to the capsule
    WideVec<T> velocity;
    Wide<T> distance; // from the centre to the capsule's axis
    Wide<T> gap;
    Wide<T> beyond;

    CAROM_INLINE WallSeparation(const CapsuleLanes<T>& wall, const ShapeLanes<T>& circle) {
        const WideVec<T> offset = circle.position - wall.origin;
        const Wide<T> along = dot(wall.direction, offset);
        const Wide<T> side = cross(wall.direction, offset);
        beyond = along - clamp(along, wall.low, wall.high);
        distance = root(square(beyond) + square(side));
        const LaneMask<T> off_axis = distance > T(0);
        normal = wall.direction * keep(off_axis, -beyond / distance) -
                 perp(wall.direction) * select(off_axis, side / distance, T(1));
        gap = distance - (circle.radius + wall.radius);
        velocity = wall.velocity + perp(circle.position + normal * (circle.radius + gap) - wall.pivot) * wall.spin;
    }
};

/// The velocity of the surfaces of eight walls, in the frame of each contact.
template <Scalar T> struct WallSpeeds { Wide<T> normal, tangent; };

/// A batch of wall pairs. Every live lane with a dynamic sim starts out solid.
template <Scalar T> struct WallGeometry {
    ContactGeometry<T> pair;
    WallSpeeds<T> speeds;
    Wide<T> beyond;
    u32 has_length; // the lanes whose wall is neither a circle nor a point, unless that is the end of an arc
    u32 is_short;   // the lanes with a segment that is shorter than the sim's radius
    u32 off_faces;  // the lanes whose sim is past the span of an arc's face
    bool turns;     // some wall does

    CAROM_INLINE WallGeometry(const State<T>& state, const Batch<T>& batch, MixRules rules) {
        const SimLanes<T> sims(state.sims, batch.a);
        const WallLanes<T> colliders(state, batch);
        const ShapeLanes<T> shape = sims.shape();
        const MotionLanes<T> motion = sims.motion();
        const ContactLanes<T> contact = sims.contact();
        const CapsuleLanes<T> capsule = colliders.capsule();
        const MaterialLanes<T> material = colliders.material();
        const WallSeparation<T> apart(capsule, shape);
        pair = {.normal = apart.normal,
                .velocity = motion.velocity - apart.velocity,
                .closing_if_stopped = T(0),
                .distance = apart.distance,
                .gap = apart.gap,
                .radius = shape.radius,
                .restitution = mix(rules.restitution, contact.restitution, material.restitution),
                .friction = mix(rules.friction, shape.friction, material.friction),
                .contact_dv = contact.contact_dv,
                .external_dv = contact.external_dv,
                .common_contact_dv = T(0),
                .solid = LaneMask<T>::from_bits(batch.template live_lanes<PairKind::wall>()) & motion.dynamic(),
                .curved = magnitude(apart.beyond) > T(0)};
        speeds = {dot(apart.velocity, apart.normal),
                  cross(apart.normal, apart.velocity + capsule.direction * material.surface_speed)};
        beyond = apart.beyond;
        has_length = (capsule.high > T(0)).bits();
        is_short = has_length & (capsule.high - capsule.low < shape.radius).bits();
        if (state.features.arcs > 0) has_length |= collider_lanes_with(state, batch, collider_arc_end);
        off_faces = colliders.off_faces;
        turns = any(magnitude(capsule.spin) > T(0));
    }

    /// The lanes whose surface does not move where it is closest.
    [[nodiscard]] CAROM_INLINE u32 is_still() const {
        return (magnitude(speeds.normal) + magnitude(speeds.tangent) <= T(0)).bits();
    }

    /// Moves the normal and the speeds of each turning face on to the middle of the slice. The solver keeps them for
    /// the whole slice, so those of its start would tilt every tray half a slice late.
    CAROM_NOINLINE void lead_turning_walls(const State<T>& state, const Batch<T>& batch, T dt) {
        const CapsuleLanes<T> capsule = WallLanes<T>(state, batch).capsule();
        const Wide<T> spin = keep(magnitude(beyond) <= T(0), capsule.spin);
        const Wide<T> lead = lesser(Wide<T>(tuning::most_wall_lead<T>) / (magnitude(spin) + Limits<T>::tiny), half(dt));
        const WideVec<T> turned = pair.normal + perp(pair.normal) * (spin * lead);
        pair.normal = turned * (Wide<T>(1) / length(turned));
        // In the wall's turning frame, only the sim's own travel along the face changes the speed of what is under it.
        speeds.normal = speeds.normal - cross(pair.normal, pair.velocity) * (spin * lead);
    }
};

} // namespace carom::detail::inline CAROM_ABI
