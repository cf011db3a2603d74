// A second simulator to judge the library by: it tries every pair, jumps to the earliest impact and repeats, in long
// double. It has no steps, no lasting contact and none of the library's arithmetic.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstddef>
#include <limits>
#include <vector>

namespace oracle {

using Real = long double;
using Point = std::complex<Real>;

inline constexpr Real never = std::numeric_limits<Real>::infinity();

inline Real dot(Point a, Point b) { return a.real() * b.real() + a.imag() * b.imag(); }

// When a*t*t + b*t + c next falls through zero.
inline Real falling_root(Real a, Real b, Real c) {
    const Real discriminant = b * b - 4 * a * c;
    if (discriminant <= 0 || (b >= 0 && a >= 0)) return never;
    const Real root = std::sqrt(discriminant);
    return std::max<Real>(0, b < 0 ? 2 * c / (root - b) : (b + root) / (-2 * a));
}

// A solid disc. One of inverse mass 0 is a peg, which needs a scene with no gravity.
struct Disc {
    Point position, velocity;
    Real spin = 0, radius = 0, inverse_mass = 0, restitution = 1, friction = 0;
};

struct Impact {
    std::size_t first = 0, second = 0; // first < second; the four walls are numbered after the discs
    Real time = never;
    Real speed = 0, rebound = 0, impulse = 0;
};

// Discs in a square box that is centred on the origin, with lossless and frictionless walls.
struct Simulator {
    // Toward the right, upper, left and lower wall.
    static constexpr std::array<Point, 4> outward{Point{1, 0}, Point{0, 1}, Point{-1, 0}, Point{0, -1}};

    std::vector<Disc> discs;
    Real half_side = 0;
    Point gravity;
    Real now = 0;

    Impact next_impact() {
        Impact impact = earliest();
        for (Disc& disc : discs) {
            disc.position += (disc.velocity + gravity * (impact.time / 2)) * impact.time;
            disc.velocity += gravity * impact.time;
        }
        impact.time = now += impact.time;

        Disc& first = discs[impact.first];
        Disc wall;
        if (impact.second >= discs.size()) {
            bounce(first, wall, outward[impact.second - discs.size()], impact);
        } else {
            const Point between = discs[impact.second].position - first.position;
            bounce(first, discs[impact.second], between / std::abs(between), impact);
        }
        return impact;
    }

private:
    [[nodiscard]] Impact earliest() const {
        Impact best;
        for (std::size_t i = 0; i < discs.size(); ++i) {
            for (std::size_t j = i + 1; j < discs.size() + outward.size(); ++j) {
                const Real delay = j < discs.size() ? time_to_disc(discs[i], discs[j])
                                                    : time_to_wall(discs[i], outward[j - discs.size()]);
                if (delay < best.time) best = {.first = i, .second = j, .time = delay};
            }
        }
        return best;
    }

    static Real time_to_disc(const Disc& a, const Disc& b) {
        const Point offset = b.position - a.position;
        const Point motion = b.velocity - a.velocity;
        const Real reach = a.radius + b.radius;
        return falling_root(dot(motion, motion), 2 * dot(offset, motion), dot(offset, offset) - reach * reach);
    }

    [[nodiscard]] Real time_to_wall(const Disc& disc, Point toward) const {
        return falling_root(-dot(gravity, toward) / 2, -dot(disc.velocity, toward),
                            half_side - disc.radius - dot(disc.position, toward));
    }

    static void bounce(Disc& a, Disc& b, Point normal, Impact& impact) {
        const Point tangent = normal * Point{0, 1};
        const Real inverse_mass = a.inverse_mass + b.inverse_mass;
        impact.speed = dot(a.velocity - b.velocity, normal);
        impact.rebound = std::min(a.restitution, b.restitution) * impact.speed;
        impact.impulse = (impact.speed + impact.rebound) / inverse_mass;

        // A disc's rim gives way to a sideways impulse three times as easily as its centre does.
        const Real slip = dot(a.velocity - b.velocity, tangent) + a.spin * a.radius + b.spin * b.radius;
        const Real grip = std::max(a.friction, b.friction) * impact.impulse;
        const Real sideways = std::clamp(slip / (3 * inverse_mass), -grip, grip);

        const Point push = normal * impact.impulse + tangent * sideways;
        a.velocity -= push * a.inverse_mass;
        b.velocity += push * b.inverse_mass;
        for (Disc* disc : {&a, &b}) {
            if (disc->inverse_mass > 0) disc->spin -= 2 * sideways * disc->inverse_mass / disc->radius;
        }
    }
};

} // namespace oracle
