// What a world is told, and what a step tells back.
#pragma once

#include <carom/error.hpp>
#include <carom/fwd.hpp>
#include <carom/vec2.hpp>

#include <cstdint>

namespace carom {

/// How the values of two surfaces make the value of their contact.
enum class Mix { minimum, maximum, multiply };

/// The settings of a world. The defaults are lossless, and the lossier of two surfaces wins.
template <class T> struct Settings {
    static_assert(detail::Scalar<T>, "carom works in float or double");

    Vec2<T> gravity{};                  ///< Lengths/s^2.
    bool sleep = true;                  ///< Bodies that have settled cost nothing until something would move them.
    Mix restitution_mix = Mix::minimum; ///< Makes a contact's restitution.
    Mix friction_mix = Mix::maximum;    ///< Makes a contact's friction.

    /// The exact impacts that a body may have in a step, or in each slice of a long one; at least 1. Every bound on
    /// impacts scales with it.
    std::uint32_t impact_budget = 1024;

    /// The most pairs of neighbouring circles, and the most sensor overlaps, held at once. A pile needs three pairs a
    /// body. Pairs with a static solid or a line are never refused.
    std::uint32_t max_pairs = 1U << 22U;

    // Without the &, g++ 12 emits no print_error for a World that is made in a member's initialiser.
    void (*on_error)(const Error&) = &print_error; ///< Hears of each bad call. It may throw or abort, or be null.
    void* error_context = nullptr;                 ///< Comes back in `Error::context`.

    /// The most solver substeps that a body may take in 1/60 s; at least 5. Only bodies under strain take more than 5.
    std::uint32_t substep_budget = 1024;
};

/// What one step did. `impacts_over_budget`, `pairs_refused` and `bodies_out_of_range` count the limits that it ran
/// into, and are 0 in a healthy world.
struct StepStats {
    std::uint32_t awake = 0;               ///< Dynamic and kinematic bodies that were simulated.
    std::uint32_t contacts = 0;            ///< Lasting contacts of awake bodies.
    std::uint32_t impacts = 0;             ///< Impacts resolved at their true time.
    std::uint32_t impacts_over_budget = 0; ///< Impacts treated as lasting contact because of `impact_budget`.
    std::uint32_t pairs_refused = 0;       ///< Searches cut short by `max_pairs`, or by a clump of bodies on one spot.
    std::uint32_t bodies_out_of_range = 0; ///< Bodies deactivated for drifting past the range of coordinates or speeds.
    std::uint32_t substeps = 0;            ///< The most solver substeps that any body took.
    std::uint32_t joints = 0;              ///< Joints of awake circles.
    std::uint32_t joints_softened = 0; ///< Those of them that give like springs, since their net is too dense to solve.
};

} // namespace carom
