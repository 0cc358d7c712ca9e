#pragma once

#include <span>
#include <string>

#include "tools/bench/contest.hpp"

namespace amasia {

/// Our default variant's times and the peers', as JSON in the format of scripts/peers.
std::string peers_file(std::span<const Contest::Entry> entries);

}  // namespace amasia
