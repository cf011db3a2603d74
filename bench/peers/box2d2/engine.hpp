// Box2D 2.4 as a scene's engine. Its cap of 2 units of travel a step is fixed when it is compiled, so
// lengths are turned into metres on the way in, and back on the way out.
#pragma once

#include "scenes/engine.hpp"

#include <box2d/box2d.h>

#include <cstdint>
#include <numbers>
#include <utility>
#include <vector>

namespace peers {

class Box2D2 : b2ContactListener {
public:
    using Id = b2Body*;
    using Vec = scenes::Vec;

    struct Options {};

    Box2D2(const scenes::WorldSetup& setup, const Options& /*options*/)
        : material_(setup.material), length_unit_(setup.length_unit), world_(to_metres(setup.gravity)) {
        world_.SetAllowSleeping(false);
        if (setup.sensors) world_.SetContactListener(this);
        const b2BodyDef ground;
        ground_ = world_.CreateBody(&ground);
    }

    Id add_disc(const scenes::Disc& disc) {
        b2BodyDef def;
        def.type = disc.mass > 0 ? b2_dynamicBody : disc.velocity == Vec{} ? b2_staticBody : b2_kinematicBody;
        def.position = to_metres(disc.position);
        def.linearVelocity = to_metres(disc.velocity);
        def.linearDamping = disc.damping;
        def.bullet = disc.fast;
        b2Body* body = world_.CreateBody(&def);

        b2CircleShape circle;
        circle.m_radius = disc.radius / length_unit_;
        b2FixtureDef fixture = fixture_def(circle);
        fixture.userData.pointer = disc.tag;
        fixture.density = disc.mass / (std::numbers::pi_v<float> * circle.m_radius * circle.m_radius);
        fixture.filter.categoryBits = static_cast<std::uint16_t>(disc.category);
        fixture.filter.maskBits = static_cast<std::uint16_t>(disc.mask);
        fixture.isSensor = disc.sensor;
        body->CreateFixture(&fixture);
        return body;
    }

    void add_wall(Vec a, Vec b) { add_edge(*ground_, a, b); }

    void add_ring(float radius, float spin) {
        b2BodyDef def;
        def.type = b2_kinematicBody;
        def.angularVelocity = spin;
        b2Body* body = world_.CreateBody(&def);
        const auto corners = scenes::ring_corners(radius);
        Vec previous = corners.back();
        for (const Vec corner : corners) add_edge(*body, std::exchange(previous, corner), corner);
    }

    void remove(Id body) { world_.DestroyBody(body); }
    [[nodiscard]] Vec position(Id body) const { return from_metres(body->GetPosition()); }
    [[nodiscard]] Vec velocity(Id body) const { return from_metres(body->GetLinearVelocity()); }
    void set_position(Id body, Vec position) const { body->SetTransform(to_metres(position), 0); }
    void set_velocity(Id body, Vec velocity) const { body->SetLinearVelocity(to_metres(velocity)); }

    template <class OnEnter> void step(OnEnter on_enter) {
        // The counts that Box2D's manual suggests.
        constexpr int velocity_iterations = 8;
        constexpr int position_iterations = 3;
        enters_.clear();
        world_.Step(scenes::dt, velocity_iterations, position_iterations);
        for (const auto& [sensor, other] : enters_) on_enter(sensor, other);
    }

private:
    [[nodiscard]] b2Vec2 to_metres(Vec v) const { return (v / length_unit_).as<b2Vec2>(); }
    [[nodiscard]] Vec from_metres(b2Vec2 v) const { return carom::vec2(v) * length_unit_; }

    void add_edge(b2Body& body, Vec a, Vec b) const {
        b2EdgeShape edge;
        edge.SetTwoSided(to_metres(a), to_metres(b));
        const b2FixtureDef fixture = fixture_def(edge);
        body.CreateFixture(&fixture);
    }

    void BeginContact(b2Contact* contact) override {
        b2Fixture* sensor = contact->GetFixtureA();
        b2Fixture* other = contact->GetFixtureB();
        if (other->IsSensor()) std::swap(sensor, other);
        if (sensor->IsSensor()) enters_.emplace_back(sensor->GetUserData().pointer, other->GetUserData().pointer);
    }

    [[nodiscard]] b2FixtureDef fixture_def(const b2Shape& shape) const {
        b2FixtureDef def;
        def.shape = &shape;
        def.restitution = material_.restitution;
        def.restitutionThreshold = 0;
        def.friction = material_.friction;
        return def;
    }

    scenes::Material material_;
    float length_unit_;
    b2World world_;
    b2Body* ground_ = nullptr;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> enters_;
};

} // namespace peers
