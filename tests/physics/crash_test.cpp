// Many balls that crash at tens of radii a step end up deep inside each other. That must not make them explode.
#include "physics/lasting_contact.hpp"

using namespace test;

// Lifting them out of each other does give back some height, so this case is held only to its starting energy.
TEST_CASE("marbles that fall far into a bowl never have more energy than they began with") {
    on_every_trial({}, [](Trial& trial) {
        for (const double height : {0.8, 1.5, 3.0}) {
            CAPTURE(height);
            trial.begin(9.81);
            std::vector<Vec> bowl = half_circle(0.2, pi, 20);
            for (Vec& point : bowl) point.y += 0.2;
            bowl.insert(bowl.end(), {{0.2, 9}, {-0.2, 9}});
            trial.add_chain(bowl, true);
            add_rows(trial, {-0.18, trial.about(height)}, 0.36, 200, {.radius = 0.008, .restitution = 0.3}, 0.25);
            const double start = energy(trial.circles(), 9.81);
            double most = 0;
            for (int i = 0; i < 36; ++i) {
                trial.play_frame(2 * frame);
                most = std::max(most, energy(trial.circles(), 9.81));
            }
            CHECK(most / start < 1.0001);
        }
    });
}

TEST_CASE("balls that are thrown together into a corner gain no energy") {
    on_every_trial({.unit = Unit::pixels, .varied = 20}, [](Trial& trial) {
        Random& random = trial.random;
        trial.begin(0);
        add_box(trial, {0, 0}, {280, 280});
        const Circle like{.radius = 8,
                          .velocity = heading(random.uniform(0, 2 * pi)) * random.uniform(5000, 30000),
                          .restitution = random.uniform(0, 0.8),
                          .friction = std::max(random.uniform(-0.5, 1), 0.0)};
        add_rows(trial, {0, 0}, 280, 180, like, 0.5);
        const double frame_length = random.uniform(0.5, 2) * frame;
        EnergyWatch watch(energy(trial.circles()));
        for (int i = 0; i < 10; ++i) {
            trial.play_frame(frame_length);
            watch.see(energy(trial.circles()));
        }
        CHECK(watch.regained() < 0.01);
    });
}
