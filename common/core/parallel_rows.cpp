#include "core/parallel_rows.hpp"

#include <sched.h>

#include <algorithm>
#include <thread>
#include <vector>

namespace amasia {
namespace {

cpu_set_t remembered_cores;

}  // namespace

void remember_cores() { sched_getaffinity(0, sizeof(remembered_cores), &remembered_cores); }

void for_each_row(Size size, const std::function<void(std::size_t y)>& body) {
  constexpr std::size_t kPixelsWorthAThread = 100'000;
  static const std::size_t cores = std::max(1U, std::thread::hardware_concurrency());
  const std::size_t bands = std::clamp<std::size_t>(size.pixels() / kPixelsWorthAThread, 1, cores);
  const auto run_band = [&](std::size_t band) {
    if (band > 0 && CPU_COUNT(&remembered_cores) > 0) sched_setaffinity(0, sizeof(remembered_cores), &remembered_cores);
    for (std::size_t y = size.rows * band / bands; y < size.rows * (band + 1) / bands; ++y) body(y);
  };
  std::vector<std::jthread> helpers;
  for (std::size_t band = 1; band < bands; ++band) helpers.emplace_back(run_band, band);
  run_band(0);
}

}  // namespace amasia
