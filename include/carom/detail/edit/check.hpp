// Checks the arguments of a call before it changes anything, and reports the first that is wrong.
#pragma once

#include <carom/detail/store/state.hpp>

#include <cstdio>
#include <span>

namespace carom::detail::inline CAROM_ABI {

/// Each test returns true if the value is good.
template <Scalar T> class Check {
public:
    CAROM_INLINE Check(const State<T>& state, const char* function) : state_(state), function_(function) {}

    /// Reports "function: problem", and returns false.
    CAROM_NOINLINE bool fail(ErrorCode code, const char* problem) const {
        char message[320];
        static_cast<void>(std::snprintf(message, sizeof message, "%s: %s", function_, problem));
        if (state_.settings.on_error != nullptr)
            state_.settings.on_error({code, message, state_.settings.error_context});
        return false;
    }

    CAROM_NOINLINE bool fail(ErrorCode code, BodyId id, const char* problem) const {
        char text[240];
        static_cast<void>(std::snprintf(text, sizeof text, "id %u (generation %u) %s",
                                        static_cast<unsigned>(id.index()), static_cast<unsigned>(id.to_bits() >> 32U),
                                        problem));
        return fail(code, text);
    }

    /// Null, with an error, for a null or stale id.
    [[nodiscard]] CAROM_INLINE const Entry<T>* body(BodyId id) const {
        const Entry<T>* entry = state_.registry.find(id);
        if (entry == nullptr) [[unlikely]]
            Check(*this).fail(ErrorCode::stale_id, id,
                              id ? "is stale: its body was removed, or belongs to another world" : "is null");
        return entry;
    }

    [[nodiscard]] const Entry<T>* circle_body(BodyId id) const {
        const Entry<T>* const entry = body(id);
        if (entry == nullptr || entry->storage != StorageKind::line) return entry;
        fail(ErrorCode::wrong_body, id, "is a line, not a circle");
        return nullptr;
    }

    [[nodiscard]] bool massless_body(BodyId id) const {
        const Entry<T>* const entry = body(id);
        return entry != nullptr &&
               (entry->mass == 0 ||
                fail(ErrorCode::wrong_body, id, "has mass, but only a line or a circle of mass 0 can be driven"));
    }

    [[nodiscard]] CAROM_INLINE bool between(const char* field, T value, T low, T high) const {
        return (is_finite(value) && low <= value && value <= high) || Check(*this).refuse(field, "", value, low, high);
    }
    [[nodiscard]] bool finite(const char* field, T value) const {
        return is_finite(value) || refuse(field, "", value, -range, range);
    }
    [[nodiscard]] CAROM_INLINE bool number(const char* field, T value) const {
        return between(field, value, -range, range);
    }
    [[nodiscard]] bool amount(const char* field, T value) const { return between(field, value, 0, range); }
    [[nodiscard]] bool share(const char* field, T value) const { return between(field, value, 0, 1); }
    [[nodiscard]] bool circle_radius(T value) const { return between("radius", value, Limits<T>::least_radius, range); }

    [[nodiscard]] CAROM_INLINE bool vector(const char* field, Vec2<T> value, T limit = range) const {
        if (is_within(value.x, limit) && is_within(value.y, limit)) [[likely]]
            return true;
        const bool x_is_good = is_within(value.x, limit);
        return Check(*this).refuse(field, x_is_good ? ".y" : ".x", x_is_good ? value.y : value.x, -limit, limit);
    }

    [[nodiscard]] bool circle(const CircleBody<T>& body) const {
        return pose(body) && circle_radius(body.radius) &&
               (magnitude_bits(body.mass) == 0 ||
                between("mass", body.mass, Limits<T>::least_mass, Limits<T>::most_mass)) &&
               between("inertia_factor", body.inertia_factor, T(1e-6), T(1e6)) &&
               amount("rolling_resistance", body.rolling_resistance) && number("gravity_scale", body.gravity_scale) &&
               amount("linear_damping", body.linear_damping) && amount("angular_damping", body.angular_damping) &&
               amount("deceleration", body.deceleration);
    }

    [[nodiscard]] bool line(const LineBody<T>& body) const {
        return vector("a", body.a) && vector("b", body.b) && chain(body, false) &&
               (!body.infinite || body.a != body.b ||
                fail(ErrorCode::out_of_range,
                     "infinite is true, but a and b are the same point, so the line has no direction"));
    }

    /// The fields that the segments of a chain share.
    [[nodiscard]] bool chain(const LineBody<T>& body, bool must_be_finite = true) const {
        return pose(body) && amount("radius", body.radius) && number("surface_speed", body.surface_speed) &&
               (!must_be_finite || !body.infinite ||
                fail(ErrorCode::out_of_range, "infinite is true, but a chain has ends"));
    }

    [[nodiscard]] bool points(std::span<const Vec2<T>> of_chain, bool closed) const {
        if (!between("the number of points", static_cast<T>(of_chain.size()), closed ? 3 : 2, T(1e8))) return false;
        for (std::size_t index = 0; index < of_chain.size(); ++index) {
            if (is_within(of_chain[index].x, range) && is_within(of_chain[index].y, range)) continue;
            char field[32];
            static_cast<void>(std::snprintf(field, sizeof field, "points[%u]", static_cast<unsigned>(index)));
            return vector(field, of_chain[index]);
        }
        return true;
    }

    [[nodiscard]] CAROM_INLINE bool cast(const Capsule<T>& path) const {
        return vector("from", path.a) && vector("to", path.b) && amount("radius", path.radius);
    }

    [[nodiscard]] bool settings(const Settings<T>& given) const {
        const auto rule = [&](const char* field, Mix value) {
            return between(field, static_cast<T>(static_cast<int>(value)), 0, static_cast<int>(Mix::multiply));
        };
        return vector("gravity", given.gravity) && rule("restitution_mix", given.restitution_mix) &&
               rule("friction_mix", given.friction_mix) &&
               (given.impact_budget > 0 ||
                fail(ErrorCode::out_of_range, "impact_budget is 0, but must be at least 1")) &&
               (given.max_pairs > 0 || fail(ErrorCode::out_of_range, "max_pairs is 0, but must be at least 1"));
    }

private:
    static constexpr T range = Limits<T>::range;

    template <class Body> [[nodiscard]] bool pose(const Body& body) const {
        return vector("position", body.position) && finite("angle", body.angle) && vector("velocity", body.velocity) &&
               number("angular_velocity", body.angular_velocity) && share("restitution", body.restitution) &&
               amount("friction", body.friction);
    }

    CAROM_NOINLINE bool refuse(const char* field, const char* member, T value, T low, T high) const {
        char text[240];
        if (!is_finite(value)) {
            static_cast<void>(std::snprintf(text, sizeof text, "%s%s is %g, but must be finite", field, member,
                                            static_cast<double>(value)));
            return fail(ErrorCode::not_finite, text);
        }
        // Six digits would print a near miss as the bound itself.
        const T bound = value < low ? low : high;
        const int digits = magnitude(value - bound) > mul(T(1e-4), magnitude(bound)) ? 6 : Limits<T>::single ? 9 : 17;
        static_cast<void>(std::snprintf(text, sizeof text, "%s%s is %.*g, but must be from %g to %g", field, member,
                                        digits, static_cast<double>(value), static_cast<double>(low),
                                        static_cast<double>(high)));
        return fail(ErrorCode::out_of_range, text);
    }

    const State<T>& state_;
    const char* function_;
};

} // namespace carom::detail::inline CAROM_ABI
