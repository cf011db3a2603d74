// The static walls of a random game as plain geometry, which tells on which side of each a point lies.
#pragma once

#include <carom/carom.hpp>

#include <algorithm>
#include <cstdint>
#include <vector>

namespace test {

// Each fence bounds a region: a half plane, a disc, or a polygon or a part of a disc that is cut out by half planes.
// A side is therefore known from a position alone, however often a ball has bounced on the way.
class Fences {
public:
    using Point = carom::Vec2<double>;

    struct Edge {
        Point a, b; // the region lies to the left
    };

    struct Region {
        std::vector<Edge> edges{};
        Point centre{};
        double radius = 0;        // 0 if no circle bounds it
        bool is_outer = false;    // it is a side of the arena
        bool may_be_left = false; // it is filled, so a ball that was put inside comes out

        [[nodiscard]] bool holds(Point point) const {
            const auto is_left = [&](const Edge& edge) { return cross(edge.b - edge.a, point - edge.a) > 0; };
            return (radius == 0 || length(point - centre) < radius) && std::all_of(edges.begin(), edges.end(), is_left);
        }
    };

    void add(const Region& region) {
        const std::uint32_t bit = 1U << regions_.size();
        if (region.is_outer) outer_ |= bit;
        if (region.may_be_left) filled_ |= bit;
        regions_.push_back(region);
    }

    // A bit for each region, set inside it.
    [[nodiscard]] std::uint32_t sides(Point point) const {
        std::uint32_t bits = 0;
        for (std::size_t i = 0; i < regions_.size(); ++i)
            if (regions_[i].holds(point)) bits |= 1U << i;
        return bits;
    }

    [[nodiscard]] bool is_in_arena(std::uint32_t sides) const { return (sides & outer_) == outer_; }

    [[nodiscard]] bool is_crossing(std::uint32_t before, std::uint32_t after) const {
        return ((before ^ after) & ~(before & filled_)) != 0;
    }

private:
    std::vector<Region> regions_;
    std::uint32_t outer_ = 0;
    std::uint32_t filled_ = 0;
};

} // namespace test
