#include "support/compiled_saves.hpp"

template std::vector<std::byte> carom::save(const carom::World<float>&);
template std::vector<std::byte> carom::save(const carom::World<double>&);
template bool carom::load(carom::World<float>&, std::span<const std::byte>);
template bool carom::load(carom::World<double>&, std::span<const std::byte>);
