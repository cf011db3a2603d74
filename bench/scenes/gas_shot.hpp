#pragma once

#include "gas.hpp"

namespace scenes {

/// Once the gas is warm, the ball in one corner is shot across it at speed 1,000,000. The steps after that are timed.
template <Engine E> class GasShot : public Gas<E> {
public:
    explicit GasShot(const Options& options, const typename E::Options& engine_options = {})
        : Gas<E>(options, engine_options, {.frames = {10, 3}}) {}

    void frame() {
        if (frame_++ == this->frames.warm)
            this->stage.engine().set_velocity(this->stage.bodies.front().id, {800'000, 600'000});
        this->stage.step();
    }

    /// No engine can follow every impact at that speed, so the energy and the overlap have no limits.
    [[nodiscard]] Quality quality() const { return {{this->stage.escapes()}}; }

private:
    int frame_ = 0;
};

} // namespace scenes
