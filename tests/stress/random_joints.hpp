// The joints and drags of a random game. They draw numbers of their own, so a game that has none plays as if this were
// not there.
#pragma once

#include "support/parts.hpp"
#include "support/random.hpp"

#include <cstdint>
#include <vector>

namespace test {

template <class T> class RandomJoints {
public:
    using World = carom::World<T>;
    using Bodies = std::vector<carom::BodyId>; // some may be stale, and the calls with those are refused

    std::vector<carom::JointId> ids; // some are stale

    RandomJoints(std::uint64_t seed, double scale, Parts parts)
        : random_(~seed), scale_(scale), is_used_(parts == Parts::all && random_.chance(0.6)) {}

    // Always false in a game that has no joints.
    bool chance(double probability) { return is_used_ && random_.chance(probability); }

    void edit(World& world, Bodies& bodies) {
        if (bodies.empty()) return;
        if (random_.chance(0.05) && world.size() < 60) return add_rope(world, bodies);
        if (random_.chance(0.15)) return grab(world, pick(bodies));
        if (ids.empty() || (random_.chance(0.45) && world.joint_count() < 60))
            return ids.push_back(world.add_joint(joint(world, bodies)));
        change(world, bodies, pick(ids));
        std::erase_if(ids, [&](carom::JointId id) { return !world.joint(id) && random_.chance(0.3); });
    }

    // Before each step. A grab and a winch each go on for a while.
    void go_on(World& world) {
        if (chance(0.03)) grabbed_ = {};
        if (chance(0.03)) winched_ = {};
        if (grabbed_) {
            target_ += random_.direction<T>(0.3 * scale_);
            world.drag_to(grabbed_, target_, max_force_);
        }
        if (auto joint = world.joint(winched_)) {
            joint->length *= winch_ratio_;
            world.set_joint(winched_, *joint);
        }
    }

private:
    template <class Id> Id pick(const std::vector<Id>& among) { return among[random_.below(among.size())]; }
    T scaled(double low, double high) { return random_.log_uniform<T>(low * scale_, high * scale_); }

    // It may lie beyond the walls.
    carom::Vec2<T> spot() { return random_.point<T>(-12 * scale_, 12 * scale_); }

    carom::Joint<T> material() {
        return {.rope = random_.chance(0.4),
                .stiffness = random_.chance(0.35) ? random_.log_uniform<T>(0.1, 1e7) : 0,
                .damping = random_.chance(0.5) ? random_.log_uniform<T>(0.01, 1e3) : 0,
                .break_force = random_.chance(0.3) ? scaled(1, 1e4) : 0,
                .collide = random_.chance(0.7),
                .tag = random_.bits()};
    }

    // Most are as long as their ends are apart. Some are of the wrong length, and some are pins.
    carom::Joint<T> joint(const World& world, const Bodies& bodies) {
        carom::Joint<T> made = material();
        made.a = pick(bodies);
        made.b = random_.chance(0.7) ? pick(bodies) : carom::BodyId{};
        made.anchor = made.b ? spot() / T(4) : random_.chance(0.2) ? world.position(made.a) : spot();
        made.length = random_.chance(0.7) ? 0 : scaled(random_.chance(0.2) ? 1e-6 : 0.3, 20);
        return made;
    }

    // A row of new balls that hangs from a body. It may close a loop, and may lie across a wall.
    void add_rope(World& world, Bodies& bodies) {
        carom::Joint<T> link = material();
        link.b = pick(bodies);
        const T radius = scaled(0.1, 0.5);
        const carom::Vec2<T> pitch = random_.direction<T>(radius * random_.uniform<T>(1, 3));
        carom::Vec2<T> at = world.position(link.b);
        for (std::size_t left = 2 + random_.below(8); left > 0; --left, link.b = link.a) {
            at += pitch;
            const T mass = random_.chance(0.8) ? 1 : random_.log_uniform<T>(1e-2, 1e3);
            link.a = world.add_circle({.position = at, .radius = radius, .mass = mass, .restitution = T(0.3)});
            bodies.push_back(link.a);
            ids.push_back(world.add_joint(link));
        }
        link.b = pick(bodies);
        if (random_.chance(0.4)) ids.push_back(world.add_joint(link));
    }

    void grab(World& world, carom::BodyId body) {
        grabbed_ = body;
        target_ = spot();
        max_force_ = random_.chance(0.05) ? 0 : scaled(1, 1e6);
        world.drag_to(grabbed_, target_, max_force_);
    }

    void change(World& world, const Bodies& bodies, carom::JointId id) {
        carom::Joint<T> changed = world.joint(id).value_or(carom::Joint<T>{});
        switch (random_.below(6)) {
        case 0: world.remove_joint(id); return;
        case 1:
            winched_ = id;
            winch_ratio_ = random_.uniform<T>(0.9, 1.03);
            return;
        case 2: changed.break_force = scaled(0.01, 10); break;
        case 3: changed.collide = !changed.collide; break;
        case 4: changed.rope = !changed.rope; break;
        default: changed = joint(world, bodies);
        }
        world.set_joint(id, changed);
    }

    Random random_;
    double scale_;
    bool is_used_;
    carom::BodyId grabbed_;
    carom::Vec2<T> target_{};
    T max_force_ = 0;
    carom::JointId winched_;
    T winch_ratio_ = 1;
};

} // namespace test
