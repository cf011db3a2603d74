// carom's queries, each done with the nearest call that Box2D 3 has.
#pragma once

#include "engine.hpp"

#include <algorithm>
#include <type_traits>
#include <vector>

namespace peers {

class Box2D3Queries {
public:
    using Vec = scenes::Vec;

    explicit Box2D3Queries(const Box2D3& engine) : world_(engine.world()) {}

    [[nodiscard]] int raycast(Vec from, Vec to) const {
        return b2World_CastRayClosest(world_, {from.x, from.y}, (to - from).as<b2Vec2>(), filter_).hit ? 1 : 0;
    }

    int raycast_all(Vec from, Vec to) {
        const auto collect = [](b2ShapeId, auto, b2Vec2, float fraction, void* fractions) {
            static_cast<std::vector<float>*>(fractions)->push_back(fraction);
            return 1.0f;
        };
        fractions_.clear();
        b2World_CastRay(world_, {from.x, from.y}, (to - from).as<b2Vec2>(), filter_, collect, &fractions_);
        std::sort(fractions_.begin(), fractions_.end());
        return static_cast<int>(fractions_.size());
    }

    [[nodiscard]] int cast_circle(Vec from, Vec to, float radius) const {
        b2CastResultFcn* const clip = [](b2ShapeId, auto, b2Vec2, float fraction, void* found) {
            *static_cast<int*>(found) = 1;
            return fraction;
        };
        const b2ShapeProxy circle = proxy(from, radius);
        int found = 0;
        ask(b2World_CastShape, &circle, (to - from).as<b2Vec2>(), filter_, clip, &found);
        return found;
    }

    [[nodiscard]] int overlap_circle(Vec centre, float radius) const {
        const b2ShapeProxy circle = proxy(centre, radius);
        int found = 0;
        ask(b2World_OverlapShape, &circle, filter_, count, &found);
        return found;
    }

    /// Bounding boxes only, which spares Box2D the exact test that carom does.
    [[nodiscard]] int overlap_box(Vec lower, Vec upper) const {
        int found = 0;
        ask(b2World_OverlapAABB, b2AABB{lower.as<b2Vec2>(), upper.as<b2Vec2>()}, filter_, count, &found);
        return found;
    }

    [[nodiscard]] int nearest(Vec point, float max_distance) const {
        struct Search {
            Vec point;
            float distance_squared;
            int found;
        } search{point, max_distance * max_distance, 0};
        b2OverlapResultFcn* const measure = [](b2ShapeId shape, void* context) {
            Search& best = *static_cast<Search*>(context);
            const Vec closest = carom::vec2(b2Shape_GetClosestPoint(shape, {best.point.x, best.point.y}));
            const float distance_squared = length_squared(closest - best.point);
            if (distance_squared < best.distance_squared) best = {best.point, distance_squared, 1};
            return true;
        };
        const Vec reach{max_distance, max_distance};
        const b2AABB box{(point - reach).as<b2Vec2>(), (point + reach).as<b2Vec2>()};
        ask(b2World_OverlapAABB, box, filter_, measure, &search);
        return search.found;
    }

private:
    static bool count(b2ShapeId /*shape*/, void* found) {
        ++*static_cast<int*>(found);
        return true;
    }

    static b2ShapeProxy proxy(Vec centre, float radius) {
        const auto point = centre.as<b2Vec2>();
        return b2MakeProxy(&point, 1, radius);
    }

    /// From 3.2 on, these queries also take an origin for their shape.
    template <class Query, class... Arguments> void ask(Query query, Arguments... arguments) const {
        if constexpr (std::is_invocable_v<Query, b2WorldId, Arguments...>) {
            query(world_, arguments...);
        } else {
            query(world_, {0, 0}, arguments...);
        }
    }

    b2WorldId world_;
    b2QueryFilter filter_ = b2DefaultQueryFilter();
    std::vector<float> fractions_;
};

} // namespace peers
