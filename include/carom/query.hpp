// What queries take and return.
#pragma once

#include <carom/fwd.hpp>
#include <carom/id.hpp>
#include <carom/tag.hpp>
#include <carom/vec2.hpp>

#include <cstdint>
#include <vector>

namespace carom {

/// Which bodies a query sees. It never sees an inactive one.
struct QueryFilter {
    std::uint32_t mask = ~0U; ///< Only bodies with a category in here.
    BodyId ignore{};          ///< Never this body.
    bool sensors = false;     ///< Sensors as well as solids.
};

/// A solid body that touches the one asked about.
template <class T> struct Touch {
    BodyId other{};
    Tag other_tag{};
    Vec2<T> point{};
    Vec2<T> normal{}; ///< Of length 1, toward the body asked about.
};

/// Where a ray or a moving circle first meets a body.
template <class T> struct CastHit {
    BodyId body{};
    Tag tag{};
    Vec2<T> point{};  ///< On the body's surface.
    Vec2<T> normal{}; ///< Of length 1, out of the body.
    T fraction = 0;   ///< Of the way from `from` to `to`, 0 to 1.
};

/// The body closest to a point.
template <class T> struct Nearest {
    BodyId body{};
    Tag tag{};
    Vec2<T> point{}; ///< The closest point of the body. From inside it, the point asked about.
    T distance = 0;  ///< To `point`, so 0 from inside.
};

/// One bounce on a predicted path.
template <class T> struct Bounce {
    BodyId body{}; ///< What the ball hits.
    Tag tag{};
    Vec2<T> center{}; ///< Of the ball at that instant.
    Vec2<T> point{};  ///< Where they touch.
    Vec2<T> normal{}; ///< Of length 1, toward the ball.
    T time = 0;       ///< Seconds from now.
};

/// Where a ball would go.
template <class T> struct Path {
    std::vector<Vec2<T>> points{};    ///< Of its centre from start to end, close enough to draw as straight lines.
    std::vector<Bounce<T>> bounces{}; ///< In order of time.
    Vec2<T> end_velocity{};           ///< At the last point.
};

} // namespace carom
