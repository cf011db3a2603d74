// Chipmunk 7 as a scene's engine. It has no continuous collision, so fast discs may leave a box.
#pragma once

#include "scenes/engine.hpp"

#include <chipmunk/chipmunk.h>

#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

namespace peers {

class Chipmunk {
public:
    struct Id {
        cpBody* body;
        cpShape* shape;
    };
    using Vec = scenes::Vec;

    struct Options {
        bool spatial_hash = false; ///< In place of its tree. Which is faster depends on the scene.
    };

    Chipmunk(const scenes::WorldSetup& setup, const Options& options)
        : material_(setup.material), space_(cpSpaceNew()) {
        cpSpaceSetGravity(space_, widen(setup.gravity));
        cpSpaceSetCollisionSlop(space_, 0.005);
        // Cells two discs wide, and two of them a disc, ran these scenes faster than finer or coarser ones.
        if (options.spatial_hash) {
            cpSpaceUseSpatialHash(space_, 4 * setup.typical_radius, static_cast<int>(2 * setup.disc_count));
        }
        cpCollisionHandler* handler = cpSpaceAddCollisionHandler(space_, sensor_type, 0);
        handler->userData = &enters_;
        handler->beginFunc = record_enter;
    }
    Chipmunk(const Chipmunk&) = delete;
    Chipmunk& operator=(const Chipmunk&) = delete;

    ~Chipmunk() {
        std::vector<cpShape*> shapes;
        std::vector<cpBody*> bodies;
        cpSpaceEachShape(space_, collect<cpShape>, &shapes);
        cpSpaceEachBody(space_, collect<cpBody>, &bodies);
        cpSpaceFree(space_);
        for (cpShape* shape : shapes) cpShapeFree(shape);
        for (cpBody* body : bodies) cpBodyFree(body);
    }

    Id add_disc(const scenes::Disc& disc) {
        cpBody* body = disc.mass > 0 ? cpBodyNew(disc.mass, cpMomentForCircle(disc.mass, 0, disc.radius, cpvzero))
                       : disc.velocity == Vec{} ? cpBodyNewStatic()
                                                : cpBodyNewKinematic();
        cpBodySetPosition(body, widen(disc.position));
        cpBodySetVelocity(body, widen(disc.velocity));
        cpSpaceAddBody(space_, body);
        if (disc.damping > 0) cpSpaceSetDamping(space_, std::exp(-disc.damping));

        cpShape* shape = cpCircleShapeNew(body, disc.radius, cpvzero);
        cpShapeSetUserData(shape, reinterpret_cast<void*>(std::uintptr_t{disc.tag}));
        cpShapeSetFilter(shape, cpShapeFilterNew(CP_NO_GROUP, disc.category, disc.mask));
        cpShapeSetSensor(shape, disc.sensor);
        if (disc.sensor) cpShapeSetCollisionType(shape, sensor_type);
        add_shape(shape);
        return {body, shape};
    }

    void add_wall(Vec a, Vec b) { add_shape(cpSegmentShapeNew(cpSpaceGetStaticBody(space_), widen(a), widen(b), 0)); }

    void add_ring(float radius, float spin) {
        cpBody* body = cpSpaceAddBody(space_, cpBodyNewKinematic());
        cpBodySetAngularVelocity(body, spin);
        const auto corners = scenes::ring_corners(radius);
        Vec previous = corners.back();
        for (const Vec corner : corners)
            add_shape(cpSegmentShapeNew(body, widen(std::exchange(previous, corner)), widen(corner), 0));
    }

    void remove(Id id) {
        cpSpaceRemoveShape(space_, id.shape);
        cpSpaceRemoveBody(space_, id.body);
        cpShapeFree(id.shape);
        cpBodyFree(id.body);
    }

    static Vec position(Id id) { return narrow(cpBodyGetPosition(id.body)); }
    static Vec velocity(Id id) { return narrow(cpBodyGetVelocity(id.body)); }
    static void set_velocity(Id id, Vec velocity) { cpBodySetVelocity(id.body, widen(velocity)); }

    void set_position(Id id, Vec position) {
        cpBodySetPosition(id.body, widen(position));
        if (cpBodyGetType(id.body) == CP_BODY_TYPE_STATIC) cpSpaceReindexShape(space_, id.shape);
    }

    template <class OnEnter> void step(OnEnter on_enter) {
        enters_.clear();
        cpSpaceStep(space_, scenes::dt);
        for (const auto& [sensor, other] : enters_) on_enter(tag(sensor), tag(other));
    }

private:
    using Enters = std::vector<std::pair<cpShape*, cpShape*>>;

    static constexpr cpCollisionType sensor_type = 1;

    static cpVect widen(Vec v) { return cpv(v.x, v.y); }
    static Vec narrow(cpVect v) { return {static_cast<float>(v.x), static_cast<float>(v.y)}; }

    static std::uint32_t tag(const cpShape* shape) {
        return static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(cpShapeGetUserData(shape)));
    }

    template <class Item> static void collect(Item* item, void* items) {
        static_cast<std::vector<Item*>*>(items)->push_back(item);
    }

    static cpBool record_enter(cpArbiter* arbiter, cpSpace* /*space*/, void* enters) {
        auto& [sensor, other] = static_cast<Enters*>(enters)->emplace_back();
        cpArbiterGetShapes(arbiter, &sensor, &other);
        return cpTrue;
    }

    /// Chipmunk multiplies the two shapes' coefficients, so each gets the square root.
    void add_shape(cpShape* shape) {
        cpShapeSetElasticity(shape, std::sqrt(material_.restitution));
        cpShapeSetFriction(shape, std::sqrt(material_.friction));
        cpSpaceAddShape(space_, shape);
    }

    scenes::Material material_;
    cpSpace* space_;
    Enters enters_;
};

} // namespace peers
