#include "stress/hostile_scenes.hpp"
#include "support/compiled_saves.hpp"
#include "support/support.hpp"

#include <string>

namespace {

// Plays a scene at its full size, and checks what has to hold for all of them.
template <class T> class Played : public hostile::Run<T> {
public:
    std::size_t size = 0;

    explicit Played(void (*play)(hostile::Run<T>&, std::size_t), std::uint64_t expected_errors = 0) {
        const auto& all = hostile::scenes<T>;
        const auto scene = std::find_if(all.begin(), all.end(), [&](const auto& each) { return each.play == play; });
        REQUIRE(scene != all.end());
        INFO(std::string(scene->name));
        size = scene->full_size;
        const test::AllocationCounter memory;
        play(*this, size);
        CHECK(memory.bytes() < 2'000'000'000U); // all that it ever asked for, which is more than its peak
        CHECK(this->not_finite() == 0);
        CHECK(this->escaped() == 0);
        CHECK(this->errors == expected_errors);
    }

    [[nodiscard]] bool met_no_limit() const {
        return this->pairs_refused + this->impacts_over_budget + this->bodies_out_of_range == 0;
    }

    template <class Measure> [[nodiscard]] T greatest(Measure measure) const {
        T most = 0;
        this->world.each_circle(
            [&](carom::BodyId, const carom::CircleBody<T>& body) { most = std::max(most, measure(body)); });
        return most;
    }

    [[nodiscard]] T top_speed() const {
        return greatest([](const carom::CircleBody<T>& body) { return length(body.velocity); });
    }

    [[nodiscard]] bool kept_every_joint() const {
        return this->world.joint_count() == size && this->most_joints == size;
    }

    // The most by which a joint to a circle or to the world is off its length.
    [[nodiscard]] T worst_misfit() const {
        const carom::World<T>& w = this->world;
        T most = 0;
        w.each_joint([&](carom::JointId, const carom::Joint<T>& joint) {
            const T apart = length((joint.b ? w.position(joint.b) : joint.anchor) - w.position(joint.a));
            most = std::max(most, std::abs(apart - joint.length));
        });
        return most;
    }

    // For balls of one mass, this is their energy.
    [[nodiscard]] double mean_square_speed() const {
        double squares = 0;
        this->world.each_circle([&](carom::BodyId, const auto& body) { squares += length_squared(body.velocity); });
        return squares / static_cast<double>(this->world.size());
    }
};

} // namespace

TEST_CASE_TEMPLATE("100,000 solid circles on one point gain no speed, and the refused pairs are counted", T, float,
                   double) {
    const Played<T> clump(hostile::solid_clump<T>);
    CHECK(clump.pairs_refused > 0);
    CHECK(clump.world.size() == clump.size);
    CHECK(clump.top_speed() < 1e-4);
}

TEST_CASE_TEMPLATE("100,000 circles on one point that are masked from each other make no pairs", T, float, double) {
    const Played<T> clump(hostile::masked_clump<T>);
    CHECK(clump.met_no_limit());
    CHECK(clump.greatest([](const auto& body) { return length(body.position); }) == 0);
}

TEST_CASE_TEMPLATE("100,000 sensors on one point have their refused pairs counted", T, float, double) {
    CHECK(Played<T>(hostile::sensor_clump<T>).pairs_refused > 0);
}

TEST_CASE_TEMPLATE("radii of 1e-4 live beside one of 1e4", T, float, double) {
    // The planet moves at 0.01, and piles up the dust before it.
    CHECK(Played<T>(hostile::dust_beside_planet<T>).top_speed() < 0.1);
}

TEST_CASE_TEMPLATE("two clusters 1e8 apart lose no pair", T, float, double) {
    CHECK(Played<T>(hostile::far_clusters<T>).pairs_refused == 0);
}

TEST_CASE_TEMPLATE("a ball at speed 1e8 through a crowd adds no speed to the world", T, float, double) {
    CHECK(Played<T>(hostile::bullet_through_crowd<T>).top_speed() <= 1.0001e8);
}

TEST_CASE_TEMPLATE("a body that falls for ever is deactivated, and counted once", T, float, double) {
    CHECK(Played<T>(hostile::endless_fall<T>).bodies_out_of_range == 1);
}

TEST_CASE_TEMPLATE("a lossless ball wedged exactly between two walls stays between them", T, float, double) {
    const Played<T> wedged(hostile::wedged_balls<T>);
    CHECK(wedged.greatest([](const auto& body) { return std::abs(body.position.x - T(0.5)); }) < 0.05);
    CHECK(wedged.top_speed() <= 5.0005);
}

TEST_CASE_TEMPLATE("an overfull box keeps every ball", T, float, double) {
    const Played<T> box(hostile::overfull_box<T>);
    CHECK(box.world.size() == box.size + 4);
}

TEST_CASE_TEMPLATE("one circle holds off 10,000 others", T, float, double) {
    const Played<T> hub(hostile::one_circle_many_contacts<T>);
    const T hub_radius = hub.greatest([](const auto& body) { return body.radius; });
    const auto depth = [&](const auto& body) {
        return body.radius > 1 ? 0 : hub_radius + 1 / T(2) - length(body.position);
    };
    CHECK(hub.greatest(depth) < 0.05);
    CHECK(hub.pairs_refused == 0);
}

TEST_CASE_TEMPLATE("a pile survives steps of 0, 1e-40 and 10 s, and steps that change a hundredfold", T, float,
                   double) {
    // Nothing in it starts higher than 10, from where a ball falls at 14.
    CHECK(Played<T>(hostile::vanishing_steps<T>).top_speed() < 14);
    CHECK(Played<T>(hostile::jumping_steps<T>).top_speed() < 14);
    CHECK(Played<T>(hostile::huge_steps<T>).top_speed() < 14);
}

TEST_CASE_TEMPLATE("100,000 segments, short, long or of no length, lose no pair", T, float, double) {
    CHECK(Played<T>(hostile::short_segments<T>).pairs_refused == 0);
    CHECK(Played<T>(hostile::zero_length_segments<T>).pairs_refused == 0);
    CHECK(Played<T>(hostile::long_segments<T>).pairs_refused == 0);
}

TEST_CASE_TEMPLATE("bodies may be added in sorted order, and all removed at once", T, float, double) {
    const Played<T> row(hostile::sorted_order<T>);
    CHECK(row.met_no_limit());
    CHECK(row.greatest([](const auto& body) { return std::abs(body.position.y - T(0.5)); }) < 0.01);
    CHECK(Played<T>(hostile::all_removed<T>).world.size() == 0);
}

TEST_CASE_TEMPLATE("testing for overlap before each of 100,000 spawns leaves none", T, float, double) {
    Played<T> spawned(hostile::test_then_spawn<T>);
    CHECK(spawned.world.size() > spawned.size / 2);
    std::size_t found = 0;
    spawned.world.each_circle([&](carom::BodyId, const carom::CircleBody<T>& body) {
        spawned.world.overlap_circle(body.position, T(0.499), [&](carom::BodyId) { ++found; });
    });
    CHECK(found == spawned.world.size()); // each finds only itself
}

TEST_CASE_TEMPLATE("a save that is cut, flipped or claims 4 billion bodies is refused", T, float, double) {
    const Played<T> saved(hostile::damaged_saves<T>, 3);
    CHECK(saved.world.size() == saved.size);
}

TEST_CASE_TEMPLATE("among 100,000 arcs, each rider keeps its ring and its speed", T, float, double) {
    const Played<T> arcs(hostile::many_arcs<T>);
    CHECK(arcs.met_no_limit());
    const auto from_centre = [](const auto& body) {
        return std::hypot(std::fmod(body.position.x, T(3)) - T(1.5), std::fmod(body.position.y, T(3)) - T(1.5));
    };
    CHECK(arcs.greatest(from_centre) < 0.755);
    CHECK(arcs.greatest([](const auto& body) { return std::abs(length(body.velocity) - 10); }) < 0.05);
}

TEST_CASE_TEMPLATE("100,000 rings round one centre keep each ball in its lane", T, float, double) {
    const Played<T> rings(hostile::nested_arcs<T>);
    CHECK(rings.pairs_refused == 0);
    std::size_t lane = 0;
    rings.world.each_circle([&](carom::BodyId, const carom::CircleBody<T>& body) {
        CHECK(length(body.position) == test::near(2 * static_cast<double>(lane) + 3, 0.55));
        lane += rings.size / 20 + 1;
    });
}

TEST_CASE_TEMPLATE("a filled chain of 100,000 points keeps balls out, and moves out those that are inside", T, float,
                   double) {
    const auto depth = [](const auto& body) { return 1000 - length(body.position); };
    const Played<T> gear(hostile::filled_chain<T>);
    CHECK(gear.pairs_refused == 0);
    CHECK(gear.greatest(depth) == 0);
    // They start 99 deep, and their own speed would take them 3.3 deeper.
    CHECK(Played<T>(hostile::buried_balls<T>).greatest(depth) < 99);
}

TEST_CASE_TEMPLATE("a filled sensor of 100,000 points sees every ball inside it", T, float, double) {
    const Played<T> zone(hostile::filled_sensor<T>);
    carom::BodyId sensor;
    zone.world.each_line([&](carom::BodyId id, const auto&) { sensor = id; });
    std::size_t inside = 0;
    zone.world.each_overlap(sensor, [&](carom::BodyId) { ++inside; });
    CHECK(inside == zone.size / 100);
}

TEST_CASE_TEMPLATE("one hinge bears 10,000 balls", T, float, double) {
    const Played<T> balls(hostile::balls_on_hinge<T>);
    CHECK(balls.pairs_refused == 0);
    carom::LineBody<T> plank;
    balls.world.each_line([&](carom::BodyId, const carom::LineBody<T>& line) { plank = line; });
    const carom::Vec2<T> up = perp(normalized(plank.world_b()));
    CHECK(balls.greatest([&](const auto& body) { return T(0.5) - dot(body.position, up); }) < 0.05);
    // Each falls by at most 0.1, which gives it a speed of 1.41, so the mean of the squares cannot pass 2.
    double squares = 0;
    balls.world.each_circle([&](carom::BodyId, const auto& body) { squares += length_squared(body.velocity); });
    CHECK(squares < 2 * static_cast<double>(balls.size));
}

TEST_CASE_TEMPLATE("a rope of 100,000 links hangs without stretching", T, float, double) {
    const Played<T> rope(hostile::long_rope<T>);
    CHECK((rope.kept_every_joint() && rope.most_softened == 0));
    CHECK(rope.worst_misfit() < 0.05);
    CHECK(rope.top_speed() < 5.1);
}

TEST_CASE_TEMPLATE("one body holds 10,000 joints", T, float, double) {
    const Played<T> wheel(hostile::joints_on_one_body<T>);
    CHECK((wheel.kept_every_joint() && wheel.most_softened == 0));
    CHECK(wheel.worst_misfit() < 0.01);
    CHECK(wheel.mean_square_speed() == test::near(25, 0.1));
}

TEST_CASE_TEMPLATE("200 bodies that are all joined keep their shape, and gain no energy", T, float, double) {
    const Played<T> solid(hostile::all_joined<T>);
    CHECK((solid.kept_every_joint() && solid.world.size() == 200));
    CHECK(solid.worst_misfit() < 0.05); // with no joints it would be 0.33
    CHECK(solid.mean_square_speed() < 1);
}

TEST_CASE_TEMPLATE("a net that is too dense to solve has joints softened, and none dropped", T, float, double) {
    const Played<T> net(hostile::dense_net<T>);
    CHECK((net.kept_every_joint() && net.most_softened > 0));
    CHECK(net.worst_misfit() < 0.1); // with no joints it would be 0.33
    CHECK(net.mean_square_speed() < 1);
}

TEST_CASE_TEMPLATE("rods whose lengths cannot all be met gain no speed", T, float, double) {
    const Played<T> rods(hostile::impossible_rods<T>);
    CHECK((rods.kept_every_joint() && rods.met_no_limit()));
    CHECK(rods.top_speed() < 0.01);
    CHECK(rods.worst_misfit() < 3.01); // as at the start
}

TEST_CASE_TEMPLATE("joints with both ends on one point give no more speed than their springs hold", T, float, double) {
    const Played<T> points(hostile::ends_on_one_point<T>);
    CHECK((points.kept_every_joint() && points.met_no_limit()));
    CHECK(points.top_speed() < 10.1);
}

TEST_CASE_TEMPLATE("a joint may be added to a long rope and removed on every frame", T, float, double) {
    const Played<T> rope(hostile::joint_every_frame<T>);
    CHECK(rope.kept_every_joint());
    CHECK(rope.worst_misfit() < 0.05);
    CHECK(rope.mean_square_speed() < 11.2); // that of a free fall
}
