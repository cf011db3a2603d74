#include "support/support.hpp"

#include <type_traits>
#include <vector>

using carom::Executor;
using carom::Task;

namespace {

void backwards(std::size_t count, Task task) {
    while (count > 0) task(--count);
}

std::vector<std::size_t> order_of_three(Executor executor) {
    std::vector<std::size_t> order;
    const auto record = [&](std::size_t i) { order.push_back(i); };
    executor(3, Task(record));
    return order;
}

static_assert(std::is_trivially_copyable_v<Executor> && std::is_trivially_copyable_v<Task>);
static_assert(!std::is_constructible_v<Executor, void (*)(int)> && !std::is_constructible_v<Executor, int>);

} // namespace

TEST_CASE("an Executor is serial by default, and refers to any parallel-for without copying it") {
    CHECK_FALSE(static_cast<bool>(Executor{}));
    CHECK(order_of_three({}) == std::vector<std::size_t>{0, 1, 2});

    struct Counting {
        int calls = 0;
        void operator()(std::size_t count, Task task) {
            ++calls;
            backwards(count, task);
        }
    } counting;
    const auto generic = [](auto count, const auto& task) { backwards(count, task); };
    for (const Executor executor : {Executor(backwards), Executor(&backwards), Executor(counting), Executor(generic)}) {
        CHECK(static_cast<bool>(executor));
        CHECK(order_of_three(executor) == std::vector<std::size_t>{2, 1, 0});
    }
    CHECK(counting.calls == 1);
}
