// Couples a batch of rigs to the solver's contacts. Only the members that have a contact are solver bodies.
//
// In each substep the rig goes first, with the impulses that the contacts gave in the substep before. The contacts then
// answer, each as if its member had only its own mass, and the rig spreads what they have changed.
#pragma once

#include <carom/detail/step/rigs/batch.hpp>
#include <carom/detail/step/solver/constraint_set.hpp>

namespace carom::detail::inline CAROM_ABI {

/// A contact keeps its normal for a whole slice, which would carry a member along the tangent of an arc, and then lift
/// it for nothing. So the solver is shown a member on an arc in a frame that turns with it, in which the arc is
/// straight.
struct ArcFrame {
    Vec2<double> center{}, velocity{}; // of the arc, as the slice began
    Vec2<double> start{};              // the member's offset from the centre then

    /// The rotation from that frame to the world, for a member at `position`.
    [[nodiscard]] Vec2<double> turn_at(Vec2<double> position, double time) const {
        const Vec2<double> offset = position - center - velocity * time;
        const Vec2<double> turn = normalized(Vec2<double>{dot(start, offset), cross(start, offset)});
        return turn != Vec2<double>{} ? turn : Vec2<double>{1, 0};
    }

    /// How far the member has moved in that frame.
    [[nodiscard]] Vec2<double> displacement(Vec2<double> position, double time) const {
        const Vec2<double> offset = position - center - velocity * time;
        const Vec2<double> outward = normalized(start);
        const double side = cross(outward, offset) < 0 ? -1 : 1;
        const double along = mul(side, length(normalized(offset) - outward), length(offset));
        return velocity * time + outward * (length(offset) - length(start)) + perp(outward) * along;
    }
};

/// A member with a contact.
template <Scalar T> struct Coupling {
    u32 node, slot;
    Vec2<T> written{};      // the biased velocity that the rig gave it in this substep
    Vec2<T> displaced{};    // likewise b x
    Vec2<double> push{};    // the change of velocity that its contacts give it in a substep
    double work = 0;        // that they have done, over its mass
    bool is_on_arc = false; // then the three vectors above are in this frame, which has been turned this far
    ArcFrame frame{};
    Vec2<double> turn{1, 0};

    [[nodiscard]] CAROM_INLINE Vec2<double> to_world(Vec2<double> vector) const {
        return is_on_arc ? rotate(vector, turn) : vector;
    }
};

/// The couplings of one tier, rig by rig.
template <Scalar T> class Couplings {
public:
    void clear(u32 rig_count) {
        all_.clear();
        ranges_.resize(rig_count);
    }

    void add_rig(const RigRecords<T>& records, u32 index, SolverGroups& groups) {
        const Rig& rig = records.layout.rigs[index];
        const u32 first = all_.size();
        for (u32 node = 0; node < rig.members; ++node) {
            const MemberRecord<T>& member = records.members[rig.first_member + node];
            if (!member.is_touched) continue;
            all_.push_back({node, member.slot});
            groups.add(member.slot);
        }
        ranges_[index] = {first, all_.size() - first};
    }

    std::span<Coupling<T>> of(u32 rig) { return {all_.data() + ranges_[rig].first, ranges_[rig].count}; }

private:
    struct Range {
        u32 first, count;
    };

    Buffer<Coupling<T>> all_;
    Buffer<Range> ranges_; // by rig
};

/// A batch in the solve of one tier.
template <RigNumber N, Scalar T> struct CoupledBatch {
    RigBatch<N, T>& batch;
    RigRecords<T>& records;
    Couplings<T>& couplings;
    const SolverInput<T>& input;
    const SolverBodies<T>& bodies;

    /// After the contacts' warm start. A member that the solver takes to be heavier is so in its rig too.
    CAROM_NOINLINE void prepare() const {
        batch.board(0, 0, 0);
        each_coupling([&](u32 lane, Coupling<T>& coupling) {
            const BodySim<T>& sim = input.state.sims[coupling.slot];
            const SolverBody<T> body = bodies[coupling.slot];
            const T lightness = body.inverse_mass() / sim.inverse_mass;
            const Vec2<T> planned = sim.velocity + sim.acceleration * mul(input.tier.soft.h, lightness);
            coupling.push = precise(body.biased_velocity() - planned);
            find_arc(lane, coupling);
            if (lightness == 1) return;
            VectorOf<N>& pull = batch.model.forces[coupling.node].pull;
            put_lane(pull, lane, lane_of<Vec2<double>>(pull, lane) * precise(lightness));
            put_lane(batch.model.masses[coupling.node], lane, 1 / precise(body.inverse_mass()));
        });
        batch.begin_slice(h(), dt());
    }

    /// Before the contacts' pass. It overwrites whatever the solver had made of its bodies since the last.
    CAROM_NOINLINE void lead(u32 substep) const {
        const double time = mul(h(), substep);
        each_coupling([&](u32 lane, Coupling<T>& coupling) {
            auto& node = batch.model.nodes[coupling.node];
            const Vec2<double> position = lane_of<Vec2<double>>(node.position, lane);
            Vec2<double> moved = position - precise(input.state.sims[coupling.slot].position);
            if (coupling.is_on_arc) {
                // A push along the normal of the middle of the substep does no work.
                const Vec2<double> middle = position + lane_of<Vec2<double>>(node.velocity, lane) * half(h());
                coupling.turn = coupling.frame.turn_at(middle, time + half(h()));
                moved = coupling.frame.displacement(position, time);
            }
            put_lane(node.push, lane, coupling.to_world(coupling.push));
            coupling.displaced = rounded<T>(moved * precise(input.tier.soft.bias_rate));
        });
        batch.advance_from(time, h(), dt(), substep == 0);
        each_coupling([&](u32 lane, Coupling<T>& coupling) {
            const auto& node = batch.model.nodes[coupling.node];
            Vec2<double> velocity = lane_of<Vec2<double>>(node.velocity, lane);
            if (coupling.is_on_arc) {
                coupling.turn = coupling.frame.turn_at(lane_of<Vec2<double>>(node.position, lane), time + h());
                velocity = coupling.frame.velocity +
                           rotate(velocity - coupling.frame.velocity, {coupling.turn.x, -coupling.turn.y});
            }
            coupling.written = rounded<T>(velocity) + coupling.displaced;
            bodies.biased_velocity[coupling.slot].linear = coupling.written;
            bodies.scaled_displacement[coupling.slot].linear = coupling.displaced;
        });
    }

    /// After it. A firm tier has more substeps than there are knots.
    CAROM_NOINLINE void follow(u32 substep) const {
        RigModel<N>& model = batch.model;
        bool any_changed = false;
        each_coupling([&](u32 lane, Coupling<T>& coupling) {
            const Vec2<double> change = precise(bodies[coupling.slot].biased_velocity() - coupling.written);
            if (change != Vec2<double>{} && !std::exchange(any_changed, true))
                for (u32 node = 0; node < model.shape.members; ++node)
                    model.nodes[node].step = model.nodes[node].velocity;
            VectorOf<N>& velocity = model.nodes[coupling.node].velocity;
            const Vec2<double> after = lane_of<Vec2<double>>(velocity, lane) + coupling.to_world(change);
            put_lane(velocity, lane, after);
            coupling.push += change;
            coupling.work += dot(coupling.to_world(coupling.push), after);
        });
        if (any_changed) take_contact_impulses(model, h());

        const u32 substeps = input.tier.soft.substeps;
        const u32 knot = (substep + 1) * records.substeps / substeps;
        if (knot > substep * records.substeps / substeps)
            batch.write_knot(knot, substep + 1 < substeps ? mul(h(), substep + 1) : dt());
    }

    /// After every other set has finished.
    CAROM_NOINLINE void finish() const {
        batch.write_loads();
        bool any_moved = false;
        each_coupling([&](u32 lane, const Coupling<T>& coupling) {
            const u32 rig = batch.rigs()[lane];
            const MemberRecord<T>& member = records.members[records.layout.rigs[rig].first_member + coupling.node];
            if (member.is_worked_on) records.rigs[rig].allowance += greater(mul(member.mass, coupling.work), 0);
            any_moved |= shift_of(coupling) != Vec2<double>{};
        });
        if (any_moved) undo_overlap();
    }

private:
    [[nodiscard]] double dt() const { return precise(input.step.dt); }
    [[nodiscard]] double h() const { return dt() / input.tier.soft.substeps; }

    template <class Visit> CAROM_INLINE void each_coupling(const Visit& visit) const {
        for (u32 lane = 0; lane < batch.rigs().size(); ++lane)
            for (Coupling<T>& coupling : couplings.of(batch.rigs()[lane])) visit(lane, coupling);
    }

    // It goes by the nearest wall.
    void find_arc(u32 lane, Coupling<T>& coupling) const {
        const Rig& rig = records.layout.rigs[batch.rigs()[lane]];
        const Obstacle nearest = records.members[rig.first_member + coupling.node].backstops[0];
        if (nearest.index == none || nearest.is_sim) return;
        const Wall<T>& wall = input.state.geometry.colliders[nearest.index].wall;
        if (!wall.is_arc()) return;
        const Vec2<double> center = precise(wall.capsule.origin);
        coupling.is_on_arc = true;
        coupling.frame = {center, precise(wall.capsule.velocity),
                          precise(input.state.sims[coupling.slot].position) - center};
    }

    // How far the other sets have moved a member with no velocity. A correction is capped as chords.hpp caps it.
    [[nodiscard]] Vec2<double> shift_of(const Coupling<T>& coupling) const {
        const Vec2<T> correction = bodies.effects[coupling.slot].correction;
        const T most = mul(tuning::most_correction<T>, input.state.sims[coupling.slot].radius);
        return precise(correction * lesser(most / (taxicab(correction) + Limits<T>::tiny), 1) +
                       (bodies.scaled_displacement[coupling.slot].linear - coupling.displaced) /
                           input.tier.soft.bias_rate);
    }

    // Those moves go through the joints, and are spread evenly over the knots.
    void undo_overlap() const {
        RigModel<N>& model = batch.model;
        measure(model);
        respond(model, true, [&] {
            each_coupling([&](u32 lane, const Coupling<T>& coupling) {
                put_lane(model.matrix[coupling.node], lane,
                         shift_of(coupling) * lane_of<double>(model.masses[coupling.node], lane));
            });
        });
        limit_swing(model);
        for (u32 lane = 0; lane < batch.rigs().size(); ++lane) {
            const u32 index = batch.rigs()[lane];
            const Rig& rig = records.layout.rigs[index];
            for (u32 knot = 1; knot < records.rigs[index].knots; ++knot) {
                const double share = records.time(index, knot) / dt();
                NodeMotion<double>* const motions = records.motions(rig, knot);
                for (u32 node = 0; node < rig.members; ++node)
                    motions[node].position += lane_of<Vec2<double>>(model.matrix[node], lane) * share;
            }
        }
    }
};

} // namespace carom::detail::inline CAROM_ABI
