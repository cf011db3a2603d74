// Chooses the order in which a sparse factorisation takes the nodes of a graph: always one of least degree.
//
// Taking a node joins all of its neighbours to each other, and each such pair costs the factorisation one update. So a
// tree costs none, and a net about as few as it can. Ties go to the node that has waited longest. A chain is then taken
// from both ends in turn, which lets the processor work on two nodes at once.
#pragma once

#include <carom/detail/core/pair_table.hpp>

namespace carom::detail::inline CAROM_ABI {

class MinimumDegree {
public:
    void reset(u32 nodes) {
        nodes_.assign(nodes, {});
        ends_.clear();
        edges_.clear();
    }

    /// It may be there already.
    void add_edge(u32 a, u32 b) {
        if (!edges_.add_if_new(unordered_key(a, b), true)) return;
        add_end(a, b);
        add_end(b, a);
    }

    /// Takes every node. Returns false as soon as that has cost more than `most_updates`.
    bool eliminate(u64 most_updates) {
        queues_.assign(nodes_.size(), {});
        waiting_.clear();
        row_starts_.assign(1, 0);
        neighbours_.clear();
        for (u32 node = 0; node < nodes_.size(); ++node) enqueue(node);
        u64 updates = 0;
        for (u32 place = 0; place < nodes_.size(); ++place) {
            const u32 node = dequeue();
            const u64 degree = nodes_[node].degree;
            updates += degree * (degree - 1) / 2;
            if (updates > most_updates) return false;
            take(node, place);
        }
        return true;
    }

    // After `eliminate`.

    /// A node's place in the order.
    [[nodiscard]] u32 place_of(u32 node) const { return nodes_[node].place; }

    /// The neighbours that the node at a place had when it was taken, in no order.
    [[nodiscard]] std::span<const u32> row(u32 place) const {
        return neighbours_.view().subspan(row_starts_[place], row_starts_[place + 1] - row_starts_[place]);
    }

private:
    struct Node {
        u32 first_end = none;
        u32 degree = 0;   // among the nodes that are left
        u32 place = none; // until it is taken
    };
    struct Item {
        u32 node, next;
    };
    struct Queue {
        u32 first = none, last = none;
    };

    void add_end(u32 from, u32 to) {
        ends_.push_back({to, nodes_[from].first_end});
        nodes_[from].first_end = ends_.size() - 1;
        ++nodes_[from].degree;
    }

    // A node is queued again whenever its degree may have changed, and its old items are skipped when they come up.
    void enqueue(u32 node) {
        Queue& queue = queues_[nodes_[node].degree];
        waiting_.push_back({node, none});
        (queue.first == none ? queue.first : waiting_[queue.last].next) = waiting_.size() - 1;
        queue.last = waiting_.size() - 1;
        least_degree_ = lesser(least_degree_, nodes_[node].degree);
    }

    u32 dequeue() {
        for (;;) {
            while (queues_[least_degree_].first == none) ++least_degree_;
            const Item item = waiting_[queues_[least_degree_].first];
            queues_[least_degree_].first = item.next;
            if (nodes_[item.node].place == none && nodes_[item.node].degree == least_degree_) return item.node;
        }
    }

    void take(u32 node, u32 place) {
        nodes_[node].place = place;
        const u32 first = neighbours_.size();
        for (u32 end = nodes_[node].first_end; end != none; end = ends_[end].next)
            if (nodes_[ends_[end].node].place == none) neighbours_.push_back(ends_[end].node);
        row_starts_.push_back(neighbours_.size());
        for (u32 one = first; one < neighbours_.size(); ++one) {
            --nodes_[neighbours_[one]].degree;
            for (u32 other = first; other < one; ++other) add_edge(neighbours_[one], neighbours_[other]);
        }
        for (u32 one = first; one < neighbours_.size(); ++one) enqueue(neighbours_[one]);
    }

    Buffer<Node> nodes_;
    Buffer<Item> ends_; // the lists of neighbours
    PairTable<bool> edges_;
    Buffer<Queue> queues_; // by degree
    Buffer<Item> waiting_;
    u32 least_degree_ = 0; // no queue below it holds anything
    Buffer<u32> row_starts_, neighbours_;
};

} // namespace carom::detail::inline CAROM_ABI
