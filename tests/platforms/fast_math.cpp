// Under -ffast-math the compiler may assume that no NaN or infinity exists. Bad input must be caught all the same.
#include <carom/carom.hpp>

#include <cmath>
#include <cstdio>
#include <cstdlib>

namespace {

int failures = 0;

void expect(bool holds, const char* what, const char* value) {
    if (holds) return;
    std::printf("%s, given %s\n", what, value);
    ++failures;
}

template <class T> void check(const char* text) {
    // Parsed at run time, as a game would come by it: from a file, or from arithmetic that the compiler cannot see.
    const auto bad = static_cast<T>(std::strtod(text, nullptr));

    int errors = 0;
    carom::World<T> world({.on_error =
                               [](const carom::Error& error) {
                                   *static_cast<int*>(error.context) += error.code == carom::ErrorCode::not_finite;
                               },
                           .error_context = &errors});
    world.add_line(carom::LineBody<T>::vertical(4));
    const carom::BodyId ball = world.add_circle({.radius = 0.25, .velocity = {300, 0}});
    const carom::BodyId ring = world.add_arc({}, {.position = {0, 9}});
    const auto before = world.hash();

    const auto refused = [&](bool accepted, const char* what) {
        expect(!accepted && errors == 1 && world.hash() == before, what, text);
        errors = 0;
    };
    refused(world.contains(world.add_circle({.position = {bad, 0}})), "add_circle took a position");
    refused(world.contains(world.add_circle({.radius = bad})), "add_circle took a radius");
    refused(world.contains(world.add_circle({.mass = bad})), "add_circle took a mass");
    refused(world.contains(world.add_circle({.restitution = bad})), "add_circle took a restitution");
    refused(world.contains(world.add_line({.b = {1, bad}})), "add_line took an end");
    refused(world.contains(world.add_chain({{0, 0}, {1, 1}, {bad, 2}}, false)), "add_chain took a point");
    refused(world.contains(world.add_circle({.kick = bad})), "add_circle took a kick");
    refused(world.contains(world.add_line({.hinge = {.inertia = bad}})), "add_line took an inertia");
    refused(world.contains(world.add_line({.hinge = {.inertia = 1, .max_angle = bad}})), "add_line took a stop");
    refused(world.contains(world.add_box({1, bad})), "add_box took a size");
    refused(world.contains(world.add_arc({.sweep = bad})), "add_arc took a sweep");
    refused(world.set_arc(ring, {.radius = bad}), "set_arc took a radius");
    refused(world.apply_torque(ball, bad), "apply_torque took it");
    refused(world.apply_impulse_at(ball, {1, 0}, {0, bad}), "apply_impulse_at took a point");
    refused(world.set_position(ball, {0, bad}), "set_position took it");
    refused(world.set_velocity(ball, {bad, 0}), "set_velocity took it");
    refused(world.set_angle(ball, bad), "set_angle took it");
    refused(world.apply_impulse(ball, {bad, 0}), "apply_impulse took it");
    refused(world.apply_force(ball, {0, bad}), "apply_force took it");
    refused(world.apply_radial_impulse({1, 0}, 5, bad), "apply_radial_impulse took it");
    refused(world.raycast({-1, 0}, {bad, 0}).has_value(), "raycast took an end");
    refused(world.step(bad).awake != 0, "step took a dt");

    // It flies 5: 3.75 to the wall, and 1.25 back.
    world.step(T{1} / 60);
    expect(std::fabs(world.position(ball).x - 2.5) < 1e-3, "the world went wrong afterwards", text);
}

} // namespace

int main() {
    for (const char* text : {"nan", "-nan", "inf", "-inf"}) {
        check<float>(text);
        check<double>(text);
    }
    return failures == 0 ? 0 : 1;
}
