// The aim line: one ball flown through a frozen world, with the arithmetic of the step.
#pragma once

#include <carom/detail/edit/circles.hpp>
#include <carom/detail/geometry/approach.hpp>
#include <carom/detail/geometry/flight.hpp>
#include <carom/detail/geometry/response.hpp>
#include <carom/detail/rules/hand_over.hpp>
#include <carom/detail/rules/joints.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> class Aim {
public:
    Aim(const State<T>& state, u32 body, Vec2<T> velocity, u32 max_bounces)
        : state_(state), id_(state.registry.id_at(body)), ball_(read_circle(state, body)), role_(role_of(ball_)),
          max_bounces_(max_bounces), dt_(state.last_slice >= T(0.001) ? state.last_slice : T(1) / 60) {
        ball_.velocity = velocity;
        if (ball_.mass == 0) ball_.gravity_scale = ball_.linear_damping = ball_.deceleration = 0;
        pull_ = state.settings.gravity * ball_.gravity_scale;
    }

    Path<T> run(T duration) {
        path_.points.push_back(ball_.position);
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
        if (path_.points.size() == 1 || path_.points.back() != ball_.position) path_.points.push_back(ball_.position);
        path_.end_velocity = ball_.velocity;
        return std::move(path_);
    }

private:
    struct Obstacle {
        Approach<T> touch;
        u32 body, piece;
    };

    void add_point() {
        if (path_.points.back() != ball_.position) path_.points.push_back(ball_.position);
    }

    void fly(T start, T span) {
        Vec2<T> support; // the normal of what it slides on
        for (u32 legs = 0; !ended_; ++legs) {
            Course<T> course{ball_.position, ball_.velocity, {}};
            plan_flight<T>(course.velocity, course.acceleration, pull_, ball_.linear_damping, ball_.deceleration, span);
            course.acceleration -= support * greater(dot(course.acceleration, support), 0);
            const T stop = time_to_stop(course, ball_.deceleration);
            const std::optional<Obstacle> obstacle = first_obstacle(course, lesser(span, stop));
            const T elapsed = obstacle ? obstacle->touch.delay : lesser(span, stop);
            ball_.position = course.position_at(elapsed);
            ball_.velocity = true_velocity(course, ball_.linear_damping, elapsed, span);
            if (!obstacle && stop > span) return;
            start += elapsed, span -= elapsed;
            if (obstacle) {
                support = collide(*obstacle, start, span) ? Vec2<T>{} : obstacle->touch.separation.normal;
            } else {
                ball_.velocity = legs > 4 ? Vec2<T>{} : velocity_after_stop(course, pull_, ball_.deceleration, elapsed);
            }
            if (legs > state_.settings.impact_budget || legs > 4096) ball_.velocity = {}, ended_ = true;
        }
    }

    std::optional<Obstacle> first_obstacle(const Course<T>& course, T horizon) {
        std::optional<Obstacle> first;
        each_shape_near(
            state_, course.swept(ball_.radius, horizon), {role_.struck(), id_, false}, [&](const Found<T>& shape) {
                if (!collides(role_, shape.entry.role) || knocked_away_.find(shape.body) != nullptr) return;
                Rail<T> rail = shape.rail;
                rail.velocity = {}, rail.spin = 0;
                const auto rule = [&](const Approach<T>& touch, const Rail<T>&) {
                    const Course<T> then = course.from(touch.delay);
                    const T sinks =
                        mul(touch.closing + mul(dot(course.acceleration, touch.separation.normal), half(dt_)), dt_);
                    if (sinks <=
                        mul(Limits<T>::touch, ball_.radius) + mul(4 * Limits<T>::epsilon, taxicab(then.velocity), dt_))
                        return Ruling::sink;
                    if (shape.piece == none) return Ruling::impact;
                    if (state_.fixtures.pieces[shape.piece].is(piece_one_way) &&
                        !comes_from_clear(rail, then, ball_.radius, touch.separation))
                        return Ruling::sink;
                    const T beyond = touch.separation.beyond;
                    return beyond != 0 && end_is_covered(state_, role_, {then.position, ball_.radius}, shape.piece,
                                                         beyond, T(0))
                               ? Ruling::covered
                               : Ruling::impact;
                };
                if (const auto touch =
                        approach_rail(course, ball_.radius, rail, first ? first->touch.delay : horizon, rule))
                    first = Obstacle{*touch, shape.body, shape.piece};
            });
        return first;
    }

    // True if it bounced. A dynamic body takes its share of the impulse as it would in a step, and is then out of the
    // way.
    bool collide(const Obstacle& obstacle, T time, T remaining) {
        const Entry<T>& entry = state_.registry[obstacle.body];
        const Vec2<T> normal = obstacle.touch.separation.normal;
        const Vec2<T> point = ball_.position + normal * ball_.radius;
        Party<T> other;
        T restitution = 0;
        T friction = 0;
        if (obstacle.piece == none) {
            restitution = state_.movers[entry.where].restitution, friction = state_.movers[entry.where].friction;
            other.inverse_mass = entry.mass > 0 ? 1 / entry.mass : 0;
            other.spin_ease = state_.spin_ease(entry.where);
        } else {
            const Piece<T>& piece = state_.fixtures.pieces[obstacle.piece];
            restitution = piece.restitution, friction = piece.friction;
            other.velocity = piece.rail.direction * piece.surface_speed;
            other.velocity -= normal * dot(other.velocity, normal);
        }
        restitution = mix(state_.settings.restitution_mix, ball_.restitution, restitution);
        const bool bounces = mul(restitution, dot(ball_.velocity, normal)) >
                             rest_speed(mul(length(pull_), dt_), T(0), ball_.radius, 1 / dt_);

        const bool resting_on_it =
            !bounces && obstacle.touch.delay == 0 && dot(ball_.velocity, normal) <= mul(twice(length(pull_)), dt_);
        if (!resting_on_it && (bounces || obstacle.body != last_touched_)) {
            if (path_.bounces.size() == max_bounces_) return ended_ = true;
            path_.bounces.push_back(
                {state_.registry.id_at(obstacle.body), entry.tag, ball_.position, point, -normal, time});
            ended_ = ball_.remove_on_hit;
        }
        last_touched_ = obstacle.body;
        add_point();
        if (entry.mass > 0 || entry.role.projectile) knocked_away_.add(obstacle.body, true);

        if (ball_.mass == 0) return true; // nothing deflects it

        // Sliding, it presses on the surface for the rest of the step, and friction acts on that too.
        const Vec2<T> pressed =
            bounces || entry.mass > 0 ? Vec2<T>{} : normal * mul(greater(dot(pull_, normal), 0), remaining);
        Party<T> ball{ball_.velocity + pressed, mul(ball_.angular_velocity, ball_.radius), 1 / ball_.mass,
                      ball_.fixed_rotation ? 0 : 1 / ball_.inertia_factor};
        const T push = exchange_impulse(ball, other, normal, bounces ? restitution : 0,
                                        mix(state_.settings.friction_mix, ball_.friction, friction));
        const T brake = bounces ? 0 : mul(ball_.rolling_resistance, ball.spin_ease, mul(push, ball.inverse_mass));
        ball_.velocity = ball.velocity;
        ball_.angular_velocity = (ball.rim_speed - clamp(ball.rim_speed, -brake, brake)) / ball_.radius;
        return bounces || entry.mass > 0;
    }

    const State<T>& state_;
    BodyId id_;
    CircleBody<T> ball_;
    Role role_;
    u32 max_bounces_;
    T dt_; // it flies in steps as long as the last, since damping and the rest speed depend on them a little
    Vec2<T> pull_;
    Path<T> path_;
    PairTable<bool> knocked_away_;
    u32 last_touched_ = none;
    bool ended_ = false;
};

} // namespace carom::detail::inline CAROM_ABI
