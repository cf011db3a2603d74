// Most games give every ball the same damping, and every step the same length. The exponential of their product is a
// long chain of arithmetic that the plan and the integration would each wait for, in every group, so it is worked out
// once.
#pragma once

#include <carom/detail/shapes/flight.hpp>

namespace carom::detail::inline CAROM_ABI {

template <Scalar T> class CommonDamping {
public:
    /// Any damping is right, since it only decides which groups are quick.
    CAROM_INLINE void choose(T damping, T span) {
        if (damping == damping_ && span == span_) return;
        damping_ = damping;
        span_ = span;
        fit_ = fit_damping<T>(damping, span);
    }

    /// The same bits as `fit_damping` in the `dynamic` lanes. The others have no acceleration for a fit to act on.
    [[nodiscard]] CAROM_INLINE DampingFit<Wide<T>> fit(const LaneMask<T>& dynamic, const Wide<T>& damping,
                                                       const Wide<T>& span) const {
        const LaneMask<T> differs = (damping < damping_) | (damping > damping_) | (span < span_) | (span > span_);
        if (any(dynamic & differs)) return fit_damping<T>(keep(dynamic, damping), span);
        return {fit_.curve, fit_.jump, fit_.gain};
    }

private:
    T damping_ = 0, span_ = 0;
    DampingFit<T> fit_{1, 0, 1}; // that of no damping
};

} // namespace carom::detail::inline CAROM_ABI
