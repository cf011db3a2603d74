// How a bad call is reported.
#pragma once

#include <cstdio>

namespace carom {

/// The kind of mistake. Later releases may add kinds.
enum class ErrorCode {
    not_finite,       ///< A number is NaN or infinite.
    out_of_range,     ///< A number is outside its documented range, or a shape is impossible.
    stale_id,         ///< The id is null, or its body or joint was removed.
    wrong_body,       ///< The call does not apply to this kind of body.
    step_in_callback, ///< `step` was called from one of its own callbacks.
    bad_save,         ///< `load` refused the bytes.
};

/// What `Settings::on_error` receives. The call that caused it changed nothing.
struct Error {
    ErrorCode code = ErrorCode::out_of_range;
    const char* message = ""; ///< Names the function, the field and the value. Valid until the handler returns.
    void* context = nullptr;  ///< `Settings::error_context`.
};

/// The default handler: one line on stderr.
inline void print_error(const Error& error) { static_cast<void>(std::fprintf(stderr, "carom: %s\n", error.message)); }

} // namespace carom
