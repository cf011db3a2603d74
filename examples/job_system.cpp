// Stepping on a game's own threads. carom starts none: it asks for one thing, a parallel for, through an Executor.
#include <carom/carom.hpp>

#include <condition_variable>
#include <cstddef>
#include <cstdio>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace {

// Stands in for the job system that a game already has: a queue, and workers that know nothing of carom.
class JobSystem {
public:
    explicit JobSystem(int workers) {
        for (int i = 0; i < workers; ++i) workers_.emplace_back([this] { work_until([this] { return closing_; }); });
    }

    ~JobSystem() {
        {
            const std::lock_guard lock(mutex_);
            closing_ = true;
        }
        changed_.notify_all();
        for (std::thread& worker : workers_) worker.join();
    }

    // Queues a job. `pending` counts it until it has run.
    void submit(std::function<void()> function, std::size_t& pending) {
        const std::lock_guard lock(mutex_);
        ++pending;
        queue_.push_back({std::move(function), &pending});
        changed_.notify_one();
    }

    // The waiting thread runs jobs too, so this ends even with no workers, or when called from inside a job.
    void wait(const std::size_t& pending) {
        work_until([&] { return pending == 0; });
    }

private:
    struct Job {
        std::function<void()> function;
        std::size_t* pending;
    };

    void work_until(const std::function<bool()>& done) {
        std::unique_lock lock(mutex_);
        while (true) {
            changed_.wait(lock, [&] { return done() || !queue_.empty(); });
            if (done()) return;
            const Job job = std::move(queue_.front());
            queue_.pop_front();
            lock.unlock();
            job.function();
            lock.lock();
            if (--*job.pending == 0) changed_.notify_all();
        }
    }

    std::mutex mutex_; // guards the queue, closing_ and every pending count
    std::condition_variable changed_;
    std::deque<Job> queue_;
    bool closing_ = false;
    std::vector<std::thread> workers_;
};

// 16,000 balls. A small world is quicker on one thread, and its step leaves the executor alone.
carom::World<> make_pile() {
    carom::World world({.gravity = {0, -10}});
    world.add_chain({{0, 100}, {0, 0}, {322, 0}, {322, 100}}, false);
    for (int row = 0; row < 50; ++row) {
        for (int column = 0; column < 320; ++column) {
            const carom::Vec2<> place{static_cast<float>(1 + column) + 0.5f * static_cast<float>(row % 2),
                                      0.5f + 0.9f * static_cast<float>(row)};
            world.add_circle({.position = place, .radius = 0.49f, .restitution = 0, .friction = 0.3f});
        }
    }
    return world;
}

} // namespace

int main() {
    JobSystem jobs(3);
    std::size_t tasks_run = 0;

    // The whole adapter: call task(i) once for each i, in any order on any threads, and return when all are done.
    const auto parallel_for = [&](std::size_t count, carom::Task task) {
        std::size_t pending = 0;
        for (std::size_t i = 0; i < count; ++i) jobs.submit([task, i] { task(i); }, pending);
        jobs.wait(pending);
        tasks_run += count;
    };

    carom::World<> threaded = make_pile();
    carom::World<> serial = threaded;
    for (int frame = 0; frame < 60; ++frame) {
        threaded.step(1.0f / 60, carom::Executor(parallel_for)); // an Executor only refers to parallel_for
        serial.step(1.0f / 60);
    }

    const bool same = threaded.hash() == serial.hash();
    std::printf("%zu tasks ran on the job system, and gave %s bits as one thread.\n", tasks_run,
                same ? "the same" : "NOT the same");
    return same && tasks_run > 0 ? 0 : 1;
}
