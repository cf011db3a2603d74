// <carom/save.hpp>, with both precisions compiled once, in instantiate_saves.cpp.
#pragma once

#include "support/compiled_worlds.hpp"

#include <carom/save.hpp>

extern template std::vector<std::byte> carom::save(const carom::World<float>&);
extern template std::vector<std::byte> carom::save(const carom::World<double>&);
extern template bool carom::load(carom::World<float>&, std::span<const std::byte>);
extern template bool carom::load(carom::World<double>&, std::span<const std::byte>);
