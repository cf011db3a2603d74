// The aim line: the path of one ball through a frozen world, as the step itself takes it.
#pragma once

#include <carom/detail/aim/miniature.hpp>
#include <carom/detail/core/unshared.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> class Aim {
public:
    Aim(const State<T>& world, u32 body, Vec2<T> velocity, u32 max_bounces)
        : world_(world), max_bounces_(max_bounces), is_projectile_(world.registry[body].filter.projectile),
          dt_(world.uncut_slice >= tuning::least_predict_slice<T> ? world.uncut_slice
                                                                  : tuning::default_predict_slice<T>),
          miniature_(world, body, velocity, dt_), end_velocity_(velocity) {}

    Path<T> run(T duration) {
        add_point(miniature_.pose().position);
        const T rounding = mul(tuning::time_tolerance<T>, dt_);
        T start = 0;
        for (u32 slice = 1; duration - start > rounding && fly(start, lesser(dt_, duration - start)); ++slice)
            start = mul(dt_, static_cast<T>(slice));
        if (!is_cut_) add_point(miniature_.pose().position);
        if (points_.size() == 1) points_.push_back({Vec2<T>{points_.back()}});
        return {{points_.begin(), points_.end()}, {bounces_.begin(), bounces_.end()}, end_velocity_};
    }

private:
    // One slice. Returns false once the path has ended.
    bool fly(T start, T dt) {
        const Pose<T> before = miniature_.pose();
        const StepStats stats = miniature_.step(dt);
        const Pose<T> after = miniature_.pose();
        end_velocity_ = after.velocity;
        list_segments(before, dt);
        for (const QueuedEvent<T>& event : miniature_.state.events.queue) {
            add_hit(*event.hit.from(miniature_.state.registry.id_at(miniature_.ball)), start, dt);
            if (is_cut_) return false;
        }
        add_corners_before(Limits<T>::huge);
        const State<T>& state = miniature_.state;
        if (stats.contacts > 0 || state.settings.gravity != Vec2<T>{} || state.features.arcs > 0)
            add_point(after.position);
        return after.active && (after.position != before.position || after.velocity != Vec2<T>{});
    }

    // The ball's path in the last slice, the latest segment first. The step has flown that one to its end.
    void list_segments(const Pose<T>& before, T dt) {
        segments_.clear();
        const Entry<T>& entry = miniature_.state.registry[miniature_.ball];
        if (entry.storage == StorageKind::sim && miniature_.state.sims[entry.where].segment > 0) {
            const BodySim<T>& sim = miniature_.state.sims[entry.where];
            segments_.push_back({sim.trajectory().from(sim.clock - dt), sim.clock, none});
            miniature_.work.impacts.paths.each_finished(
                entry.where, sim, [&](const FinishedSegment<T>& segment) { segments_.push_back(segment); });
            segments_[0].trajectory.position = segments_[1].trajectory.position_at(sim.clock - segments_[1].start);
        } else {
            segments_.push_back({{before.position, before.velocity, {}}, 0, none});
        }
    }

    // It leaves the segment that leads up to `time` at the back.
    void add_corners_before(T time) {
        while (segments_.size() > 1 && segments_[segments_.size() - 2].start < time) {
            segments_.pop_back();
            add_point(segments_.back().trajectory.position);
        }
    }

    void add_hit(const Hit<T>& hit, T start, T dt) {
        const T radius = miniature_.pose().radius;
        if (!is_projectile_ && mul(hit.speed, dt) <= mul(tuning::touch_tolerance<T>, radius))
            return; // it was placed there
        add_corners_before(hit.time);
        const Vec2<T> center = hit.point - hit.normal * radius;
        const bool is_allowed = bounces_.size() < max_bounces_;
        if (is_allowed) {
            const BodyId body = BodyId::from_bits(hit.b_tag.template as<u64>());
            bounces_.push_back(
                {{body, world_.registry[body.index()].tag, center, hit.point, -hit.normal, start + hit.time}});
            if (!is_projectile_) return;
        }
        is_cut_ = true;
        add_point(center);
        const FinishedSegment<T>& segment = segments_.back();
        end_velocity_ = true_velocity(segment.trajectory, miniature_.state.traits_of(miniature_.ball).linear_damping,
                                      hit.time - segment.start, greater(dt - segment.start, Limits<T>::tiny));
    }

    void add_point(Vec2<T> point) {
        if (points_.empty() || points_.back() != point) points_.push_back({point});
    }

    const State<T>& world_;
    u32 max_bounces_;
    bool is_projectile_;
    T dt_; // it flies in slices as long as the world's, since what bounces depends on that a little
    Miniature<T> miniature_;
    Buffer<FinishedSegment<T>> segments_;
    Buffer<Unshared<Vec2<T>>> points_;
    Buffer<Unshared<Bounce<T>>> bounces_;
    Vec2<T> end_velocity_;
    bool is_cut_ = false; // the path ends at a Hit
};

} // namespace carom::detail::inline CAROM_ABI
