// A rod, a rope or a spring. Time is in seconds, and lengths and masses in any unit.
#pragma once

#include <carom/fwd.hpp>
#include <carom/id.hpp>
#include <carom/tag.hpp>
#include <carom/vec2.hpp>

namespace carom {

/// Ties the centre of a circle to another circle, to a point of a line or to a point of the world. It has no shape and
/// no mass, and never turns a circle. A line or a circle of mass 0 pulls, and is never pulled.
template <class T> struct Joint {
    static_assert(detail::Scalar<T>, "carom works in float or double");

    BodyId a{};          ///< A circle.
    BodyId b{};          ///< Another circle, a line, or null for the world.
    Vec2<T> anchor{};    ///< The far end: in the world if b is null, and in b's frame if b is a line.
    T length = 0;        ///< 0: the distance between the ends now, which `World::joint` then returns.
    bool rope = false;   ///< It only pulls. With a stiffness it is a bungee.
    T stiffness = 0;     ///< Force per length of stretch. 0: rigid.
    T damping = 0;       ///< Force per speed of stretch. It acts only with a stiffness.
    T break_force = 0;   ///< It breaks if its mean force over 1/60 s would pass this. 0: it never breaks.
    bool collide = true; ///< Whether a and b collide. The two ends of a rigid rod never do.
    Tag tag{};           ///< The game's own.

    CAROM_ALWAYS_INLINE friend constexpr bool operator==(const Joint&, const Joint&) = default;
};

} // namespace carom
