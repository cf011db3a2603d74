// The linear system of a rig: a symmetric matrix of 2 by 2 blocks, with each member's mass on the diagonal and each
// link's stiffness across its two ends. It is solved directly, as L D L^T. The pivots are single numbers, since the
// inverse of a block would lose twice as many digits.
#pragma once

#include <carom/detail/core/arena.hpp>
#include <carom/detail/step/rigs/numbers.hpp>
#include <carom/detail/step/rigs/shapes.hpp>

namespace carom::detail::inline CAROM_ABI {

template <RigNumber N> class RigMatrix {
public:
    using Vector = VectorOf<N>;

    RigMatrix(const RigShape& shape, Arena::Scope& memory)
        : shape_(shape), pivots_(memory.borrow<Pivot>(shape.nodes)), blocks_(memory.borrow<Block>(shape.blocks + 1)),
          sides_(memory.borrow<Vector>(shape.nodes)) {}

    /// By node: the right-hand side, which `solve` turns into the solution.
    CAROM_INLINE Vector& operator[](u32 node) const { return sides_[node]; }

    /// The solution at a link's b, less that at its a.
    [[nodiscard]] CAROM_INLINE Vector across(const LinkPlace& link) const { return sides_[link.b] - sides_[link.a]; }

    /// Adds a pull on a toward b, and its opposite, to the right-hand side.
    CAROM_INLINE void pull(const LinkPlace& link, const Vector& amount) const {
        sides_[link.a] = sides_[link.a] + amount;
        sides_[link.b] = sides_[link.b] - amount;
    }

    /// Starts a new matrix. `masses` is by node.
    void clear(const N* masses) const {
        const Vector zero = Vec2<double>{};
        for (u32 node = 0; node < shape_.nodes; ++node) pivots_[node] = {masses[node], N(0), masses[node]};
        for (u32 block = 0; block <= shape_.blocks; ++block) blocks_[block] = {zero, zero};
    }

    /// Adds the stiffness  along g g^T + all_ways I  across a link, where g is its direction.
    CAROM_INLINE void stiffen(const LinkPlace& link, const Vector& direction, const N& along, const N& all_ways) const {
        const Vector scaled = direction * along;
        const N xx = mul(scaled.x, direction.x) + all_ways;
        const N xy = mul(scaled.x, direction.y);
        const N yy = mul(scaled.y, direction.y) + all_ways;
        Pivot& a = pivots_[link.a];
        a = {a.xx + xx, a.xy + xy, a.yy + yy};
        Pivot& b = pivots_[link.b];
        b = {b.xx + xx, b.xy + xy, b.yy + yy};
        Block& block = blocks_[link.block];
        block = {block.x - Vector{xx, xy}, block.y - Vector{xy, yy}};
    }

    /// Leaves 1 / D in each pivot's xx and yy, and L in its xy. No pivot is under its mass but for rounding.
    CAROM_NOINLINE void factor(const N* masses) const {
        const RigShape shape = shape_;
        Pivot* const pivots = pivots_;
        Block* const blocks = blocks_;
        const u32* updated = shape.update_order;
        for (u32 row = 0; row < shape.members; ++row) {
            // D is xx and determinant / xx, and one division gives the inverses of both.
            const N xx = greater(pivots[row].xx, masses[row]);
            const N determinant = greater(mul(xx, pivots[row].yy) - square(pivots[row].xy), mul(xx, masses[row]));
            const N inverse = N(1) / mul(xx, determinant);
            const N inverse_x = mul(inverse, determinant);
            const N inverse_y = mul(inverse, square(xx));
            const N lower = mul(pivots[row].xy, inverse_x);
            pivots[row] = {inverse_x, lower, inverse_y};

            const u32 begin = shape.row_starts[row], end = shape.row_starts[row + 1];
            for (u32 block = begin; block < end; ++block) blocks[block].y = blocks[block].y - blocks[block].x * lower;
            for (u32 first = begin; first < end; ++first) {
                const Block own = blocks[first];
                const Block scaled{own.x * inverse_x, own.y * inverse_y};
                Pivot& later = pivots[shape.columns[first]];
                later = {later.xx - (mul(own.x.x, scaled.x.x) + mul(own.y.x, scaled.y.x)),
                         later.xy - (mul(own.x.x, scaled.x.y) + mul(own.y.x, scaled.y.y)),
                         later.yy - (mul(own.x.y, scaled.x.y) + mul(own.y.y, scaled.y.y))};
                for (u32 second = first + 1; second < end; ++second) {
                    const Block other = blocks[second];
                    Block& target = blocks[*updated++];
                    target = {target.x - (other.x * scaled.x.x + other.y * scaled.y.x),
                              target.y - (other.x * scaled.x.y + other.y * scaled.y.y)};
                }
            }
        }
    }

    /// After `factor`. The solution at an anchor is zero.
    CAROM_NOINLINE void solve() const {
        const RigShape shape = shape_;
        const Pivot* const pivots = pivots_;
        const Block* const blocks = blocks_;
        Vector* const sides = sides_;
        for (u32 row = 0; row < shape.members; ++row) {
            const Vector side{sides[row].x, sides[row].y - mul(pivots[row].xy, sides[row].x)};
            sides[row] = side;
            const N x = mul(side.x, pivots[row].xx), y = mul(side.y, pivots[row].yy);
            for (u32 block = shape.row_starts[row], end = shape.row_starts[row + 1]; block < end; ++block) {
                Vector& later = sides[shape.columns[block]];
                later = later - (blocks[block].x * x + blocks[block].y * y);
            }
        }
        for (u32 row = shape.members; row-- > 0;) {
            Vector side = sides[row];
            for (u32 block = shape.row_starts[row], end = shape.row_starts[row + 1]; block < end; ++block) {
                const Vector later = sides[shape.columns[block]];
                side = side - Vector{dot(blocks[block].x, later), dot(blocks[block].y, later)};
            }
            const N y = mul(side.y, pivots[row].yy);
            sides[row] = {mul(side.x, pivots[row].xx) - mul(pivots[row].xy, y), y};
        }
        for (u32 node = shape.members; node < shape.nodes; ++node) sides[node] = Vec2<double>{};
    }

private:
    struct Pivot {
        N xx, xy, yy;
    };
    // What couples the x and the y of a row's member to a later member.
    struct Block {
        Vector x, y;
    };

    RigShape shape_;
    Pivot* pivots_; // by node; those of the anchors are never read
    Block* blocks_;
    Vector* sides_;
};

} // namespace carom::detail::inline CAROM_ABI
