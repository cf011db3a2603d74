// The validator names each kind of damage. The random games show that it finds none in a sound world.
#include "support/invariants.hpp"
#include "support/support.hpp"

#include <carom/detail/store/validate/invariants.hpp>

#include <string>

using namespace carom::detail;

namespace {

// A world with some of everything, and the indices of its notable bodies.
struct Scene {
    carom::World<float> world{{.gravity = {0, -10}}};
    u32 floor = world.add_chain({{-90, 0}, {0, 0}, {90, 0}}, false).index();
    u32 peg = world.add_circle({.position = {-20, 9}, .mass = 0}).index();
    u32 zone = world.add_circle({.position = {-10, 0.5f}, .mass = 0, .sensor = true}).index();
    u32 sleeper = world.add_circle({.position = {-10, 0.5f}, .restitution = 0}).index();
    u32 other_sleeper = world.add_circle({.position = {-10, 1.5f}, .restitution = 0}).index();
    u32 paddle = world.add_line({.b = {1, 0}, .position = {-40, 9}, .angular_velocity = 1}).index();
    u32 ball = 0; // awake, and in a row of others that touch
    u32 free_id = 0;

    Scene() {
        for (int step = 0; step < 120; ++step) world.step(1.0f / 60);
        for (int i = 0; i < 99; ++i)
            ball = world.add_circle({.position = {0.9f * static_cast<float>(i), 0.5f}, .restitution = 0}).index();
        const carom::BodyId gone = world.add_circle({.position = {0, 50}, .linear_damping = 1});
        world.remove(gone);
        free_id = gone.index();
        world.step(1.0f / 60);
    }
};

std::string verdict(const State<float>& state, Origin origin = Origin::genuine) {
    const char* const name = first_broken_invariant(state, origin);
    return name != nullptr ? name : "sound";
}

// Appends a patch batch that repeats the list's first pair.
template <PairKind Kind> void repeat_pair(PairList<float>& list) {
    Batch<float> batch{};
    batch.empty_all<Kind>(list.batches[0].a[0]);
    batch.b.set(0, list.batches[0].b[0]);
    list.awake.push_back(list.batches.size());
    list.batches.push_back(batch);
}

} // namespace

// Makes one change to a copy `s` of the sound state.
#define CHECK_NAMED(name, ...)                                                                                         \
    do {                                                                                                               \
        s = sound;                                                                                                     \
        __VA_ARGS__;                                                                                                   \
        CHECK(verdict(s) == (name));                                                                                   \
    } while (false)

TEST_CASE("the validator names damage to the registry, the sims and the geometry") {
    const Scene scene;
    const State<float>& sound = WorldAccess::state(scene.world);
    REQUIRE(verdict(sound) == "sound");
    const u32 ball = sound.registry[scene.ball].where;
    const u32 sleeper = sound.registry[scene.sleeper].where;
    const u32 segment = sound.first_collider(sound.registry[scene.floor]);
    REQUIRE(sound.sims[sleeper].is(sim_asleep));
    State<float> s;

    CHECK_NAMED("column sizes", s.sims.angles.pop_back());
    CHECK_NAMED("column sizes", s.traits.pop_back());
    CHECK_NAMED("free and retired ids", s.registry.vacant.clear());
    CHECK_NAMED("free and retired ids", s.registry.vacant.push_back(scene.ball));
    CHECK_NAMED("free and retired ids", s.registry.retired.push_back(scene.free_id));
    CHECK_NAMED("free and retired ids", ++s.registry.live);
    CHECK_NAMED("slots and the registry", s.registry[scene.ball].where = 1'000'000);
    CHECK_NAMED("slots and the registry", s.sims.bodies[ball] = scene.sleeper);
    CHECK_NAMED("slots and the registry", s.sims.vacant.pop_back());
    CHECK_NAMED("geometry and the registry", s.registry[scene.peg].where = s.registry[scene.zone].where);
    CHECK_NAMED("geometry and the registry", s.geometry.lines.add({}));
    CHECK_NAMED("collider chains", s.geometry.colliders[segment].next = segment);
    CHECK_NAMED("collider chains", s.geometry.colliders[segment].next = none);
    CHECK_NAMED("collider chains", s.geometry.colliders[segment].body = scene.paddle);
    CHECK_NAMED("consumed flags", s.sims[ball].flags |= sim_consumed);
    CHECK_NAMED("consumed flags", s.geometry.colliders[segment].flags |= collider_consumed);
    CHECK_NAMED("filters and masses", s.registry[scene.floor].filter.mask = 1);
    CHECK_NAMED("filters and masses", s.registry[scene.ball].filter.massless = true);
    CHECK_NAMED("collider flags and poses", s.geometry.colliders[segment].flags |= collider_one_way);
    CHECK_NAMED("collider flags and poses", s.geometry.colliders[segment].wall.capsule.origin.y += 1);
    CHECK_NAMED("sim flags", s.sims[ball].flags |= sim_projectile);
    CHECK_NAMED("inverse masses", s.sims[sleeper].inverse_mass = 1);
    CHECK_NAMED("awake lanes and counts", s.sims.count_awake(ball, false));
    CHECK_NAMED("awake lanes and counts", --s.sims.asleep);
    CHECK_NAMED("sleeper rings", s.next_in_island[scene.sleeper] = scene.ball);
    CHECK_NAMED("sleeper rings", s.next_in_island[scene.other_sleeper] = scene.other_sleeper);
    CHECK_NAMED("sleepers at rest", s.sims[sleeper].spin = 1);
    CHECK_NAMED("body lists", s.registry.lists[driven_list].push_back(scene.paddle));
    CHECK_NAMED("body list bits", s.registry.lists[edited_list].push_back(scene.ball));
    CHECK_NAMED("bodies missing from lists", s.registry.prune(driven_list, [](u32) { return false; }));
    CHECK_NAMED("bodies missing from lists", s.traits[scene.ball].force.x = 1);
    CHECK_NAMED("leftover traits and targets", s.traits[scene.free_id].linear_damping = 1);
    CHECK_NAMED("feature counts", s.features.chains = 0);
    CHECK_NAMED("feature counts", s.sims[ball].friction = 1);
    CHECK_NAMED("filter summary", s.features.solid_masks = 0);
    CHECK_NAMED("solver values of sims", s.sims.tiers[ball] = 99);
}

TEST_CASE("the validator names damage to the broadphase, the pairs and the overlaps") {
    const Scene scene;
    const State<float>& sound = WorldAccess::state(scene.world);
    const u32 ball = sound.registry[scene.ball].where;
    const u32 peg = sound.first_collider(sound.registry[scene.peg]);
    const u64 overlap = ordered_key(scene.zone, scene.sleeper);
    REQUIRE(sound.is_overlap_open(overlap));
    State<float> s;

    CHECK_NAMED("marks", s.sims.marks.add(ball, mark_moved));
    CHECK_NAMED("unlisted marks", s.sims.marks.of[ball] = mark_impulses_stale);
    CHECK_NAMED("times and margins", s.pair_status.query_margin = -1);
    CHECK_NAMED("broadphase structure", s.sim_proxies.grid.items[0] = s.sim_proxies.grid.items[1]);
    CHECK_NAMED("broadphase structure", ++s.solid_colliders.size);
    CHECK_NAMED("broadphase lookups", ++s.sim_proxies.grid.cells[0]);
    CHECK_NAMED("broadphase lookups", ++s.solid_colliders.forest.live);
    CHECK_NAMED("broadphase lookups", std::swap(s.sim_proxies.places[0], s.sim_proxies.places[1]));
    CHECK_NAMED("proxy sets", s.sim_proxies.remove(ball));
    CHECK_NAMED("proxy sets", s.sensor_colliders.put(peg, {{}, {}, 1}, 1));
    CHECK_NAMED("proxy bounds", s.sims[ball].position.y += 1);
    CHECK_NAMED("proxy bounds", s.solid_colliders.put(peg, {{-20, 9}, {-20, 9}, 0.49f}, s.collider_filter(peg).bits()));
    CHECK_NAMED("proxy bounds", s.sim_proxies.grid.layers[0].bounds = {});
    CHECK_NAMED("pair lists", s.ball_pairs.batches[0].b.set(0, s.sims.size()));
    CHECK_NAMED("pair lists", s.wall_pairs.batches[0].a.set(0, s.sims.vacant[0]));
    CHECK_NAMED("contacts", s.ball_pairs.contacts.clear());
    CHECK_NAMED("contacts", s.ball_pairs.contacts[0] = {.met = 0, .open = 1});
    CHECK_NAMED("ball pair count", --s.pair_status.ball_pairs);
    CHECK_NAMED("repeated ball pairs", repeat_pair<PairKind::ball>(s.ball_pairs), ++s.pair_status.ball_pairs,
                s.ball_pairs.contacts.push_back({}));
    CHECK_NAMED("repeated wall pairs", repeat_pair<PairKind::wall>(s.wall_pairs), s.wall_pairs.contacts.push_back({}));
    CHECK_NAMED("awake ball batches", s.ball_pairs.awake.clear());
    CHECK_NAMED("awake wall batches", s.wall_pairs.awake.clear());
    CHECK_NAMED("sound", s.wall_pairs.awake.clear(), s.awake_batches_stale = true);
    CHECK_NAMED("has_contact_dv", s.has_contact_dv = false);
    CHECK_NAMED("overlap order", s.overlaps.push_back(overlap));
    CHECK_NAMED("overlapped flags", s.registry[scene.sleeper].overlapped = false);
    CHECK_NAMED("event delivery", ++s.events.delivered);
}

TEST_CASE("the validator names damage to joints and drags") {
    carom::World<float> world;
    const carom::BodyId hub = world.add_circle({});
    const carom::BodyId ball = world.add_circle({.position = {2, 0}});
    const carom::BodyId peg = world.add_circle({.position = {4, 0}, .mass = 0});
    const carom::BodyId wall = world.add_line({.a = {0, 9}, .b = {1, 9}});
    const u32 rod = world.add_joint({.a = ball, .b = hub}).index();
    const u32 rope = world.add_joint({.a = hub, .b = wall, .rope = true}).index();
    const carom::JointId gone = world.add_joint({.a = hub});
    world.remove_joint(gone);
    world.drag_to(hub, {}, 1);
    const State<float>& sound = WorldAccess::state(world);
    REQUIRE(verdict(sound) == "sound");
    State<float> s;

    CHECK_NAMED("joint ids", s.joints.vacant.clear());
    CHECK_NAMED("joint ids", s.joints.vacant.push_back(rod));
    CHECK_NAMED("joint ids", s.joints[rod].generation = 0);
    CHECK_NAMED("joint counts", ++s.joints.live);
    CHECK_NAMED("joint counts", s.joints[rope].joint.collide = false);
    CHECK_NAMED("joint ends", s.joints[rod].joint.a = wall);
    CHECK_NAMED("joint ends", s.joints[rod].joint.a = hub);
    CHECK_NAMED("joint ends", ++s.registry[wall.index()].generation);
    CHECK_NAMED("joint lists", s.joints[rod].joint.a = peg);
    CHECK_NAMED("joint lists", s.joints.first_ends[ball.index()] = none);
    CHECK_NAMED("joint lists", s.joints[rod].ends[1].previous = none);
    CHECK_NAMED("joint lists", s.joints[rod].ends[0].next = 2 * rod);
    CHECK_NAMED("joint loads", s.joints[rod].load.tension = HUGE_VALF);
    CHECK_NAMED("joint loads", s.joints[gone.index()].load.force = 1);
    CHECK_NAMED("drags", s.joints.drags.clear());
    CHECK_NAMED("drags", s.joints.drag_places.clear());
    CHECK_NAMED("drags", s.joints.drags[0].body = ball);
}

TEST_CASE("the validator names a joint between islands, and a drag on a sleeper") {
    carom::World<float> world;
    const carom::BodyId left = world.add_circle({});
    const carom::BodyId right = world.add_circle({.position = {2, 0}});
    const carom::BodyId loner = world.add_circle({.position = {9, 0}});
    const carom::BodyId runner = world.add_circle({.position = {20, 0}, .velocity = {1, 0}});
    const u32 rod = world.add_joint({.a = left, .b = right}).index();
    for (int step = 0; step < 120; ++step) world.step(1.0f / 60);
    const State<float>& sound = WorldAccess::state(world);
    REQUIRE((verdict(sound) == "sound" && world.asleep(left) && world.asleep(loner)));
    State<float> s;

    for (const carom::BodyId other : {loner, runner})
        CHECK_NAMED("islands of rigs", s.joints.detach(rod), s.joints.attach(rod, {.a = left, .b = other}));
    CHECK_NAMED("islands of rigs", s.joints.drags.push_back({loner}), s.joints.drag_places.assign(3, none),
                s.joints.drag_places[loner.index()] = 0);
}

#undef CHECK_NAMED

TEST_CASE("a forged state is held only to what load checks") {
    State<float> state = WorldAccess::state(Scene().world);
    ++state.pair_status.ball_pairs;
    CHECK(verdict(state, Origin::forged) == "sound");
    ++state.sims.awake;
    CHECK(verdict(state, Origin::forged) == "awake lanes and counts");
}

TEST_CASE("the random games' helper throws for a broken world") {
    Scene scene;
    State<float> state = WorldAccess::state(scene.world);
    ++state.features.spin_braked;
    WorldAccess::replace(scene.world, std::move(state));
    CHECK_THROWS_WITH_AS(test::require_invariants(scene.world, "now"), "the invariant \"feature counts\" is broken now",
                         test::BrokenInvariant);
}
