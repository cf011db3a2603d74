// Mistakes that a static_assert must explain. This compiles as it stands, and each macro lets one of them in.
#include <carom/carom.hpp>

extern template class carom::World<float>;

void play(carom::World<>& world) {
    world.step(1, [](const carom::Hit<>&) {});
#if defined(generic_callback)
    world.step(1, [](const auto&) {});
#elif defined(callback_without_event)
    world.step(1, [] {});
#elif defined(callback_of_other_precision)
    world.step(1, [](const carom::Hit<double>&) {});
#elif defined(callback_of_two_events)
    struct {
        void operator()(const carom::SensorEnter<>&) {}
        void operator()(const carom::SensorExit<>&) {}
    } both;
    world.step(1, both);
#elif defined(integer_vector)
    carom::Vec2<int> pixel;
#elif defined(long_double_world)
    carom::World<long double> precise;
#endif
}
