// Checks the arguments of a call before it changes anything, and reports the first that is wrong.
#pragma once

#include <carom/detail/rules/joints.hpp>
#include <carom/detail/store/fields.hpp>
#include <carom/detail/store/read.hpp>

#include <cstdio>
#include <span>

namespace carom::detail::inline CAROM_ABI {

/// Each test returns true if the value is good. Otherwise it tells the world's error handler why, and returns false.
///
/// The inline tests report through a copy, `Check(*this)`, so that the Check itself can stay in registers.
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

    /// `field` is what the message calls the id.
    template <class Id>
    CAROM_NOINLINE bool fail(ErrorCode code, Id id, const char* problem, const char* field = "id") const {
        char text[240];
        static_cast<void>(std::snprintf(text, sizeof text, "%s %u (generation %u) %s", field,
                                        static_cast<unsigned>(id.index()), static_cast<unsigned>(id.to_bits() >> 32U),
                                        problem));
        return fail(code, text);
    }

    /// Returns the body's entry. For a null or stale id it reports an error and returns null.
    [[nodiscard]] CAROM_INLINE const Entry<T>* body(BodyId id, const char* field = "id") const {
        const Entry<T>* entry = state_.registry.find(id);
        if (entry == nullptr) [[unlikely]]
            Check(*this).fail(ErrorCode::stale_id, id,
                              id ? "is stale: its body was removed, or belongs to another world" : "is null", field);
        return entry;
    }

    /// Likewise for a joint.
    [[nodiscard]] const JointEntry<T>* joint(JointId id) const {
        const JointEntry<T>* const entry = state_.joints.find(id);
        if (entry == nullptr)
            fail(ErrorCode::stale_id, id,
                 id ? "is stale: its joint broke or was removed, or belongs to another world" : "is null");
        return entry;
    }

    [[nodiscard]] const Entry<T>* circle_body(BodyId id, const char* field = "id") const {
        const Entry<T>* const entry = body(id, field);
        if (entry == nullptr || entry->storage != StorageKind::line) return entry;
        fail(ErrorCode::wrong_body, id, "is a line, not a circle", field);
        return nullptr;
    }

    [[nodiscard]] bool massless_body(BodyId id) const {
        const Entry<T>* const entry = body(id);
        if (entry == nullptr) return false;
        if (entry->mass == 0) return true;
        return fail(ErrorCode::wrong_body, id, "has mass, but only a line or a circle of mass 0 can be driven");
    }

    [[nodiscard]] CAROM_INLINE bool between(const char* field, T value, T low, T high) const {
        if (is_finite(value) && low <= value && value <= high) [[likely]]
            return true;
        return Check(*this).refuse(field, "", value, low, high);
    }
    [[nodiscard]] bool finite(const char* field, T value) const { return valid(field, value, Valid::finite); }
    [[nodiscard]] CAROM_INLINE bool number(const char* field, T value) const {
        return valid(field, value, Valid::number);
    }
    [[nodiscard]] bool amount(const char* field, T value) const { return valid(field, value, Valid::amount); }
    [[nodiscard]] bool share(const char* field, T value) const { return valid(field, value, Valid::share); }
    [[nodiscard]] bool circle_radius(T value) const { return valid("radius", value, Valid::circle_radius); }

    [[nodiscard]] CAROM_INLINE bool vector(const char* field, Vec2<T> value, T limit = range) const {
        if (is_within(value.x, limit) && is_within(value.y, limit)) [[likely]]
            return true;
        const bool x_is_good = is_within(value.x, limit);
        return Check(*this).refuse(field, x_is_good ? ".y" : ".x", x_is_good ? value.y : value.x, -limit, limit);
    }

    /// Tests each field of a struct against its row in store/fields.hpp, except the ends of a line.
    template <HasFieldTable Struct> [[nodiscard]] bool fields(const Struct& given) const {
        return run_pass(CheckPass::early, given) && run_pass(CheckPass::late, given);
    }

    // A rule that ties one field to another belongs in these functions.

    [[nodiscard]] bool settings(const Settings<T>& given) const { return fields(given); }
    [[nodiscard]] bool circle(const CircleBody<T>& given) const { return fields(given); }

    [[nodiscard]] bool line(const LineBody<T>& given) const {
        if (!run_pass(CheckPass::ends, given) || !fields(given) || !hinge(given.hinge)) return false;
        if (given.infinite && given.a == given.b)
            return fail(ErrorCode::out_of_range,
                        "infinite is true, but a and b are the same point, so the line has no direction");
        if (given.infinite && is_hinged(given))
            return fail(ErrorCode::out_of_range, "infinite is true, but a line with a hinge must have ends");
        return unfilled(given);
    }

    /// Tests the fields that the segments of a chain share.
    [[nodiscard]] bool chain(const LineBody<T>& given, bool closed) const {
        if (!fields(given) || !hinge(given.hinge)) return false;
        if (given.infinite) return fail(ErrorCode::out_of_range, "infinite is true, but a chain has ends");
        if (given.filled && given.one_way)
            return fail(ErrorCode::out_of_range,
                        "filled and one_way are both true, but a chain can be only one of them");
        return closed || unfilled(given);
    }

    [[nodiscard]] bool arc(const Arc<T>& curve, const LineBody<T>& given) const {
        if (!fields(curve) || !fields(given) || !unfilled(given)) return false;
        if (given.infinite) return fail(ErrorCode::out_of_range, "infinite is true, but an arc is not straight");
        if (is_hinged(given))
            return refuse_both("hinge.inertia is %g, but must be %g, since an arc cannot have a hinge",
                               given.hinge.inertia, 0);
        return given.radius < curve.radius ||
               refuse_both("radius is %g, but half the thickness must be under arc.radius, which is %g", given.radius,
                           curve.radius);
    }

    [[nodiscard]] bool joint(const Joint<T>& given) const {
        if (circle_body(given.a, "a: id") == nullptr || (given.b && body(given.b, "b: id") == nullptr) ||
            !fields(given))
            return false;
        if (given.a == given.b)
            return fail(ErrorCode::wrong_body, given.b, "is also a, but a joint needs two ends", "b: id");
        return given.length > 0 ||
               amount("length is 0, and the distance between the ends", distance_between_ends(state_, given));
    }

    /// The fields that a line of any shape is to be given.
    [[nodiscard]] bool new_fields(const Line<T>& present, const LineBody<T>& given) const {
        if (present.is_arc) return arc(present.arc, given);
        if (!present.chain) return line(given);
        return chain(given, present.body.filled || (given.filled && is_closed_chain(state_, present)));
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

private:
    using Valid = ValidValues<T>;
    static constexpr T range = Limits<T>::range;

    [[nodiscard]] bool hinge(const Hinge<T>& given) const {
        return given.min_angle <= given.max_angle ||
               refuse_both("hinge.min_angle is %g, but must not be above hinge.max_angle, which is %g", given.min_angle,
                           given.max_angle);
    }

    [[nodiscard]] bool unfilled(const LineBody<T>& given) const {
        return !given.filled || fail(ErrorCode::out_of_range, "filled is true, but only a closed chain has an inside");
    }

    // `pattern` has a %g for each of two numbers that do not fit each other.
    CAROM_NOINLINE bool refuse_both(const char* pattern, T first, T second) const {
        char text[240];
        static_cast<void>(
            std::snprintf(text, sizeof text, pattern, static_cast<double>(first), static_cast<double>(second)));
        return fail(ErrorCode::out_of_range, text);
    }

    template <class Struct> [[nodiscard]] CAROM_INLINE bool run_pass(CheckPass pass, const Struct& given) const {
        bool good = true;
        each_field<Struct>([&](const auto& field) CAROM_INLINE_LAMBDA {
            if (good && field.pass == pass) good = valid(field.name, given.*field.member, field.range);
        });
        return good;
    }

    // There is one overload of `valid` for each kind of range in store/field_table.hpp.

    template <class Value> CAROM_INLINE bool valid(const char*, const Value&, AnyValue) const {
        static_assert(std::is_integral_v<Value> || std::is_pointer_v<Value> || std::is_same_v<Value, Tag> ||
                          std::is_same_v<Value, BodyId>,
                      "a field of this type has values that are not valid, so it needs a range");
        return true;
    }
    CAROM_INLINE bool valid(const char* field, T value, AnyFinite) const {
        if (is_finite(value)) [[likely]]
            return true;
        return Check(*this).refuse(field, "", value, -range, range);
    }
    CAROM_INLINE bool valid(const char* field, T value, Between<T> allowed) const {
        return between(field, value, allowed.low, allowed.high);
    }
    CAROM_INLINE bool valid(const char* field, T value, ZeroOrBetween<T> allowed) const {
        return magnitude_bits(value) == 0 || between(field, value, allowed.low, allowed.high);
    }
    CAROM_INLINE bool valid(const char* field, Vec2<T> value, EachAxisWithin<T> allowed) const {
        return vector(field, value, allowed.limit);
    }
    template <class Enum> bool valid(const char* field, Enum value, UpTo<Enum> allowed) const {
        const auto number_of = [](Enum of) { return static_cast<T>(static_cast<int>(of)); };
        return between(field, number_of(value), 0, number_of(allowed.last));
    }
    bool valid(const char* field, u32 value, AtLeast allowed) const {
        if (value >= allowed.low) return true;
        char text[240];
        static_cast<void>(std::snprintf(text, sizeof text, "%s is %u, but must be at least %u", field,
                                        static_cast<unsigned>(value), static_cast<unsigned>(allowed.low)));
        return fail(ErrorCode::out_of_range, text);
    }
    template <HasFieldTable Struct> bool valid(const char*, const Struct& value, NestedTable) const {
        return fields(value);
    }

    // Reports a number that is not finite, or not from `low` to `high`. `member` is ".x", ".y" or empty.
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
