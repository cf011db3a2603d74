// Box2D 3.1 or later as a scene's engine, on the settings that suit each scene best.
#pragma once

#include "scenes/engine.hpp"

#include <box2d/box2d.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <span>
#include <vector>

namespace peers {

class Box2D3 {
public:
    using Id = b2BodyId;
    using Vec = scenes::Vec;

    struct Options {
        int workers = 1; ///< More than one uses Box2D's own scheduler, which came with 3.2.

        /// If above 0, Box2D takes this many sub-steps with the stiffest contacts and joints that they allow, and
        /// keeps its default restitution threshold and speed cap. So 4 gives its default settings.
        int substeps = 0;

        /// Raises the sub-steps of the best settings to this many, and changes nothing else.
        int least_substeps = 1;
    };

    Box2D3(const scenes::WorldSetup& setup, const Options& options)
        : setup_(setup), substeps_(std::max(setup.packed ? 4 : 1, options.least_substeps)) {
        b2SetLengthUnitsPerMeter(setup.length_unit);
        b2WorldDef def = b2DefaultWorldDef();
        def.gravity = setup.gravity.as<b2Vec2>();
        def.enableSleep = false;
        if (options.substeps > 0) {
            substeps_ = options.substeps;
            // Box2D caps the frequency of its contacts at an eighth of the rate of its sub-steps.
            def.contactHertz = static_cast<float>(substeps_ * scenes::frames_per_second) / 8;
        } else {
            def.restitutionThreshold = 0;
            def.maximumLinearSpeed = 1e6f;
        }
        def.workerCount = options.workers;
        world_ = b2CreateWorld(&def);
        const b2BodyDef ground = b2DefaultBodyDef();
        ground_ = b2CreateBody(world_, &ground);
    }
    Box2D3(const Box2D3&) = delete;
    Box2D3& operator=(const Box2D3&) = delete;
    ~Box2D3() { b2DestroyWorld(world_); }

    [[nodiscard]] b2WorldId world() const { return world_; }

    Id add_disc(const scenes::Disc& disc) {
        b2BodyDef def = b2DefaultBodyDef();
        def.type = disc.mass > 0 ? b2_dynamicBody : disc.velocity == Vec{} ? b2_staticBody : b2_kinematicBody;
        def.position = {disc.position.x, disc.position.y};
        def.linearVelocity = disc.velocity.as<b2Vec2>();
        def.linearDamping = disc.damping;
        def.isBullet = disc.fast;
        def.allowFastRotation = true;
        const b2BodyId body = b2CreateBody(world_, &def);

        b2ShapeDef shape = shape_def();
        shape.userData = reinterpret_cast<void*>(std::uintptr_t{disc.tag});
        shape.density = disc.mass / (std::numbers::pi_v<float> * disc.radius * disc.radius);
        shape.filter.categoryBits = disc.category;
        shape.filter.maskBits = disc.mask;
        shape.filter.groupIndex = -static_cast<int>(disc.group);
        shape.isSensor = disc.sensor;
        shape.enableSensorEvents = setup_.sensors;
        const b2Circle circle{{0, 0}, disc.radius};
        b2CreateCircleShape(body, &shape, &circle);
        return body;
    }

    void add_joint(Id a, Id b, const scenes::Link& link) {
        b2DistanceJointDef def = b2DefaultDistanceJointDef();
        def.length = link.length;
        def.enableSpring = link.rope || link.stiffness > 0;
        if (link.rope) {
            // A rope is a limit on a spring of no stiffness.
            def.enableLimit = true;
            def.maxLength = link.length;
        } else if (link.stiffness > 0) {
            const float mass = 1 / (inverse_mass(a) + inverse_mass(b));
            def.hertz = std::sqrt(link.stiffness / mass) / (2 * std::numbers::pi_v<float>);
            def.dampingRatio = link.damping / (2 * std::sqrt(link.stiffness * mass));
        }
        connect(def, a, b);
        b2CreateDistanceJoint(world_, &def);
    }

    void add_wall(Vec a, Vec b) {
        const b2ShapeDef shape = shape_def();
        const b2Segment segment{a.as<b2Vec2>(), b.as<b2Vec2>()};
        b2CreateSegmentShape(ground_, &shape, &segment);
    }

    /// A chain of Box2D's holds what is on its right, and an open one has a point past each end that only smooths it.
    Id add_chain(std::span<const Vec> points, bool closed) {
        std::vector<b2Vec2> reversed;
        for (auto point = points.rbegin(); point != points.rend(); ++point) reversed.push_back(point->as<b2Vec2>());
        if (!closed) {
            reversed.insert(reversed.begin(), (points.back() * 2 - points[points.size() - 2]).as<b2Vec2>());
            reversed.push_back((points[0] * 2 - points[1]).as<b2Vec2>());
        }
        const b2BodyDef def = b2DefaultBodyDef();
        const b2BodyId body = b2CreateBody(world_, &def);
        const b2SurfaceMaterial material = shape_def().material;
        b2ChainDef chain = b2DefaultChainDef();
        chain.points = reversed.data();
        chain.count = static_cast<int>(reversed.size());
        chain.materials = &material;
        chain.materialCount = 1;
        chain.isLoop = closed;
        b2CreateChain(body, &chain);
        return body;
    }

    void add_ring(float radius, float spin) { set_spin(add_chain(scenes::ring_corners(radius), true), spin); }

    static void remove(Id id) { b2DestroyBody(id); }
    static Vec position(Id id) { return carom::vec2(b2Body_GetPosition(id)); }
    static Vec velocity(Id id) { return carom::vec2(b2Body_GetLinearVelocity(id)); }
    static void set_position(Id id, Vec to) { b2Body_SetTransform(id, {to.x, to.y}, b2Rot_identity); }
    static void set_velocity(Id id, Vec velocity) { b2Body_SetLinearVelocity(id, velocity.as<b2Vec2>()); }

    static void set_spin(Id id, float spin) {
        b2Body_SetType(id, b2_kinematicBody);
        b2Body_SetAngularVelocity(id, spin);
    }

    void step_by(float seconds) {
        // Shapes that were added one by one leave a worse tree than one built from all of them.
        if (!stepped_) b2World_RebuildStaticTree(world_);
        stepped_ = true;
        b2World_Step(world_, seconds, substeps_);
    }

    template <class OnEnter> void step(OnEnter on_enter) {
        step_by(scenes::dt);
        const b2SensorEvents events = b2World_GetSensorEvents(world_);
        for (int index = 0; index < events.beginCount; ++index) {
            const b2SensorBeginTouchEvent& event = events.beginEvents[index];
            on_enter(tag(event.sensorShapeId), tag(event.visitorShapeId));
        }
    }

private:
    static std::uint32_t tag(b2ShapeId shape) {
        return static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(b2Shape_GetUserData(shape)));
    }

    static float inverse_mass(Id id) { return b2Body_GetType(id) == b2_dynamicBody ? 1 / b2Body_GetMass(id) : 0; }

    /// Box2D 3.2 moved what all joints share into `base`, and gave it a frequency. That is capped at a quarter of the
    /// rate of the sub-steps, which at 4 sub-steps is its default.
    template <class Def> void connect(Def& def, Id a, Id b) const {
        const auto set_ends = [&](auto& shared) {
            shared.bodyIdA = a;
            shared.bodyIdB = b;
            shared.collideConnected = def.enableSpring;
        };
        if constexpr (requires { def.base; }) {
            set_ends(def.base);
            def.base.constraintHertz = static_cast<float>(substeps_ * scenes::frames_per_second) / 4;
        } else {
            set_ends(def);
        }
    }

    [[nodiscard]] b2ShapeDef shape_def() const {
        b2ShapeDef def = b2DefaultShapeDef();
        def.material.restitution = setup_.material.restitution;
        def.material.friction = setup_.material.friction;
        def.material.rollingResistance = setup_.material.rolling_resistance;
        def.invokeContactCreation = false;
        return def;
    }

    scenes::WorldSetup setup_;
    int substeps_;
    b2WorldId world_{};
    b2BodyId ground_{};
    bool stepped_ = false;
};

} // namespace peers
