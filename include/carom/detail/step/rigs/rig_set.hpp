// The constraint set of the joints. A rig that has no contact in a slice is flown on its own, before the solver. The
// others take part in the solver's substeps.
#pragma once

#include <carom/detail/step/rigs/coupling.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> class RigSet {
public:
    RigRecords<T> records;

    /// Before the plan, in a world that has joints. It wakes each rig whose anchor moves.
    CAROM_NOINLINE void begin_slice(const StepContext<T>& step, State<T>& state) {
        records.begin_slice(step, state);
        const RigLayout& layout = records.layout;
        any_awake_ = false;
        for (const Rig& rig : layout.rigs) {
            for (const AnchorName& anchor : layout.anchors.view().subspan(rig.first_anchor, rig.anchors))
                if (anchor.body && end_on(state, state.joints[anchor.joint].joint, anchor.body).moves())
                    disturb(state, records.first_slot(state, rig));
            any_awake_ |= state.sims.is_awake(records.first_slot(state, rig));
        }
    }

    /// After `begin_slice`, if the world has joints.
    [[nodiscard]] bool has_member(const State<T>& state, u32 body) const {
        return state.joints.live > 0 && records.layout.member_of(body) != none;
    }

    /// After the narrow phase: loads the awake rigs, and flies those that the solver does not touch. `uncovered`
    /// is as in PairUpdate.
    CAROM_NOINLINE void fly_untouched(const StepContext<T>& step, State<T>& state, const NarrowPhase<T>& narrow,
                                      std::span<const u32> uncovered, Arena& arena) {
        for (u32 rig = 0; rig < records.rigs.size(); ++rig)
            if (state.sims.is_awake(records.first_slot(state, records.layout.rigs[rig]))) records.load(state, rig, 0);
        if (records.loaded.empty()) return;
        find_touches(state, narrow, step.dt, arena);
        for (const u32 slot : uncovered)
            if (state.sims[slot].is(sim_in_rig)) search_for_backstops(state, slot, step.dt);
        list_rigs([&](u32 rig) { return !records.rigs[rig].is_touched; });

        const double dt = precise(step.dt);
        for (std::span<const u32> left = rigs_.view(); !left.empty();) {
            Arena::Scope memory(arena);
            left = fleet_.take(state, records, left, step.executor ? tuning::rig_batches_at_once : 1, memory);
            fleet_.each_batch(step.executor, [&](auto& batch) {
                batch.board(0, 0, 0);
                batch.begin_slice(dt / records.substeps, dt);
                batch.fly_to_end(0, dt, true);
            });
        }
        fleet_.clear();
    }

    [[nodiscard]] bool may_act(const StepContext<T>&, const State<T>& state, const Plan<T>&) const {
        return state.joints.live > 0 && any_awake_;
    }

    /// It needs the solver only beside a contact.
    [[nodiscard]] bool has_work(const SolverInput<T>&) const { return false; }

    template <class Visit> void each_solved_link(const SolverInput<T>&, const Visit& visit) const {
        for (const u32 index : records.loaded) {
            if (!records.rigs[index].is_touched) continue;
            const Rig& rig = records.layout.rigs[index];
            const u32 first = records.members[rig.first_member].slot;
            for (u32 node = rig.anchors > 0 ? 0 : 1; node < rig.members; ++node)
                visit(first, records.members[rig.first_member + node].slot);
        }
    }

    CAROM_INLINE void gather(const SolverInput<T>& input, SolverGroups& groups) {
        rigs_.clear();
        if (!records.loaded.empty()) gather_touched(input, groups);
    }

    CAROM_INLINE void prepare(const SolverInput<T>& input, const SolverBodies<T>& bodies, Arena::Scope& memory) {
        if (rigs_.empty()) return;
        fleet_.take(input.state, records, rigs_.view(), none, memory);
        run(input, bodies, Stage::prepare, 0);
    }

    [[nodiscard]] bool needs_every_substep() const { return !rigs_.empty(); }

    CAROM_INLINE void lead(const SolverInput<T>& input, const SolverBodies<T>& bodies, u32 substep) {
        if (!rigs_.empty()) run(input, bodies, Stage::lead, substep);
    }
    CAROM_INLINE void solve(const SolverInput<T>& input, const SolverBodies<T>& bodies, u32 substep) {
        if (!rigs_.empty()) run(input, bodies, Stage::follow, substep);
    }
    CAROM_INLINE void finish(const SolverInput<T>& input, const SolverBodies<T>& bodies, u32 substeps) {
        if (!rigs_.empty()) run(input, bodies, Stage::finish, substeps);
    }

    template <std::invocable<u32, u32> Visit> void each_link(const State<T>& state, const Visit& visit) const {
        for (const JointEntry<T>& entry : state.joints.entries) {
            if (!entry.joint.b) continue;
            const Entry<T>& a = state.registry[entry.joint.a.index()];
            const Entry<T>& b = state.registry[entry.joint.b.index()];
            if (is_dynamic(a) && is_dynamic(b)) visit(a.where, b.where);
        }
    }

    /// An edit that joins two rigs wakes both.
    template <std::invocable<u32, u32> Visit>
    void each_link_to_sleeper(const StepContext<T>&, const State<T>&, const Visit&) const {}

private:
    enum class Stage : u8 { prepare, lead, follow, finish };

    void list_rigs(FunctionRef<bool(u32)> is_wanted) {
        rigs_.clear();
        for (const u32 rig : records.loaded)
            if (is_wanted(rig)) rigs_.push_back(rig);
        RigFleet<T>::sort(records, rigs_);
    }

    // A backstop would spoil a bounce.
    static bool is_dead(const State<T>& state, u32 slot, u32 index) {
        const Collider<T>& wall = state.geometry.colliders[index];
        return mix(state.settings.restitution_mix, state.sims[slot].restitution, wall.restitution) == 0 &&
               greater(state.sim_kick(slot), state.kick_of(wall)) == 0;
    }

    // For a member that is too fast to have its walls listed. Only the narrow phase could judge the odd kinds.
    void search_for_backstops(const State<T>& state, u32 slot, T dt) {
        const BodySim<T>& sim = state.sims[slot];
        state.solid_colliders.each(
            sim.trajectory().swept(sim.radius, dt), solid_bits(state.sim_filter(slot).struck()), [&](u32 wall) {
                if (!sim.is(sim_projectile) &&
                    !state.geometry.colliders[wall].is(collider_one_way | collider_filled | collider_projectile) &&
                    state.sim_collides_with(slot, wall) && is_dead(state, slot, wall))
                    add_backstop(state, records, slot, {wall}, T(0), dt);
            });
    }

    // It also gives the members their backstops, and the flag `sim_in_rig`.
    void find_touches(State<T>& state, const NarrowPhase<T>& narrow, T dt, Arena& arena) {
        Arena::Scope memory(arena);
        u32* const rig_at = memory.borrow<u32>(state.sims.size());
        std::memset(rig_at, 0xff, state.sims.size() * sizeof(u32));
        for (const u32 index : records.loaded) {
            const Rig& rig = records.layout.rigs[index];
            for (const MemberRecord<T>& member : records.members.view().subspan(rig.first_member, rig.members)) {
                rig_at[member.slot] = index;
                state.sims[member.slot].flags |= sim_in_rig;
            }
        }
        const auto touch = [&](u32 slot, bool is_worked_on) {
            MemberRecord<T>& member = records.members[records.member_at(state, slot)];
            member.is_touched = records.rigs[rig_at[slot]].is_touched = true;
            member.is_worked_on |= is_worked_on;
        };
        for (u32 nth = 0; nth < narrow.balls.classes.size(); ++nth)
            for (const u32 lane : EachBit{narrow.balls.classes[nth].needs_solver}) {
                const Batch<T>& batch = state.ball_pairs.awake_batch(nth);
                const u32 a = batch.a[lane], b = batch.b[lane];
                if (rig_at[a] != none) touch(a, rig_at[a] != rig_at[b]);
                if (rig_at[b] != none) touch(b, rig_at[a] != rig_at[b]);
                if (rig_at[a] == rig_at[b] || !has_lane(narrow.balls.classes[nth].solver, lane)) continue;
                const u32 member = rig_at[a] != none ? a : b, other = a + b - member;
                if (state.sims[other].is(sim_massless)) add_backstop(state, records, member, {other, true}, T(0), dt);
            }
        for (u32 nth = 0; nth < narrow.walls.classes.size(); ++nth) {
            const PairClasses& classes = narrow.walls.classes[nth];
            const Batch<T>& batch = state.wall_pairs.awake_batch(nth);
            const u32 solved = u32{classes.needs_solver} | classes.hinged;
            for (const u32 lane : EachBit{solved | classes.toi}) {
                const u32 slot = batch.a[lane], wall = batch.b[lane];
                if (rig_at[slot] == none) continue;
                if (has_lane(solved, lane)) touch(slot, state.geometry.colliders[wall].does_work());
                if (has_lane(classes.solver, lane) || is_dead(state, slot, wall))
                    add_backstop(state, records, slot, {wall}, T(0), dt);
            }
        }
        for (const u32 body : state.registry.lists[buried_list])
            if (const Entry<T>& entry = state.registry[body]; is_dynamic(entry) && rig_at[entry.where] != none)
                touch(entry.where, true);
    }

    CAROM_NOINLINE void gather_touched(const SolverInput<T>& input, SolverGroups& groups) {
        list_rigs([&](u32 rig) {
            return records.rigs[rig].is_touched &&
                   input.tier.holds(records.first_slot(input.state, records.layout.rigs[rig]));
        });
        couplings_.clear(records.rigs.size());
        for (const u32 index : rigs_) {
            couplings_.add_rig(records, index, groups);
            const Rig& rig = records.layout.rigs[index];
            for (MemberRecord<T>& member : std::span(&records.members[rig.first_member], rig.members))
                member.tier = input.state.sims.tiers[member.slot];
        }
    }

    CAROM_NOINLINE void run(const SolverInput<T>& input, const SolverBodies<T>& bodies, Stage stage, u32 substep) {
        fleet_.each_batch(input.step.executor, [&]<RigNumber N>(RigBatch<N, T>& batch) {
            const CoupledBatch<N, T> coupled{batch, records, couplings_, input, bodies};
            switch (stage) {
            case Stage::prepare: coupled.prepare(); break;
            case Stage::lead: coupled.lead(substep); break;
            case Stage::follow: coupled.follow(substep); break;
            case Stage::finish: coupled.finish(); break;
            }
        });
    }

    bool any_awake_ = false;
    Buffer<u32> rigs_; // that are being flown
    RigFleet<T> fleet_;
    Couplings<T> couplings_;
};

} // namespace carom::detail::inline CAROM_ABI
