#pragma once

#include <cstddef>
#include <cstdint>

#include "core/shared/probe.h"

namespace amasia::openmp {

/// Runs a probe on the words from `begin` to `end`, which are multiples of kProbeWords.
void probe_words(const Probe& probe, std::uint32_t* words, std::size_t begin, std::size_t end,
                 const std::uint32_t* table);

}  // namespace amasia::openmp
