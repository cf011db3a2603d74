// A game may call the small public functions through pointers. At -Og and -O1, g++ refuses that for an always-inlined
// one.
#include <carom/bodies.hpp>
#include <carom/executor.hpp>
#include <carom/id.hpp>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

int main(int count, char**) {
    const std::vector<std::uint64_t> bits{static_cast<std::uint64_t>(count) + 1, 0};
    std::vector<carom::BodyId> ids(bits.size());
    std::transform(bits.begin(), bits.end(), ids.begin(), &carom::BodyId::from_bits);
    std::vector<carom::Tag> tags(bits.size());
    std::transform(ids.begin(), ids.end(), tags.begin(), std::mem_fn(&carom::BodyId::index));
    std::vector<std::uint64_t> again(bits.size());
    std::transform(tags.begin(), tags.end(), again.begin(), std::mem_fn(&carom::Tag::as<std::uint64_t>));

    const auto make_floor = &carom::LineBody<>::horizontal;
    std::size_t runs = 0;
    const auto work = [&](std::size_t) { ++runs; };
    std::invoke(&carom::Executor::operator(), carom::Executor(), 3U, carom::Task(work));
    return again == bits && make_floor(1, {}).infinite && runs == 3 ? 0 : 1;
}
