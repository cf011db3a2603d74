// This compiles as it stands. The tests build it against copies of the headers in which a struct has gained a field.
#include <carom/detail/edit/check.hpp>
#include <carom/detail/store/read.hpp>

bool is_sound(const carom::detail::State<float>& state) {
    const carom::detail::Check<float> checker{state, "is_sound"};
    return checker.circle(read_circle(state, 0)) && checker.line(read_line(state, state.registry[1])) &&
           checker.settings(state.settings);
}
