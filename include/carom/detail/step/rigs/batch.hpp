// One rig, or up to eight of one shape, while they are being flown. It copies between their records and a RigModel.
#pragma once

#include <carom/detail/step/rigs/backstops.hpp>
#include <carom/detail/step/rigs/drag.hpp>
#include <carom/detail/step/rigs/flight.hpp>
#include <carom/detail/step/rigs/records.hpp>

namespace carom::detail::inline CAROM_ABI {

/// A world keeps the memory for these between steps, and the next step may be built for another instruction set. Whole
/// cache lines give it one size and alignment under all of them, though the registers inside are aligned differently.
template <RigNumber N, Scalar T> class RigBatch {
    alignas(tuning::cache_line) Backstops<N, T> backstops_; // it comes first, since it completes the shape

public:
    RigModel<N> model;

    /// `rigs` are loaded, and must outlive it. The lanes beyond them repeat the first.
    CAROM_NOINLINE RigBatch(const State<T>& state, RigRecords<T>& records, std::span<const u32> rigs,
                            Arena::Scope& memory)
        : RigBatch(state, records, rigs, traits_of(records, rigs),
                   records.layout.shape_of(records.layout.rigs[rigs[0]]), memory) {
        CAROM_ASSERT(rigs.size() <= lanes_of<N>, "each rig needs a lane");
        CAROM_ASSERT(lanes_of<N> == 1 || !model.has(rig_is_dragged), "a rig that is dragged flies alone");
    }

    [[nodiscard]] std::span<const u32> rigs() const { return rigs_; }

    /// Fills the model with the rigs as they were `share` of the way from a knot to the next, which is at `time`. The
    /// caller may then change masses, and must call `model.begin`.
    CAROM_NOINLINE void board(u32 knot, double share, double time) {
        const Lanes lanes(*this, knot);
        const RigShape& shape = model.shape;
        for (u32 node = 0; node < shape.members; ++node)
            for (u32 lane = 0; lane < lanes_of<N>; ++lane) {
                NodeMotion<double> motion = lanes.motions[lane][node];
                if (share > 0) motion = between(motion, lanes.motions[lane][shape.members + node], share);
                put_lane(model.nodes[node].position, lane, motion.position);
                put_lane(model.nodes[node].velocity, lane, motion.velocity);
                put_lane(model.masses[node], lane, lanes.members[lane][node].mass);
                put_lane(model.forces[node], lane, lanes.members[lane][node].forces);
            }
        for (u32 link = 0; link < shape.own_links; ++link)
            for (u32 lane = 0; lane < lanes_of<N>; ++lane) {
                LinkLoad<double> load = lanes.loads[lane][link];
                load.history = lanes.histories[lane][link];
                if (share > 0)
                    load.history = between(load.history, lanes.histories[lane][shape.own_links + link], share);
                if (load.break_time > time) load.break_time = never; // it was found for a future that is now off
                put_lane(model.terms[link], lane, lanes.terms[lane][link]);
                put_lane(model.loads[link], lane, load);
            }
        for (u32 lane = 0; lane < lanes_of<N>; ++lane) backstops_.board(model, lane, lanes.members[lane]);
        model.clock = time;
        place_anchors(time);
        aim_backstops(false);
        list_drags();
    }

    /// As a slice of `dt` seconds begins, which is flown in substeps of `h`. The work of mending is a winch's, so
    /// the ledger counts from after it.
    CAROM_NOINLINE void begin_slice(double h, double dt) {
        model.begin();
        model.tune(h);
        const double rate = mul(tuning::mend_rate, dt);
        aim_backstops(true);
        mend(model, rate / (1 + rate));
        if (model.has(rig_has_backstops)) {
            backstops_.clip(model);
            aim_backstops(false);
            find_taut(model);
        }
        write_knot(0, 0);
        for (u32 lane = 0; lane < rigs_.size(); ++lane) {
            const Rig& rig = rig_in(lane);
            const NodeMotion<double>* const start = records_->motions(rig, 0);
            for (u32 node = 0; node < rig.members; ++node)
                records_->members[rig.first_member + node].origin = start[node].position;
        }
    }

    /// One substep from `time`, in a slice of `dt`. It uses up the members' pushes.
    CAROM_NOINLINE void advance_from(double time, double h, double dt, bool takes_edits) {
        model.clock = time;
        if (model.has(rig_has_moving_anchor)) steer_anchors(time, h);
        if (!takes_edits) aim_backstops(false);
        if constexpr (lanes_of<N> == 1)
            for (u32 drag = 0; drag < drag_count_; ++drag)
                records_->rigs[rigs_[0]].allowance +=
                    add_drag(model, drags_[drag], drag < tuning::most_rig_drags, h, dt);
        advance(model, h, takes_edits);
        for (u32 node = 0; node < model.shape.members; ++node) model.nodes[node].push = Vec2<double>{};
    }

    /// Makes the present motion the last knot.
    CAROM_NOINLINE void write_knot(u32 knot, double time) {
        const Lanes lanes(*this, knot);
        const u32 used = lanes_of<N> > 1 ? static_cast<u32>(rigs_.size()) : 1;
        for (const u32 rig : rigs_) {
            records_->rigs[rig].knots = knot + 1;
            records_->time(rig, knot) = time;
        }
        for (u32 node = 0, end = model.shape.members; node < end; ++node)
            for (u32 lane = 0; lane < used; ++lane)
                lanes.motions[lane][node] = {lane_of<Vec2<double>>(model.nodes[node].position, lane),
                                             lane_of<Vec2<double>>(model.nodes[node].velocity, lane)};
        for (u32 link = 0, end = model.shape.own_links; link < end; ++link)
            for (u32 lane = 0; lane < used; ++lane)
                lanes.histories[lane][link] = lane_of<LinkHistory<double>>(model.loads[link].history, lane);
    }

    /// After the last knot.
    CAROM_NOINLINE void write_loads() {
        const Lanes lanes(*this, 0);
        for (u32 link = 0; link < model.shape.own_links; ++link)
            for (u32 lane = 0; lane < rigs_.size(); ++lane)
                lanes.loads[lane][link] = lane_of<LinkLoad<double>>(model.loads[link], lane);
        const N work = backstops_.work(model);
        for (u32 lane = 0; lane < rigs_.size(); ++lane)
            records_->rigs[rigs_[lane]].allowance += lane_of<double>(work, lane);
    }

    /// With no contact, from `time`, which has its knot already, to the end of a slice of `dt` seconds.
    CAROM_NOINLINE void fly_to_end(double time, double dt, bool takes_edits) {
        const double left = (dt - time) / dt;
        const u32 substeps =
            greater(static_cast<u32>(mul(left, records_->substeps) + (1 - tuning::substep_slack<double>)), 1U);
        const double h = (dt - time) / substeps;
        for (u32 substep = 0; h > 0 && substep < substeps; ++substep) {
            if (left > tuning::shortest_flight) {
                advance_from(time + mul(h, substep), h, dt, takes_edits && substep == 0);
            } else {
                for (u32 node = 0; node < model.shape.members; ++node)
                    model.nodes[node].position = model.nodes[node].position + model.nodes[node].velocity * N(h);
            }
            write_knot(substep + 1, substep + 1 < substeps ? time + mul(h, substep + 1) : dt);
        }
        write_loads();
    }

private:
    // Where the records of each lane begin, and those of one knot. The next knot's follow them.
    struct Lanes {
        MemberRecord<T>* members[lanes_of<N>];
        LinkTerms<double>* terms[lanes_of<N>];
        LinkLoad<double>* loads[lanes_of<N>];
        NodeMotion<double>* motions[lanes_of<N>];
        LinkHistory<double>* histories[lanes_of<N>];

        CAROM_INLINE Lanes(const RigBatch& batch, u32 knot) {
            RigRecords<T>& records = *batch.records_;
            for (u32 lane = 0; lane < lanes_of<N>; ++lane) {
                const Rig& rig = batch.rig_in(lane);
                members[lane] = &records.members[rig.first_member];
                terms[lane] = &records.terms[rig.first_link];
                loads[lane] = &records.loads[rig.first_link];
                motions[lane] = records.motions(rig, knot);
                histories[lane] = records.histories(rig, knot);
            }
        }
    };

    RigBatch(const State<T>& state, RigRecords<T>& records, std::span<const u32> rigs, u32 traits, RigShape shape,
             Arena::Scope& memory)
        : backstops_(state, records, rigs, traits, shape, memory), model(shape, traits, memory), state_(&state),
          records_(&records), rigs_(rigs),
          drags_(model.has(rig_is_dragged) ? memory.borrow<MemberDrag>(shape.members) : nullptr) {}

    static u32 traits_of(const RigRecords<T>& records, std::span<const u32> rigs) {
        u32 traits = 0;
        for (const u32 rig : rigs) traits |= records.rigs[rig].traits;
        return traits;
    }

    [[nodiscard]] CAROM_INLINE const Rig& rig_in(u32 lane) const {
        return records_->layout.rigs[rigs_[lane < rigs_.size() ? lane : 0]];
    }

    template <class Visit> void each_anchor(const Visit& visit) {
        for (u32 lane = 0; lane < lanes_of<N>; ++lane)
            for (u32 node = model.shape.members; node < model.shape.members + rig_in(0).anchors; ++node)
                visit(model.nodes[node], lane,
                      records_->anchors[rig_in(lane).first_anchor + node - model.shape.members]);
    }

    void place_anchors(double time) {
        each_anchor([&](auto& node, u32 lane, const Anchor& anchor) {
            put_lane(node.position, lane, anchor.position_at(time));
            put_lane(node.velocity, lane, anchor.velocity_at(time));
        });
    }

    // Each takes the parabola that ends the substep at its true place, with its true velocity.
    void steer_anchors(double time, double h) {
        each_anchor([&](auto& node, u32 lane, const Anchor& anchor) {
            const Vec2<double> chord = anchor.velocity + (anchor.arm_at(time + h) - anchor.arm_at(time)) / h;
            const Vec2<double> change = (anchor.velocity_at(time + h) - chord) * 2;
            put_lane(node.velocity, lane, chord - change * 0.5);
            put_lane(node.push, lane, change);
        });
    }

    void aim_backstops(bool is_close_held) {
        for (u32 lane = 0; model.has(rig_has_backstops) && lane < lanes_of<N>; ++lane)
            backstops_.aim(model, lane, &records_->members[rig_in(lane).first_member], model.clock, is_close_held);
    }

    void list_drags() {
        drag_count_ = 0;
        for (u32 node = 0; model.has(rig_is_dragged) && node < model.shape.members; ++node)
            if (const Drag<T>* const drag =
                    state_->joints.drag_of(records_->layout.members[rig_in(0).first_member + node].body))
                drags_[drag_count_++] = {
                    node, precise(drag->target) - records_->members[rig_in(0).first_member + node].origin,
                    precise(drag->max_force)};
    }

    const State<T>* state_;
    RigRecords<T>* records_;
    std::span<const u32> rigs_;
    MemberDrag* drags_;
    u32 drag_count_ = 0;
};

/// Rigs that are flown at the same time, each in a batch of eight if enough others have its shape.
template <Scalar T> class RigFleet {
public:
    /// Sorts `rigs`, so that those which can share a batch follow each other.
    static void sort(const RigRecords<T>& records, Buffer<u32>& rigs) {
        stable_sort(rigs, [&](u32 a, u32 b) { return kind_of(records, a) < kind_of(records, b); });
    }

    /// Takes up to `most_batches` from the front of the sorted `rigs`, and returns the rest.
    CAROM_NOINLINE std::span<const u32> take(const State<T>& state, RigRecords<T>& records, std::span<const u32> rigs,
                                             u32 most_batches, Arena::Scope& memory) {
        clear();
        while (!rigs.empty() && size() < most_batches) {
            u32 alike = 1;
            while (alike < lesser(rigs.size(), std::size_t{width}) &&
                   kind_of(records, rigs[alike]) == kind_of(records, rigs[0]))
                ++alike;
            if (alike >= tuning::least_wide_rigs && (records.rigs[rigs[0]].traits & rig_is_dragged) == 0) {
                wide_.push_back({state, records, rigs.first(alike), memory});
            } else {
                single_.push_back({state, records, rigs.first(alike = 1), memory});
            }
            links_ += alike * records.layout.rigs[rigs[0]].links;
            rigs = rigs.subspan(alike);
        }
        return rigs;
    }

    void clear() {
        wide_.clear();
        single_.clear();
        links_ = 0;
    }
    [[nodiscard]] u32 size() const { return wide_.size() + single_.size(); }

    /// Calls `work(batch)` for each, perhaps on many threads.
    template <class Work> void each_batch(const Executor& executor, const Work& work) {
        in_parallel(links_ >= tuning::least_joints_for_threads ? executor : Executor(), size(), [&](u32 index) {
            index < wide_.size() ? work(wide_[index]) : work(single_[index - wide_.size()]);
        });
    }

private:
    static u64 kind_of(const RigRecords<T>& records, u32 rig) {
        return ordered_key(records.layout.rigs[rig].shape, records.rigs[rig].traits & rig_is_dragged);
    }

    Buffer<RigBatch<Wide<double>, T>> wide_;
    Buffer<RigBatch<double, T>> single_;
    u32 links_ = 0;
};

} // namespace carom::detail::inline CAROM_ABI
