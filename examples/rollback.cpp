// Rollback netcode: two peers play air hockey over a link that delivers input several frames late.
//
// Neither waits. Each guesses that the other still holds the same keys, and when the real input differs it goes back
// to that frame and plays forward again. A World is a value, so a snapshot is a copy and going back is an assignment.
#include <carom/carom.hpp>

#include <array>
#include <cstddef>
#include <cstdio>
#include <deque>
#include <random>
#include <vector>

namespace {

constexpr std::size_t match_frames = 1200;
constexpr std::size_t longest_delay = 8; // frames

struct Input {
    int x = 0, y = 0; // the stick: -1, 0 or 1
    bool operator==(const Input&) const = default;
};
using Inputs = std::array<Input, 2>;

// All that must roll back: the world, and the game's own state beside it.
struct Game {
    carom::World<> world;
    std::array<carom::BodyId, 2> mallets;
    int touches = 0;

    Game() {
        world.add_chain({{-8, -4}, {8, -4}, {8, 4}, {-8, 4}}, true);
        mallets[0] = world.add_circle({.position = {-5, 0}, .radius = 0.8f, .mass = 4, .linear_damping = 1});
        mallets[1] = world.add_circle({.position = {5, 0}, .radius = 0.8f, .mass = 4, .linear_damping = 1});
        for (const float y : {-2.0f, 0.0f, 2.0f}) world.add_circle({.position = {0, y}, .restitution = 0.9f});
    }

    void advance(const Inputs& inputs) {
        for (std::size_t player = 0; player < 2; ++player) {
            const Input stick = inputs[player];
            world.apply_force(mallets[player], {static_cast<float>(60 * stick.x), static_cast<float>(60 * stick.y)});
        }
        world.step(1.0f / 60, [&](const carom::Hit<>& hit) {
            if (hit.from(mallets[0]) || hit.from(mallets[1])) ++touches;
        });
    }

    bool operator==(const Game& other) const { return world.hash() == other.world.hash() && touches == other.touches; }
};

class Peer {
public:
    explicit Peer(std::size_t player) : local_(player), remote_(1 - player) {}

    // Plays the next frame at once. If the other player's input for it has not come, the last one stands in.
    void play(Input input) {
        inputs_.emplace_back()[local_] = input;
        simulate(inputs_.size() - 1);
    }

    // Takes the other player's input for the oldest frame that lacks it, which has been played already.
    void receive(Input input) {
        const std::size_t frame = confirmed_++;
        latest_remote_ = input;
        if (inputs_[frame][remote_] == input) return;

        ++rollbacks_;
        game_ = snapshots_[frame % snapshots_.size()];
        for (std::size_t again = frame; again < inputs_.size(); ++again) simulate(again);
    }

    [[nodiscard]] const Game& game() const { return game_; }
    [[nodiscard]] int rollbacks() const { return rollbacks_; }

private:
    void simulate(std::size_t frame) {
        snapshots_[frame % snapshots_.size()] = game_; // reuses the old snapshot's memory
        inputs_[frame][remote_] = latest_remote_;
        game_.advance(inputs_[frame]);
    }

    std::size_t local_, remote_;
    Game game_;
    std::array<Game, longest_delay + 1> snapshots_; // the game as it was before each recent frame
    std::vector<Inputs> inputs_;                    // by frame
    std::size_t confirmed_ = 0;                     // how many frames have the other player's real input
    Input latest_remote_;
    int rollbacks_ = 0;
};

// Stands in for the network: nothing is lost or reordered, but each packet is late.
struct Packet {
    std::size_t arrival = 0; // a frame
    Input input;
};

void deliver(std::deque<Packet>& link, Peer& peer, std::size_t now) {
    for (; !link.empty() && link.front().arrival <= now; link.pop_front()) peer.receive(link.front().input);
}

} // namespace

int main() {
    std::minstd_rand random(1);
    const auto lean = [&] { return static_cast<int>(random() % 3) - 1; };

    std::array<Peer, 2> peers{Peer(0), Peer(1)};
    std::array<std::deque<Packet>, 2> links; // toward each peer
    Game without_lag;
    Inputs held{};

    for (std::size_t frame = 0; frame < match_frames; ++frame) {
        for (std::size_t player = 0; player < 2; ++player) {
            if (random() % 12 == 0) held[player] = {lean(), lean()};
            peers[player].play(held[player]);
            links[1 - player].push_back({frame + 1 + random() % longest_delay, held[player]});
            deliver(links[player], peers[player], frame);
        }
        without_lag.advance(held);
    }

    bool in_sync = without_lag.touches > 0;
    std::printf("no lag:  hash %016llx, %d touches\n", static_cast<unsigned long long>(without_lag.world.hash()),
                without_lag.touches);
    for (std::size_t player = 0; player < 2; ++player) {
        Peer& peer = peers[player];
        deliver(links[player], peer, match_frames + longest_delay);
        std::printf("peer %zu:  hash %016llx, %d touches, after %d rollbacks\n", player,
                    static_cast<unsigned long long>(peer.game().world.hash()), peer.game().touches, peer.rollbacks());
        in_sync = in_sync && peer.game() == without_lag && peer.rollbacks() > 0;
    }
    return in_sync ? 0 : 1;
}
