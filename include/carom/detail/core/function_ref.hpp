// A reference to a callable, so that a large function that calls back is compiled once.
#pragma once

#include <carom/detail/core/config.hpp>

namespace carom::detail::inline CAROM_WORLD_ABI {

template <class Signature> class FunctionRef;

template <class Result, class... Arguments> class FunctionRef<Result(Arguments...)> {
public:
    /// `callable` must outlive it.
    template <class Callable>
    CAROM_ABI_TAG FunctionRef(const Callable& callable)
        : callable_(&callable), call_([](const void* erased, Arguments... arguments) -> Result {
              return (*static_cast<const Callable*>(erased))(arguments...);
          }) {}

    CAROM_ABI_TAG Result operator()(Arguments... arguments) const { return call_(callable_, arguments...); }

private:
    const void* callable_;
    Result (*call_)(const void*, Arguments...);
};

} // namespace carom::detail::inline CAROM_WORLD_ABI
