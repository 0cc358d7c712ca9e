// The kernels of core/shared/probe.h. A thread has several chains of steps, so that no step waits for the last.
//
// A backend provides Words and Reals, which are one number or a vector, and PROBE_LANES, AS_REALS, AS_WORDS,
// CLAMP_PAIRS, POWER_OF_TWO, LOAD_PAST_FIRST_CACHE and COUNT_IN_BIN.

// NOLINTBEGIN(modernize-*, performance-enum-size, readability-non-const-parameter): it is OpenCL C too

enum { kChains = 8 };

#define FOR_CHAINS _Pragma("unroll") for (unsigned chain = 0; chain < kChains; ++chain)
#define FOR_ROUNDS _Pragma("unroll 8") for (unsigned round = 0; round < probe.rounds; ++round)
#define OWN_PLACE (chain * GROUP + own_index())

/// `bins` has kChains for each thread.
GROUP_FUNCTION void probe_group(Probe probe, GLOBAL Words* words, GLOBAL const Words* table, unsigned group,
                                ON_CHIP Words* bins) {
  words += group * kChains * GROUP;
  Words own[kChains];
  FOR_CHAINS own[chain] = words[OWN_PLACE];
  if (probe.kind == kProbeCache) {
    FOR_ROUNDS {
      // An odd step keeps the groups apart in the table.
      const unsigned first =
          (group * (probe.rounds + 37) + round) * kChains * GROUP & (probe.table_words / PROBE_LANES - 1);
      FOR_CHAINS own[chain] += LOAD_PAST_FIRST_CACHE(table + first + OWN_PLACE);
    }
  } else if (probe.kind == kProbeFloat) {
    FOR_ROUNDS FOR_CHAINS own[chain] = AS_WORDS(AS_REALS(own[chain]) * probe.one + probe.one);
  } else if (probe.kind == kProbeMinMax) {
    FOR_ROUNDS FOR_CHAINS own[chain] =
        CLAMP_PAIRS(own[chain], (round + 1) * 0x10001U, (kProbeHighest - round) * 0x10001U);
  } else if (probe.kind == kProbeExponential) {
    FOR_ROUNDS FOR_CHAINS own[chain] = AS_WORDS(POWER_OF_TWO(-AS_REALS(own[chain])));
  } else {
    FOR_CHAINS bins[OWN_PLACE] = own[chain];
    FOR_ROUNDS FOR_CHAINS COUNT_IN_BIN(bins + OWN_PLACE);
    FOR_CHAINS own[chain] = bins[OWN_PLACE];
  }
  FOR_CHAINS words[OWN_PLACE] = own[chain];
}

// NOLINTEND(modernize-*, performance-enum-size, readability-non-const-parameter)
