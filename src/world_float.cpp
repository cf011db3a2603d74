// World<float> and its saves. Each precision has its own files, so that a game links only the one that it uses.
#include "best_step.hpp"

#include <carom/save.hpp>

template class carom::World<float>;
template std::vector<std::byte> carom::save(const carom::World<float>&);
template bool carom::load(carom::World<float>&, std::span<const std::byte>);
