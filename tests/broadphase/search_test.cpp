// The grid, the join, the forest and the index that combines them. A search must miss nothing and find nothing twice.
// They share a file because they share most of their compile time.
#include "broadphase/brute_force.hpp"

#include <carom/detail/broadphase/grid_join.hpp>
#include <carom/detail/broadphase/spatial_index.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <vector>

using namespace carom::detail;
using namespace test::broadphase;

namespace {

constexpr FilterBits every_bit = ~FilterBits{0};

// A grid, and the discs that it was built from.
template <class T> struct BuiltGrid {
    DiscColumns<T> discs;
    StripGrid<T> grid;
    GridBuilder<T> builder;
    Buffer<u32> spare;
    u32 ranks = 0;

    void build(const DiscColumns<T>& from) {
        discs = from;
        ranks = builder.build(grid, discs, spare);
    }

    // The layers must be runs of ranks with no gap, and each item must be listed once, with its own disc.
    void check_ranks() const {
        u32 end = 0;
        for (const GridLayer<T>& layer : grid.layers) {
            REQUIRE((layer.begin == end && layer.end > end));
            end = layer.end;
        }
        REQUIRE(end == ranks);
        std::vector<u32> listed(discs.size());
        for (u32 rank = 0; rank < discs.size(); ++rank) {
            const Disc<T> disc = discs[grid.items[rank]];
            const bool is_right = ++listed[grid.items[rank]] == 1 && disc.center == grid.discs[rank].center &&
                                  disc.radius == grid.discs.radius[rank] && (rank >= ranks || disc.radius >= 0);
            REQUIRE_MESSAGE(is_right, "rank ", rank);
        }
    }

    void check_searches(test::Random& random) const {
        Tally tally;
        for (int search = 0; search < 80; ++search) {
            const Capsule<T> query = make_query(grid.discs[static_cast<u32>(random.below(ranks))].center, random);
            std::vector<u32> found(ranks);
            grid.search(QueryVolume<T>(query, every_bit), [&](u32 rank) { return ++found.at(rank) > 0; });
            for (u32 rank = 0; rank < ranks; ++rank) {
                const u32 item = grid.items[rank];
                const double apart = item == none ? 1e9 : gap(query, capsule_around(discs[item]));
                tally.add(found[rank], apart < -rounding(query), apart < rounding(query));
            }
        }
        require_clean(tally);
    }

    void check_join(const DiscColumns<T>& queries, double margin) const {
        // The join appends, so this first pair must survive it.
        Buffer<u32> a;
        Buffer<u32> b;
        a.push_back(none), b.push_back(none);
        for (const GridLayer<T>& layer : grid.layers) join_layer(grid, layer, queries, a, b);
        REQUIRE((a.size() == b.size() && a[0] == none && b[0] == none));
        std::vector<u32> found(queries.size() * ranks);
        for (u32 pair = 1; pair < a.size(); ++pair) ++found.at(a[pair] * ranks + b[pair]);

        Tally tally;
        for (u32 index = 0; index < queries.size(); ++index) {
            const Capsule<T> query = capsule_around(queries[index]);
            for (u32 rank = 0; rank < ranks; ++rank) {
                const double apart = gap(query, capsule_around(grid.discs[rank]));
                tally.add(found[index * ranks + rank], apart <= -margin * rounding(query),
                          apart <= margin * rounding(query));
            }
        }
        require_clean(tally);
    }
};

template <class T> DiscColumns<T> discs_near(const DiscColumns<T>& discs, u32 count, test::Random& random) {
    DiscColumns<T> queries;
    queries.resize(count);
    for (u32 index = 0; index < count; ++index) {
        const Vec2<T> center = discs[static_cast<u32>(random.below(discs.size()))].center;
        queries.set(index, {center + random.point<T>(-3, 3), random.log_uniform<T>(0.01, 30)});
    }
    return queries;
}

// One of three categories, as a solid or as a sensor.
FilterBits some_filter_bit(test::Random& random) {
    const u32 category = 1U << (15 * random.below(3));
    return random.chance(0.5) ? solid_bits(category) : sensor_bits(category);
}

// A forest, and what it should hold.
template <class T> struct ModelledForest {
    BoxForest<T> forest;
    Buffer<u32> places;
    Buffer<typename BoxForest<T>::Entry> entries; // by item; a removed one has no filter bits

    void add(const Box<T>& box, FilterBits filter_bits) {
        entries.push_back({box, filter_bits, entries.size()});
        places.push_back(none);
        forest.add(entries.back(), places);
    }
    void add(test::Random& random) {
        const Vec2<T> low = random.point<T>(-40, 40);
        const Vec2<T> size{random.log_uniform<T>(0.01, 20), random.log_uniform<T>(0.01, 20)};
        add({low, low + size}, some_filter_bit(random));
    }
    void remove(u32 item) {
        if (std::exchange(entries[item].filter_bits, 0) != 0) forest.remove(places[item] - in_forest);
    }

    void check(test::Random& random) const {
        u32 live = 0;
        u32 misplaced = 0;
        for (const auto& entry : entries) {
            if (entry.filter_bits == 0) continue;
            ++live;
            misplaced += forest.items[places[entry.item] - in_forest] == entry.item ? 0 : 1;
        }
        REQUIRE(forest.live == live);
        REQUIRE(misplaced == 0);
        REQUIRE(forest.items.size() - forest.planted <= tuning::most_waiting_boxes);

        Tally tally;
        search({{0, 0}, {0, 0}, 1000}, every_bit, 0, tally);
        for (int round = 0; round < 12; ++round) {
            const Capsule<T> query = make_query(random.point<T>(-40, 40), random);
            const FilterBits wanted = round % 2 == 0 ? every_bit : some_filter_bit(random);
            search(query, wanted, round % 3 == 0 ? static_cast<u32>(random.below(forest.items.size())) : 0, tally);
        }
        require_clean(tally);
    }

    void search(const Capsule<T>& query, FilterBits wanted, u32 from, Tally& tally) const {
        std::vector<u32> found(entries.size());
        const auto count = [&](u32 item) { return ++found.at(item) > 0; };
        forest.search(QueryVolume<T>(query, wanted), count, from);
        for (const auto& [box, filter_bits, item, slab] : entries) {
            const bool may_find = (filter_bits & wanted) != 0 && places[item] - in_forest >= from &&
                                  box.meets(query.box().widened(static_cast<T>(rounding(query))));
            tally.add(found[item], may_find && meets(query, box), may_find);
        }
    }

    static bool meets(const Capsule<T>& query, const Box<T>& box) {
        const Vec2<T> corners[] = {box.low, {box.high.x, box.low.y}, box.high, {box.low.x, box.high.y}};
        for (u32 edge = 0; edge < 4; ++edge)
            if (gap(query, Capsule<T>{corners[edge], corners[(edge + 1) % 4], 0}) <= 0) return true;
        return box.holds({query.a, query.a});
    }
};

// An index, and the shapes that each of its items must be found by.
template <class T> struct ModelledIndex {
    struct Item {
        Capsule<T> shapes[2];   // as it was put, and as it was last grown
        FilterBits filter_bits; // 0 if the item is absent
    };

    SpatialIndex<T> index;
    GridBuilder<T> builder;
    Buffer<Item> items;

    void build(const DiscColumns<T>& discs, test::Random& random) {
        items.assign(discs.size() + 40, {});
        for (u32 item = 0; item < discs.size(); ++item) {
            const Capsule<T> shape = capsule_around(discs[item]);
            if (shape.radius >= 0) items[item] = {{shape, shape}, some_filter_bit(random)};
        }
        index.build(discs, builder, [&](u32 item) {
            if (items[item].filter_bits != 0) index.put(item, items[item].shapes[0], items[item].filter_bits);
        });
    }

    // Most moves are short, so that the grid keeps the item. The rest send it to the forest.
    void edit(test::Random& random) {
        const auto item = static_cast<u32>(random.below(items.size()));
        Item& model = items[item];
        const Vec2<T> start = model.shapes[0].a + random.direction<T>(random.log_uniform(0.01, 10));
        const Capsule<T> shape{start, start + random.direction<T>(random.log_uniform(0.01, 30)),
                               random.uniform<T>(0, 1)};
        if (random.chance(0.25)) {
            index.remove(item);
            model.filter_bits = 0;
        } else if (model.filter_bits != 0 && random.chance(0.4)) {
            index.grow(item, shape, model.filter_bits);
            model.shapes[1] = shape;
        } else {
            model = {{shape, shape}, some_filter_bit(random)};
            index.put(item, shape.disc(), shape.box(), model.filter_bits,
                      random.chance(0.5) ? shape.slab() : Slab<T>{});
        }
        index.settle();
    }

    // Gives about `count` items new discs at once.
    void move_many(u32 count, test::Random& random) {
        DiscColumns<T> discs;
        discs.resize(items.size());
        Buffer<u32> moved;
        for (u32 item = 0; item < items.size(); ++item) {
            Item& model = items[item];
            const Disc<T> disc{model.shapes[0].a + random.direction<T>(5), random.uniform<T>(0.05, 0.2)};
            if (random.below(items.size()) >= count || !index.has(item) || !index.suits_grid(disc.radius)) continue;
            model = {{capsule_around(disc), capsule_around(disc)}, some_filter_bit(random)};
            discs.set(item, disc);
            moved.push_back(item);
        }
        index.put_many(moved, discs, builder, [&](u32 item) { return items[item].filter_bits; });
    }

    void check_bounds() const {
        u32 size = 0;
        for (u32 item = 0; item < items.size(); ++item) {
            bool is_right = index.has(item) == (items[item].filter_bits != 0);
            if (is_right && index.has(item)) {
                ++size;
                for (const Capsule<T>& shape : items[item].shapes) {
                    const auto margin = static_cast<T>(rounding(shape));
                    is_right = is_right && index.covers(item, shape, margin) &&
                               !index.covers(item, shape.widened(1000), margin) &&
                               index.bounds.widened(margin).holds(shape.box()) &&
                               index.extent(item).box().widened(margin).holds(shape.box());
                }
            }
            REQUIRE_MESSAGE(is_right, "item ", item);
        }
        REQUIRE(index.size == size);
    }

    void check_searches(test::Random& random) const {
        Tally tally;
        Buffer<u32> visited;
        Buffer<u32> collected;
        for (int search = 0; search < 20; ++search) {
            const Vec2<T> place = items[static_cast<u32>(random.below(items.size()))].shapes[1].b;
            const Capsule<T> query = search == 0 ? Capsule<T>{place, place, 1e5} : make_query(place, random);
            const FilterBits wanted = search % 2 == 0 ? every_bit : some_filter_bit(random);
            visited.clear();
            index.each(query, wanted, [&](u32 item) { visited.push_back(item); });
            index.collect(QueryVolume<T>(query, wanted), collected);
            REQUIRE(std::equal(visited.begin(), visited.end(), collected.begin(), collected.end()));

            std::vector<u32> found(items.size());
            for (const u32 item : visited) ++found.at(item);
            for (u32 item = 0; item < items.size(); ++item) {
                const auto& [shapes, filter_bits] = items[item];
                const bool must_find = (filter_bits & wanted) != 0 &&
                                       std::min(gap(query, shapes[0]), gap(query, shapes[1])) < -rounding(query);
                tally.add(found[item], must_find, filter_bits != 0);
            }

            const std::size_t last = 1 + random.below(visited.size() + 1);
            std::size_t visits = 0;
            const bool finished = index.search(QueryVolume<T>(query, wanted), [&](u32) { return ++visits < last; });
            REQUIRE((finished ? last > visited.size() : visits == last));
        }
        require_clean(tally);
    }
};

} // namespace

TEST_CASE_TEMPLATE("a grid lists each disc once, and its searches and joins match brute force", T, float, double) {
    test::Random random(1);
    BuiltGrid<T> built;
    for (int round = 0; round < 2 * scatters; ++round) {
        INFO("scatter ", round % scatters);
        built.build(make_discs<T>(round % scatters, random));
        built.check_ranks();
        built.check_searches(random);
        built.check_join(discs_near(built.discs, 43, random), 1);
    }
}

TEST_CASE_TEMPLATE("the builder fits its layers to the discs", T, float, double) {
    test::Random random(2);
    BuiltGrid<T> built;
    const Buffer<GridLayer<T>>& layers = built.grid.layers;
    const auto build = [&](Scatter scatter) { built.build(make_discs<T>(scatter, random)); };

    build(flat);
    CHECK((layers.size() == 1 && layers[0].flat() && built.ranks == 31));
    build(even);
    CHECK((layers.size() == 1 && !layers[0].flat() && !layers[0].upright && built.ranks >= 570));
    build(wide);
    CHECK((layers.size() == 1 && layers[0].upright));
    build(mixed_sizes);
    CHECK((layers.size() == 2 && layers[0].reach < 1 && layers[1].reach <= 4));
    build(far_clusters);
    CHECK((layers.size() == 2 && layers[0].bounds.size().x < 50 && layers[1].bounds.size().x < 50));
    build(crowded_cell);
    const u32* const items = built.grid.items.data();
    CHECK(built.ranks > 400);
    CHECK(std::none_of(items, items + built.ranks, [](u32 item) { return item < 100; }));
}

TEST_CASE_TEMPLATE("a grid takes nothing from no discs, vacant discs or one heap of discs", T, float, double) {
    test::Random random(3);
    BuiltGrid<T> built;
    for (const std::pair<u32, int>& heap : {std::pair{0U, 1}, {5U, -1}, {200U, -1}, {200U, 1}}) {
        INFO(heap.first, " discs of radius ", heap.second);
        const auto [count, radius] = heap;
        built.build(make_discs<T>(even, random));
        DiscColumns<T> discs;
        discs.resize(count);
        for (u32 item = 0; item < count; ++item) discs.set(item, {{2, 3}, static_cast<T>(radius)});
        built.build(discs);
        built.check_ranks();
        CHECK(built.ranks == 0);
    }
}

TEST_CASE_TEMPLATE("discs that exactly touch are found", T, float, double) {
    for (const u32 side : {5U, 12U}) {
        DiscColumns<T> discs;
        discs.resize(side * side);
        for (u32 row = 0; row < side; ++row)
            for (u32 column = 0; column < side; ++column)
                discs.set(row * side + column, {{static_cast<T>(2 * column), static_cast<T>(2 * row)}, 1});
        BuiltGrid<T> built;
        built.build(discs);
        built.check_join(discs, 0);

        u32 found = 0;
        built.grid.search(QueryVolume<T>({{3, 4}, {3, 4}, 0}, every_bit), [&](u32) { return ++found > 0; });
        CHECK(found == 2);
    }
}

TEST_CASE_TEMPLATE("a grid stays right as discs are rewritten and removed", T, float, double) {
    test::Random random(4);
    BuiltGrid<T> built;
    for (int scatter = 0; scatter < scatters; ++scatter) {
        CAPTURE(scatter);
        built.build(make_discs<T>(scatter, random));
        u32 rewritten = 0;
        for (u32 rank = 0; rank < built.ranks; ++rank) {
            const Disc<T> disc{built.grid.discs[rank].center + random.direction<T>(random.log_uniform(0.05, 10)),
                               random.uniform<T>(0, 1.5)};
            if (!built.grid.rewrite(rank, disc)) continue;
            built.discs.set(built.grid.items[rank], disc);
            ++rewritten;
        }
        CHECK(rewritten > 0);
        CHECK((rewritten == built.ranks) == (scatter == flat));
        built.check_join(discs_near(built.discs, 43, random), 1);
        for (u32 rank = 0; rank < built.ranks; rank += 3) built.grid.remove(rank);
        built.check_searches(random);
    }
}

TEST_CASE_TEMPLATE("a forest matches brute force as its trees merge, and as it empties again", T, float, double) {
    test::Random random(5);
    ModelledForest<T> model;
    const BoxForest<T>& forest = model.forest;
    u32 most_trees = 0;
    for (u32 item = 0; item < 1200; ++item) {
        model.add(random);
        if (item > 1 && random.chance(0.2)) model.remove(1 + static_cast<u32>(random.below(item)));
        model.forest.settle(model.places);
        most_trees = std::max(most_trees, forest.trees.size());
        INFO("after adding item ", item);
        if (item < 30 || item % 53 == 0) model.check(random);
    }
    CHECK((most_trees >= 2 && most_trees <= 4));
    CHECK(forest.trees[0].levels == 3);

    for (u32 item = 1; item < 1200; ++item) {
        model.remove(item);
        model.forest.settle(model.places);
        INFO("after removing item ", item);
        REQUIRE(forest.items.size() <= 2 * forest.live + tuning::most_waiting_boxes);
        if (item % 109 == 0) model.check(random);
    }
}

TEST_CASE_TEMPLATE("a forest plants one tree of any size, even of boxes that are all the same", T, float, double) {
    test::Random random(6);
    for (const u32 count : {25U, 63U, 64U, 65U, 512U, 513U}) {
        for (const bool all_the_same : {false, true}) {
            CAPTURE(count);
            ModelledForest<T> model;
            for (u32 item = 0; item < count; ++item)
                all_the_same ? model.add({{-9, -9}, {9, 9}}, some_filter_bit(random)) : model.add(random);
            model.forest.settle(model.places);
            CHECK(model.forest.trees.size() == 1);
            model.check(random);

            // A search may start at any entry, and finds boxes that only touch it.
            Tally tally;
            for (const u32 from : {7U, 8U, 23U, count - 1})
                model.search({{0, 0}, {0, 0}, 1000}, every_bit, from, tally);
            for (const Vec2<T> corner : {Vec2<T>{-9, -9}, {9, 9}})
                model.search({corner, corner, 0}, every_bit, 0, tally);
            require_clean(tally);
        }
    }
}

TEST_CASE_TEMPLATE("a forest keeps boxes that are near each other in the same leaf", T, float, double) {
    ModelledForest<T> model;
    for (u32 item = 0; item < 256; ++item) {
        const Vec2<T> place{0, static_cast<T>(item * 77 % 256)};
        model.add({place, place}, every_bit);
    }
    model.forest.settle(model.places);
    for (u32 entry = 0; entry < 256; ++entry)
        REQUIRE(static_cast<u32>(model.forest.box(entry).low.y) / width == entry / width);
}

TEST_CASE_TEMPLATE("an index matches brute force under random puts, removals, growth and builds", T, float, double) {
    test::Random random(7);
    ModelledIndex<T> model;
    // The first round starts from no discs, and each later one from what the round before left.
    for (int scatter = -1; scatter < scatters; ++scatter) {
        model.build(scatter < 0 ? DiscColumns<T>() : make_discs<T>(scatter, random), random);
        for (const int edits : {scatter < 0 ? 10 : 0, 20, 200, 1000}) {
            INFO("scatter ", scatter, ", after ", edits, " more edits");
            for (int edit = 0; edit < edits; ++edit) model.edit(random);
            model.check_bounds();
            model.check_searches(random);
        }
    }
}

TEST_CASE_TEMPLATE("an index matches brute force as many items at once go to its later layers", T, float, double) {
    test::Random random(8);
    ModelledIndex<T> model;
    for (int scatter = 0; scatter < scatters; ++scatter) {
        model.build(make_discs<T>(scatter, random), random);
        for (const u32 count : {5U, 200U, 20U, 150U}) {
            INFO("scatter ", scatter, ", after moving ", count);
            model.move_many(count, random);
            if (scatter == even) CHECK(model.index.grid.layers.size() == (count == 5 ? 1 : 2));
            for (int edit = 0; edit < 10; ++edit) model.edit(random);
            model.check_bounds();
            model.check_searches(random);
        }
    }
}
