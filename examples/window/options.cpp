#include "window/options.hpp"

#include <algorithm>
#include <charconv>
#include <iomanip>
#include <iostream>
#include <random>
#include <stdexcept>
#include <vector>

namespace window {
namespace {

std::uint32_t whole_number(const std::string& flag, const std::string& text, std::uint32_t least) {
    std::uint32_t value = 0;
    const char* const end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    if (error != std::errc{} || stop != end || value < least)
        throw std::invalid_argument(flag + " takes a whole number from " + std::to_string(least) +
                                    " to 4294967295, not '" + text + "'");
    return value;
}

void print_help(const About& about, std::span<const Flag> flags) {
    std::cout << about.name << ": " << about.controls << "\n\n";
    for (const Flag& flag : flags)
        std::cout << "  " << std::left << std::setw(24) << std::string(flag.name).append(" ").append(flag.value_name)
                  << flag.meaning << '\n';
}

void fill_flags(std::span<const std::string> words, std::span<const Flag> flags) {
    for (std::size_t i = 0; i < words.size(); i += 2) {
        const std::string& word = words[i];
        const auto flag = std::find_if(flags.begin(), flags.end(), [&](const Flag& f) { return f.name == word; });
        if (flag == flags.end()) throw std::invalid_argument("unknown flag '" + word + "'; --help lists them");
        if (i + 1 == words.size())
            throw std::invalid_argument(std::string(word).append(" needs a value: ").append(flag->value_name));
        *flag->value = words[i + 1];
    }
}

} // namespace

Options read_options(int argc, const char* const* argv, const About& about, std::span<const Flag> own_flags) {
    Options options;
    std::optional<std::string> frames;
    std::optional<std::string> seed;
    std::vector<Flag> flags{
        {"--frames", "N", "run N frames as fast as they go, then quit", &frames},
        {"--screenshot", "FILE.png", "save the last frame on quitting", &options.screenshot},
        {"--seed", "N", "the same N gives the same game (default: random, or 1 with --frames)", &seed}};
    for (const Flag& flag : own_flags) flags.push_back(flag);

    const std::vector<std::string> words(argv + std::min(argc, 1), argv + argc);
    if (std::find(words.begin(), words.end(), "--help") != words.end()) {
        print_help(about, flags);
        options.exit_code = 0;
        return options;
    }
    try {
        fill_flags(words, flags);
        if (frames) options.frames = whole_number("--frames", *frames, 1);
        if (seed) options.seed = whole_number("--seed", *seed, 0);
        if (!seed && !frames) options.seed = std::random_device{}();
    } catch (const std::invalid_argument& error) {
        std::cerr << about.name << ": " << error.what() << '\n';
        options.exit_code = 2;
    }
    return options;
}

} // namespace window
