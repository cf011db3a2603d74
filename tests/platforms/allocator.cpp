// A game's own allocator gets every block back as it gave it, and carom then asks nobody else for memory. It is linked
// with --wrap=madvise, which sends carom's calls to the function below.
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <new>

namespace {

struct Block {
    void* start;
    std::size_t size, alignment;
};

Block blocks[1000];
int live_blocks = 0, failures = 0;
int foreign_calls = 0; // of operator new and madvise
bool is_full = false;

void expect(bool holds, const char* what) {
    if (!holds) std::printf("expected that %s\n", what);
    failures += holds ? 0 : 1;
}

// carom has functions with both these names.
void* allocate(std::size_t size, std::size_t alignment) {
    if (is_full) return nullptr;
    // An odd multiple of the alignment, so that carom cannot count on more than it asked for.
    void* const aligned = std::aligned_alloc(2 * alignment, (size / alignment / 2 + 2) * 2 * alignment);
    blocks[live_blocks] = {static_cast<char*>(aligned) + alignment, size, alignment};
    return blocks[live_blocks++].start;
}

void release(void* start, std::size_t size, std::size_t alignment) {
    for (int nth = 0; nth < live_blocks; ++nth) {
        if (blocks[nth].start != start) continue;
        expect(blocks[nth].size == size && blocks[nth].alignment == alignment, "a block is freed as it was allocated");
        blocks[nth] = blocks[--live_blocks];
        return std::free(static_cast<char*>(start) - alignment);
    }
    expect(false, "only a live block is freed");
}

} // namespace

#define CAROM_ALLOCATE(bytes, alignment) allocate(bytes, alignment)
#define CAROM_FREE(pointer, bytes, alignment) release(pointer, bytes, alignment)
#include <carom/carom.hpp>
#include <carom/save.hpp>

void* operator new(std::size_t size) {
    ++foreign_calls;
    return std::malloc(size);
}
void operator delete(void* start) noexcept { std::free(start); }
void operator delete(void* start, std::size_t /*size*/) noexcept { std::free(start); }
extern "C" int __wrap_madvise(void* /*start*/, std::size_t /*size*/, int /*advice*/) { return ++foreign_calls; }

namespace {

void play() {
    carom::World world({.gravity = {0, -1000}});
    world.reserve(200'000);
    world.add_arc({.radius = 200});
    world.add_box({60, 4}, {.position = {0, -120}, .hinge = {.inertia = 9000}});
    world.add_circle({.radius = 90, .mass = 0, .sensor = true});
    carom::BodyId ball;
    for (int i = 0; i < 300; ++i) {
        const int row = i / 20;
        const carom::BodyId last = ball;
        ball = world.add_circle(
            {.position = {static_cast<float>(i % 20 * 11 - 110), static_cast<float>(row * 11 - 90)}, .radius = 5});
        if (i % 20 > 15) world.add_joint({.a = ball, .b = last});
    }
    int events = 0;
    for (int frame = 0; frame < 40; ++frame) world.step(1.0F / 60, [&](const carom::ContactBegin<>&) { ++events; });
    carom::World copy = world;
    copy.step(1.0F / 60);
    copy.overlap_circle({}, 200, [&](carom::BodyId) { ++events; });
    expect(events > 300 && live_blocks > 0, "the world plays in the game's memory");
    expect(foreign_calls == 0, "a world calls neither operator new nor madvise");

    const std::vector<std::byte> bytes = carom::save(world);
    expect(carom::load(copy, bytes) && foreign_calls == 1, "only the vector of a save comes from operator new");
    const carom::Path<> path = world.predict(ball, {300, 300}, 3, 9);
    expect(!path.bounces.empty() && foreign_calls == 3, "only the two vectors of a path come from operator new");

    is_full = true;
    try {
        copy.reserve(1'000'000);
        expect(false, "null from the allocator throws");
    } catch (const std::bad_alloc&) {
        expect(copy.hash() == world.hash(), "a reserve that fails changes nothing");
    }
}

} // namespace

int main() {
    play();
    expect(live_blocks == 0, "every block is given back");
    return failures;
}
