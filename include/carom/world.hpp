// The world: bodies, joints, the step, and queries. Time is in seconds, angles in radians, and lengths in any unit.
//
// This declares World, and carom.hpp adds the definitions of its members, unless carom::compiled holds them.
// A bad call changes nothing, returns null, false or zero, and tells `Settings::on_error` why.
#pragma once

#include <carom/fwd.hpp>

CAROM_BEGIN_INCLUDES
#include <carom/bodies.hpp>
#include <carom/detail/step/events/callbacks.hpp>
#include <carom/detail/store/state.hpp>
#include <carom/events.hpp>
#include <carom/executor.hpp>
#include <carom/joint.hpp>
#include <carom/query.hpp>
#include <carom/settings.hpp>
CAROM_END_INCLUDES

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>

namespace carom {
namespace detail::inline CAROM_ABI {
struct WorldAccess;
enum class Written : u8;
template <Scalar T> struct WorldWorkspace;
} // namespace detail::inline CAROM_ABI

#if defined(CAROM_COMPILED)
namespace detail::inline CAROM_WORLD_ABI {
extern char chosen_backend[]; // the library fills it in before `main` starts
} // namespace detail::inline CAROM_WORLD_ABI
#endif

inline namespace CAROM_WORLD_ABI {

/// The SIMD back end of this file's steps: "avx2", "sse2", "neon", "wasm" or "scalar". All give the same bits. With
/// carom::compiled it is the one that the library chose for this processor, so its letters are not constants.
#if defined(CAROM_COMPILED)
inline constexpr const char* simd_backend = detail::chosen_backend;
#else
inline constexpr const char* simd_backend = detail::backend_name;
#endif

/// A value: a copy is a snapshot that goes on bit for bit, and assignment is a rollback. Any number of threads may call
/// its const functions at once. The callbacks of those functions may change the world, if only one thread uses it.
template <class T> class World {
    static_assert(detail::Scalar<T>, "carom works in float or double");

public:
#if defined(CAROM_COMPILED)
    World() noexcept;
#else
    World() = default;
#endif
    /// Bad settings are reported to their own handler, and the defaults stand in for all else in them.
    explicit World(const Settings<T>& settings);
    World(const World& other);
    World(World&& other) noexcept;
    /// Reuses this world's memory. In a callback it ends the delivery of the step's events.
    World& operator=(const World& other);
    World& operator=(World&& other) noexcept;
    ~World();

    [[nodiscard]] const Settings<T>& settings() const;
    /// Takes effect at the next step.
    bool set_settings(const Settings<T>& settings);

    // Bodies

    /// Overlap with other solids is undone over the next steps, by mass ratio, and adds no velocity.
    BodyId add_circle(const CircleBody<T>& circle);
    /// Adds a segment, a capsule or an infinite line.
    BodyId add_line(const LineBody<T>& line);
    /// One body of segments through at least two points, or three if `closed`. The points are relative to the position
    /// and angle of `like`, which gives all else but a and b.
    BodyId add_chain(std::span<const Vec2<T>> points, bool closed, const LineBody<T>& like = {});
    BodyId add_chain(std::initializer_list<Vec2<T>> points, bool closed, const LineBody<T>& like = {});
    /// A filled chain round the rectangle that reaches `half_size` each way from the position of `like`.
    BodyId add_box(Vec2<T> half_size, const LineBody<T>& like = {});
    /// A curved wall round the position of `like`, which gives all else but a and b. Its radius is half the thickness.
    BodyId add_arc(const Arc<T>& arc, const LineBody<T>& like = {});
    /// Its joints go with it. False, and no error, if it is already gone.
    bool remove(BodyId id);
    /// True until the body is removed, whether or not it is active.
    [[nodiscard]] bool contains(BodyId id) const;
    /// Removes every body and joint. The settings stay, and no old id comes back.
    void clear();
    /// Makes room for this many circles, so that adding them does not copy the others.
    void reserve(std::size_t bodies);
    /// The number of bodies, active or not. A chain is one.
    [[nodiscard]] std::size_t size() const;

    /// A copy of the circle as it is now. Empty, and no error, for any other id.
    [[nodiscard]] const std::optional<CircleBody<T>> circle(BodyId id) const;
    /// Likewise for a line. Of a chain, a and b are those of its first segment, and of an arc they are its ends.
    [[nodiscard]] const std::optional<LineBody<T>> line(BodyId id) const;
    /// Likewise for the curve of an arc.
    [[nodiscard]] const std::optional<Arc<T>> arc(BodyId id) const;
    /// Any field may change. A new position is a teleport, and no change is a no-op.
    bool set_circle(BodyId id, const CircleBody<T>& circle);
    /// Likewise. A chain keeps its points and an arc its curve, so a and b are ignored for them.
    bool set_line(BodyId id, const LineBody<T>& line);
    /// Likewise for the curve of an arc.
    bool set_arc(BodyId id, const Arc<T>& arc);

    // Joints

    /// A rod of the wrong length is put right over the next steps, and gains no velocity.
    JointId add_joint(const Joint<T>& joint);
    /// False, and no error, if it is already gone.
    bool remove_joint(JointId id);
    /// A copy of the joint. Empty, and no error, for any other id.
    [[nodiscard]] const std::optional<Joint<T>> joint(JointId id) const;
    /// Any field may change. A new length winches it in or out, and no change is a no-op.
    bool set_joint(JointId id, const Joint<T>& joint);
    /// The number of joints, idle or not.
    [[nodiscard]] std::size_t joint_count() const;
    /// Its mean force in the last step, impacts included. It is negative if the joint pushed.
    [[nodiscard]] T tension(JointId id) const;

    // Single fields of any body, cheap enough for every body on every frame. They mean what they do in the body
    // structs.

    [[nodiscard]] Vec2<T> position(BodyId id) const;
    [[nodiscard]] Vec2<T> velocity(BodyId id) const;
    [[nodiscard]] T angle(BodyId id) const;
    [[nodiscard]] T angular_velocity(BodyId id) const;
    [[nodiscard]] T radius(BodyId id) const;
    [[nodiscard]] Tag tag(BodyId id) const;
    [[nodiscard]] bool active(BodyId id) const;
    /// A teleport: nothing on the way is hit or sensed.
    bool set_position(BodyId id, Vec2<T> position);
    bool set_velocity(BodyId id, Vec2<T> velocity);
    bool set_angle(BodyId id, T angle);
    bool set_angular_velocity(BodyId id, T angular_velocity);
    bool set_radius(BodyId id, T radius);
    bool set_tag(BodyId id, Tag tag);
    bool set_active(BodyId id, bool active);
    /// For drawing: on the straight line from where the last step began (`alpha` 0) to where the body is now (1).
    [[nodiscard]] Vec2<T> interpolated_position(BodyId id, T alpha) const;
    /// Likewise for its angle.
    [[nodiscard]] T interpolated_angle(BodyId id, T alpha) const;

    // Pushing and driving. A push on a body with no mass, or an inactive one, does nothing and is no error.

    /// velocity += impulse / mass.
    bool apply_impulse(BodyId id, Vec2<T> impulse);
    /// An impulse at a point of the world, which also spins a circle or a hinged line.
    bool apply_impulse_at(BodyId id, Vec2<T> impulse, Vec2<T> point);
    /// In mass * lengths/s^2. Forces add up, and last for the next step.
    bool apply_force(BodyId id, Vec2<T> force);
    /// In mass * lengths^2/s^2, on a circle or a hinged line. Torques add up, and last for the next step.
    bool apply_torque(BodyId id, T torque);
    /// Pushes each circle away from `center` by `impulse` there, fading linearly to 0 for a centre at `radius`. A
    /// negative impulse attracts.
    bool apply_radial_impulse(Vec2<T> center, T radius, T impulse, QueryFilter filter = {});
    /// Brings a circle with mass to `target` about as fast as `max_force` allows, with no overshoot. Walls, joints and
    /// a pinned ball stop it. It lasts for the next step, and a second call replaces the first.
    bool drag_to(BodyId id, Vec2<T> target, T max_force);
    /// A line or a circle of mass 0 sweeps to `target` in the next step, hitting what is on the way, and then stops.
    bool move_to(BodyId id, Vec2<T> target);
    /// Likewise to an angle, which is not wrapped, at `max_speed` radians a second and over as many steps as it takes.
    /// A turn that is given a new angle before every step is spread over each. On a hinged line it drives the
    /// motor, and holds the angle until the next order.
    bool rotate_to(BodyId id, T angle, T max_speed);

    // Stepping

    /// Advances by `dt` seconds, 0 to 60. Then it calls the callbacks in order of time. Each takes exactly one
    /// event of events.hpp, such as `const Hit<T>&`, and may do anything to the world but step or destroy it. If one
    /// throws, the next step delivers the remaining events.
    template <class... Callbacks>
    requires(!std::same_as<std::remove_cvref_t<Callbacks>, Executor> && ...) CAROM_ABI_TAG StepStats
        step(T dt, Callbacks&&... callbacks) {
        return step(dt, Executor(), callbacks...);
    }
    /// The same bits, with the work shared out through `executor`. The callbacks still run on the calling thread.
    template <class... Callbacks> CAROM_ABI_TAG StepStats step(T dt, Executor executor, Callbacks&&... callbacks) {
        static_assert(
            (detail::names_one_event<T, Callbacks> && ...),
            "each callback of step must take exactly one of: const carom::Hit<T>&, const carom::SensorEnter<T>&, "
            "const carom::SensorExit<T>&, const carom::ContactBegin<T>&, const carom::ContactEnd<T>&, "
            "const carom::JointBreak<T>&, where T is the world's (name the type: auto will not do)");
        if (!may_step(dt)) return {};
        const StepStats stats = advance(dt, executor, detail::listeners_of<T, Callbacks...>);
        if (!has_events()) return stats;
        const Delivery delivery(*this);
        const auto goes_on = [this, timeline = timeline_] { return timeline_ == timeline; };
        while (const detail::QueuedEvent<T>* const event = goes_on() ? next_event() : nullptr)
            detail::dispatch(*event, goes_on, callbacks...);
        return stats;
    }
    /// True while a dynamic circle or a hinged line is skipped because it has settled.
    [[nodiscard]] bool asleep(BodyId id) const;
    /// True if nothing will move unless the game acts. It also works with sleep off.
    [[nodiscard]] bool at_rest() const;

    // Visiting and querying. A body that an earlier callback removed is skipped, and one that it added is not visited.

    /// Every circle, active or not, in order of `BodyId::index`.
    template <std::invocable<BodyId, const CircleBody<T>&> Visit> CAROM_ABI_TAG void each_circle(Visit&& visit) const {
        visit_circles([&](BodyId id, const CircleBody<T>& body) { visit(id, body); });
    }
    /// Every line, and each segment of a chain under the chain's id. It skips arcs.
    template <std::invocable<BodyId, const LineBody<T>&> Visit> CAROM_ABI_TAG void each_line(Visit&& visit) const {
        visit_lines([&](BodyId id, const LineBody<T>& body) { visit(id, body); });
    }
    /// Every arc.
    template <std::invocable<BodyId, const Arc<T>&, const LineBody<T>&> Visit>
    CAROM_ABI_TAG void each_arc(Visit&& visit) const {
        visit_arcs([&](BodyId id, const Arc<T>& curve, const LineBody<T>& body) { visit(id, curve, body); });
    }
    /// Every joint, in order of `JointId::index`.
    template <std::invocable<JointId, const Joint<T>&> Visit> CAROM_ABI_TAG void each_joint(Visit&& visit) const {
        visit_joints([&](JointId id, const Joint<T>& found) { visit(id, found); });
    }
    /// Likewise for the joints of one body.
    template <std::invocable<JointId, const Joint<T>&> Visit>
    CAROM_ABI_TAG void each_joint(BodyId body, Visit&& visit) const {
        visit_joints_of(body, [&](JointId id, const Joint<T>& found) { visit(id, found); });
    }
    /// Each solid body that collides with this one and is within 0.02 radii of it now. A ball in a corner of a
    /// chain touches each side.
    template <std::invocable<const Touch<T>&> Visit> CAROM_ABI_TAG void each_contact(BodyId id, Visit&& visit) const {
        visit_contacts(id, [&](const Touch<T>& touch) { visit(touch); });
    }
    /// Each body that this one senses and overlaps now.
    template <std::invocable<BodyId> Visit> CAROM_ABI_TAG void each_overlap(BodyId sensor, Visit&& visit) const {
        visit_overlaps(sensor, [&](BodyId id) { visit(id); });
    }
    /// Each body that overlaps a disc. A radius of 0 asks about a point.
    template <std::invocable<BodyId> Visit>
    CAROM_ABI_TAG void overlap_circle(Vec2<T> center, T radius, Visit&& visit, QueryFilter filter = {}) const {
        visit_disc(
            center, radius, [&](BodyId id) { visit(id); }, filter);
    }
    /// Each body that overlaps a box with these corners.
    template <std::invocable<BodyId> Visit>
    CAROM_ABI_TAG void overlap_box(Vec2<T> lower, Vec2<T> upper, Visit&& visit, QueryFilter filter = {}) const {
        visit_box(
            lower, upper, [&](BodyId id) { visit(id); }, filter);
    }
    /// The first body on a segment. A cast ignores a shape that it starts inside, and the back of a one-way line.
    /// One that starts on a surface hits it at once if it leads inward.
    [[nodiscard]] std::optional<CastHit<T>> raycast(Vec2<T> from, Vec2<T> to, QueryFilter filter = {}) const;
    /// Every body on a segment, once each and nearest first.
    template <std::invocable<const CastHit<T>&> Visit>
    CAROM_ABI_TAG void raycast_all(Vec2<T> from, Vec2<T> to, Visit&& visit, QueryFilter filter = {}) const {
        visit_ray(
            from, to, [&](const CastHit<T>& hit) { visit(hit); }, filter);
    }
    /// The first body that a circle touches as its centre goes along a segment.
    [[nodiscard]] std::optional<CastHit<T>> cast_circle(Vec2<T> from, Vec2<T> to, T radius,
                                                        QueryFilter filter = {}) const;
    /// The body whose surface is closest to a point, if one is within `max_distance`.
    [[nodiscard]] std::optional<Nearest<T>> nearest(Vec2<T> point, T max_distance, QueryFilter filter = {}) const;
    /// The aim line: where a circle would go with this velocity, with all else held still. It ends after `duration`
    /// seconds (up to 3,600), at rest, or where it would make one more bounce than `max_bounces`.
    [[nodiscard]] Path<T> predict(BodyId id, Vec2<T> velocity, T duration, int max_bounces) const;

    /// Equal for worlds that are in step, to detect a desync. It leaves out tags and the error handler.
    [[nodiscard]] std::uint64_t hash() const;

private:
    template <class... Arguments> using Visitor = detail::FunctionRef<void(Arguments...)>;

    // Marks the delivery of events, however it ends.
    struct Delivery {
        World& world;

        CAROM_ALWAYS_INLINE explicit Delivery(World& of) : world(of) { world.delivering_ = true; }
        Delivery(const Delivery&) = delete;
        Delivery& operator=(const Delivery&) = delete;
        CAROM_ALWAYS_INLINE ~Delivery() { world.delivering_ = false; }
    };

    [[nodiscard]] bool may_step(T dt) const;
    StepStats advance(T dt, Executor executor, detail::Listeners listeners);
    [[nodiscard]] bool has_events() const;
    const detail::QueuedEvent<T>* next_event();

    void visit_circles(Visitor<BodyId, const CircleBody<T>&> visit) const;
    void visit_lines(Visitor<BodyId, const LineBody<T>&> visit) const;
    void visit_arcs(Visitor<BodyId, const Arc<T>&, const LineBody<T>&> visit) const;
    void visit_joints(Visitor<JointId, const Joint<T>&> visit) const;
    void visit_joints_of(BodyId body, Visitor<JointId, const Joint<T>&> visit) const;
    void visit_contacts(BodyId id, Visitor<const Touch<T>&> visit) const;
    void visit_overlaps(BodyId sensor, Visitor<BodyId> visit) const;
    void visit_disc(Vec2<T> center, T radius, Visitor<BodyId> visit, QueryFilter filter) const;
    void visit_box(Vec2<T> lower, Vec2<T> upper, Visitor<BodyId> visit, QueryFilter filter) const;
    void visit_ray(Vec2<T> from, Vec2<T> to, Visitor<const CastHit<T>&> visit, QueryFilter filter) const;

#if defined(CAROM_OPAQUE_WORLD)
    // Only the library reads these. They are laid out as below, but name no type of one instruction set.
    alignas(detail::State<T>) std::byte state_[sizeof(detail::State<T>)];
    void* workspace_;
#else
    friend struct detail::WorldAccess;
    template <class Edit> bool edit_pose(const char* function, BodyId id, detail::Written field, const Edit& edit);
    bool change_velocity(BodyId id, Vec2<T> velocity);

    detail::State<T> state_;
    detail::WorldWorkspace<T>* workspace_ = nullptr; // owned, and made by the first step; no copy or move takes it
#endif
    std::uint64_t timeline_ = 0; // counts the times that the state was replaced
    bool delivering_ = false;
};

} // namespace CAROM_WORLD_ABI

#if !defined(CAROM_OPAQUE_WORLD)
inline namespace CAROM_WORLD_ABI {

template <class T> inline const Settings<T>& World<T>::settings() const { return state_.settings; }
template <class T> inline bool World<T>::contains(BodyId id) const { return state_.registry.find(id) != nullptr; }
template <class T> inline std::size_t World<T>::size() const { return state_.registry.live; }
template <class T> inline std::size_t World<T>::joint_count() const { return state_.joints.live; }
template <class T> inline bool World<T>::has_events() const { return !state_.events.queue.empty(); }

template <class T>
inline BodyId World<T>::add_chain(std::initializer_list<Vec2<T>> points, bool closed, const LineBody<T>& like) {
    return add_chain(std::span<const Vec2<T>>(points.begin(), points.size()), closed, like);
}

} // namespace CAROM_WORLD_ABI

namespace detail::inline CAROM_ABI {

/// For saving and loading.
struct WorldAccess {
    template <class T> static const State<T>& state(const World<T>& world) { return world.state_; }
    template <class T> static void replace(World<T>& world, State<T>&& state) {
        world.state_ = std::move(state);
        ++world.timeline_;
    }
};

} // namespace detail::inline CAROM_ABI
#endif

} // namespace carom
