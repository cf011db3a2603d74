// The aim line: one ball flown through a frozen world. Flight, times of impact, the verdict on a surface, seams, the
// test for a bounce and the impulse are the step's own functions. Sliding stands in for the solver, and is only close.
#pragma once

#include <carom/detail/core/unshared.hpp>
#include <carom/detail/query/shapes_near.hpp>
#include <carom/detail/rules/bounce.hpp>
#include <carom/detail/rules/seams.hpp>
#include <carom/detail/shapes/approach.hpp>
#include <carom/detail/shapes/flight.hpp>
#include <carom/detail/shapes/response.hpp>
#include <carom/detail/store/read.hpp>

#include <vector>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> class Aim {
public:
    Aim(const State<T>& state, u32 body, Vec2<T> velocity, u32 max_bounces)
        : state_(state), id_(state.registry.id_at(body)), ball_(read_circle(state, body)), filter_(filter_of(ball_)),
          max_bounces_(max_bounces),
          dt_(state.last_slice >= tuning::least_predict_slice<T> ? state.last_slice
                                                                 : tuning::default_predict_slice<T>) {
        ball_.velocity = velocity;
        if (ball_.mass == 0) ball_.gravity_scale = ball_.linear_damping = ball_.deceleration = 0;
        pull_ = state.settings.gravity * ball_.gravity_scale;
    }

    Path<T> run(T duration) {
        points_.push_back({ball_.position});
        for (u32 step = 0; !ended_; ++step) {
            const T start = mul(dt_, static_cast<T>(step));
            const Vec2<T> from = ball_.position;
            if (!(start < duration)) break;
            fly(start, lesser(dt_, duration - start));
            if (ball_.angular_damping > 0)
                ball_.angular_velocity = mul(ball_.angular_velocity, decay<T>(mul(ball_.angular_damping, dt_)).left);
            if (pull_ != Vec2<T>{}) add_point();
            ended_ |= (ball_.position == from && ball_.velocity == Vec2<T>{}) ||
                      !is_within(taxicab(ball_.position), twice(Limits<T>::range));
        }
        if (points_.size() == 1 || points_.back() != ball_.position) points_.push_back({ball_.position});
        return {{points_.begin(), points_.end()}, {bounces_.begin(), bounces_.end()}, ball_.velocity};
    }

private:
    struct Obstacle {
        Approach<T> touch;
        u32 body, collider;
    };

    void add_point() {
        if (points_.back() != ball_.position) points_.push_back({ball_.position});
    }

    void fly(T start, T span) {
        Vec2<T> floor_normal{}; // toward what it slides on, if anything
        for (u32 segment = 0; !ended_; ++segment) {
            Trajectory<T> trajectory{ball_.position, ball_.velocity, {}};
            plan_flight<T>(trajectory.velocity, trajectory.acceleration, pull_, ball_.linear_damping,
                           ball_.deceleration, span);
            trajectory.acceleration -= floor_normal * greater(dot(trajectory.acceleration, floor_normal), 0);
            const T stop = time_to_stop(trajectory, ball_.deceleration);
            const std::optional<Obstacle> obstacle = first_obstacle(trajectory, lesser(span, stop));
            const T elapsed = obstacle ? obstacle->touch.delay : lesser(span, stop);
            ball_.position = trajectory.position_at(elapsed);
            ball_.velocity = true_velocity(trajectory, ball_.linear_damping, elapsed, span);
            if (!obstacle && stop > span) return;
            start += elapsed, span -= elapsed;
            if (obstacle) {
                floor_normal = collide(*obstacle, start, span) ? Vec2<T>{} : obstacle->touch.separation.normal;
            } else {
                ball_.velocity = velocity_after_stop(trajectory, pull_, ball_.deceleration, elapsed, segment);
            }
            if (segment > lesser(state_.settings.impact_budget, tuning::most_predict_segments)) {
                ball_.velocity = {};
                ended_ = true;
            }
        }
    }

    [[nodiscard]] Ruling rule_on(const Found<T>& shape, const SweptCapsule<T>& still, const Trajectory<T>& trajectory,
                                 const Approach<T>& touch) const {
        const Trajectory<T> then = trajectory.from(touch.delay);
        const Separation<T>& apart = touch.separation;
        const T sinks = mul(touch.closing + mul(dot(trajectory.acceleration, apart.normal), half(dt_)), dt_);
        const T rounding =
            mul(tuning::touch_tolerance<T>, ball_.radius) + mul(tuning::rounding_error<T>, taxicab(then.velocity), dt_);
        if (sinks <= rounding) return Ruling::ignore;

        const Surface surface{is_one_way(state_, shape.collider), filter_.projectile || shape.entry.filter.projectile};
        const auto clearance = [&] {
            return Clearance<T>{still.direction, apart.normal, comes_from_clear(still, then, ball_.radius, apart)};
        };
        if (surface_verdict(surface, clearance) == Verdict::passes) return Ruling::ignore;
        const bool at_seam =
            shape.collider != none &&
            is_seam(state_, filter_, {{then.position, ball_.radius}, shape.collider, apart.beyond, T(0)});
        return at_seam ? Ruling::seam : Ruling::impact;
    }

    std::optional<Obstacle> first_obstacle(const Trajectory<T>& trajectory, T horizon) {
        std::optional<Obstacle> first;
        const auto consider = [&](const Found<T>& shape) {
            if (!collides(filter_, shape.entry.filter) || knocked_away_.find(shape.body) != nullptr) return;
            SweptCapsule<T> still = shape.capsule;
            still.velocity = {}, still.spin = 0;
            const auto rule = [&](const Approach<T>& touch, const SweptCapsule<T>&) {
                return rule_on(shape, still, trajectory, touch);
            };
            if (const auto touch =
                    approach_capsule(trajectory, ball_.radius, still, first ? first->touch.delay : horizon, rule))
                first = Obstacle{*touch, shape.body, shape.collider};
        };
        each_shape_near(state_, trajectory.swept(ball_.radius, horizon), {filter_.struck(), id_, false}, consider);
        return first;
    }

    // True if it bounced. A dynamic body takes its share of the impulse as it would in a step, and is then out of the
    // way.
    bool collide(const Obstacle& obstacle, T time, T remaining) {
        const Entry<T>& entry = state_.registry[obstacle.body];
        const Vec2<T> normal = obstacle.touch.separation.normal;
        const Vec2<T> point = ball_.position + normal * ball_.radius;
        ImpactBody<T> other;
        T restitution = 0;
        T friction = 0;
        if (obstacle.collider == none) {
            restitution = state_.sims[entry.where].restitution, friction = state_.sims[entry.where].friction;
            other.inverse_mass = entry.mass > 0 ? 1 / entry.mass : 0;
            other.inverse_inertia_factor = state_.inverse_inertia_factor(entry.where);
        } else {
            const Collider<T>& collider = state_.geometry.colliders[obstacle.collider];
            restitution = collider.restitution, friction = collider.friction;
            other.velocity = collider.capsule.direction * collider.surface_speed;
            other.velocity -= normal * dot(other.velocity, normal);
        }
        restitution = mix(state_.settings.restitution_mix, ball_.restitution, restitution);
        const bool bounces = mul(restitution, dot(ball_.velocity, normal)) >
                             rest_speed(mul(length(pull_), dt_), T(0), ball_.radius, 1 / dt_);

        const bool resting_on_it =
            !bounces && obstacle.touch.delay == 0 && dot(ball_.velocity, normal) <= mul(twice(length(pull_)), dt_);
        if (!resting_on_it && (bounces || obstacle.body != last_touched_)) {
            if (bounces_.size() == max_bounces_) {
                ended_ = true;
                return true;
            }
            bounces_.push_back(
                {{state_.registry.id_at(obstacle.body), entry.tag, ball_.position, point, -normal, time}});
            ended_ = ball_.remove_on_hit;
        }
        last_touched_ = obstacle.body;
        add_point();
        if (entry.mass > 0 || entry.filter.projectile) knocked_away_.add(obstacle.body, true);

        if (ball_.mass == 0) return true; // nothing deflects it

        // Sliding, it presses on the surface for the rest of the step, and friction acts on that too.
        const Vec2<T> pressed =
            bounces || entry.mass > 0 ? Vec2<T>{} : normal * mul(greater(dot(pull_, normal), 0), remaining);
        ImpactBody<T> ball{ball_.velocity + pressed, mul(ball_.angular_velocity, ball_.radius), 1 / ball_.mass,
                           ball_.fixed_rotation ? 0 : 1 / ball_.inertia_factor};
        const T normal_impulse = exchange_impulse(ball, other, normal, bounces ? restitution : 0,
                                                  mix(state_.settings.friction_mix, ball_.friction, friction));
        const T contact_dv = bounces ? 0 : mul(normal_impulse, ball.inverse_mass);
        const T brake = rolling_brake(ball_.rolling_resistance, ball.inverse_inertia_factor, contact_dv);
        ball_.velocity = ball.velocity;
        ball_.angular_velocity = (ball.rim_speed - clamp(ball.rim_speed, -brake, brake)) / ball_.radius;
        return bounces || entry.mass > 0;
    }

    const State<T>& state_;
    BodyId id_;
    CircleBody<T> ball_;
    CollisionFilter filter_;
    u32 max_bounces_;
    T dt_; // it flies in steps as long as the last, since damping and the rest speed depend on them a little
    Vec2<T> pull_{};
    std::vector<Unshared<Vec2<T>>> points_;
    std::vector<Unshared<Bounce<T>>> bounces_;
    PairTable<bool> knocked_away_;
    u32 last_touched_ = none;
    bool ended_ = false;
};

} // namespace carom::detail::inline CAROM_ABI
