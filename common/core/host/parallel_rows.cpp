#include "core/host/parallel_rows.hpp"

#include <sched.h>

#include <algorithm>
#include <future>
#include <memory>
#include <thread>
#include <vector>

#include "core/arithmetic.hpp"

namespace amasia {
namespace {

cpu_set_t remembered_cores;
thread_local bool is_in_band = false;

std::size_t cores() {
  static const std::size_t count = std::max(1U, std::thread::hardware_concurrency());
  return count;
}

}  // namespace

void remember_cores() { sched_getaffinity(0, sizeof(remembered_cores), &remembered_cores); }

void use_remembered_cores() {
  if (CPU_COUNT(&remembered_cores) > 0) sched_setaffinity(0, sizeof(remembered_cores), &remembered_cores);
}

void for_each_row(Size size, const std::function<void(std::size_t y)>& body) {
  constexpr std::size_t kPixelsWorthAThread = 100'000;
  const std::size_t bands = is_in_band ? 1 : std::clamp<std::size_t>(size.pixels() / kPixelsWorthAThread, 1, cores());
  if (bands == 1) {
    for (std::size_t y = 0; y < size.rows; ++y) body(y);
    return;
  }
  const auto run_band = [&](std::size_t band) {
    if (band > 0) use_remembered_cores();
    is_in_band = true;
    const std::shared_ptr<bool> leave(&is_in_band, [](bool* flag) { *flag = false; });
    for (std::size_t y = size.rows * band / bands; y < size.rows * (band + 1) / bands; ++y) body(y);
  };
  // Where the system has no more threads to give, a band waits for get().
  std::vector<std::future<void>> helpers;
  for (std::size_t band = 1; band < bands; ++band) {
    helpers.push_back(std::async(std::launch::async | std::launch::deferred, run_band, band));
  }
  run_band(0);
  for (std::future<void>& helper : helpers) helper.get();
}

void for_each_piece(std::size_t total, std::size_t piece,
                    const std::function<void(std::size_t first, std::size_t count)>& body) {
  for_each_row({ceil_div(total, piece), piece},
               [&](std::size_t i) { body(i * piece, std::min(piece, total - (i * piece))); });
}

std::size_t frames_at_once(BatchSize size) { return size.frames >= cores() ? cores() : 1; }

void for_each_frame(BatchSize size, const std::function<void(std::size_t frame)>& body) {
  for_each_row({size.frames, frames_at_once(size) > 1 ? size.frame.pixels() : 0}, body);
}

}  // namespace amasia
