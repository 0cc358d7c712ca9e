// amasia_bench: every variant, the copy ceilings and the peers under Google Benchmark.

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/format.hpp"
#include "core/parse.hpp"
#include "tools/bench/contest.hpp"
#include "tools/shared/command_line.hpp"
#include "tools/shared/exit_status.hpp"
#include "tools/suite/presets.hpp"

namespace amasia {
namespace {

void print_help() {
  fmt::print(
      "Times Amasia's variants beside NPP and OpenCV. Names are CASE/BACKEND/CONTENDER.\n"
      "  --input FILE        an image, repeated to the size, in place of the generated ones\n"
      "  --size ROWSxCOLS    or N for a square (8192)\n"
      "  --threads N         for OpenMP and for OpenCV alike\n\n");
  benchmark::PrintDefaultHelp();
}

/// Such as "downsample:8192x8192:type=f32".
std::string name_of(const Case& task) {
  std::string name = task.algorithm->name + ":" + format_size(task.size);
  for (const auto& [option, value] : task.arguments) name += fmt::format(":{}={}", option, value);
  return name;
}

template <class Body>
void add_benchmark(const std::string& name, Body body) {
  benchmark::RegisterBenchmark(name.c_str(), body)->UseManualTime()->Unit(benchmark::kMicrosecond);
}

int run_benchmarks(int argc, char** argv) {
  benchmark::Initialize(&argc, argv, print_help);
  RunOptions options(Arguments{{"sizes", "8192"}});
  std::optional<int> threads;
  CLI::App app;
  add_path(app, "--input", "FILE", options.input, "");
  add_text(app, "--size", "", "", [&](const std::string& text) { options.sizes = {parse_size(text)}; });
  add_integer(app, "--threads", threads, 1, kMostThreads, "");
  if (!parse(app, argc, argv)) return kDone;

  const ScratchFolder scratch;
  const std::vector<Case> cases = make_schedule(options, scratch).cases;
  const std::vector<Contender> contenders = find_contenders(threads);
  Contest contest;
  std::set<std::string> backends;
  for (const Contender& contender : contenders) {
    const DeviceInfo& device = contender.device.info();
    if (!backends.insert(device.backend).second) continue;
    benchmark::AddCustomContext(device.backend, fmt::format("{} ({})", device.name, device.driver));
    add_benchmark("copy/" + device.backend,
                  [&](benchmark::State& state) { Contest::time_copy(state, contender.device); });
  }
  for (const Case& task : cases) {
    for (const Contender& contender : contenders) {
      if (contender.implementation.operation != task.problem().operation.type()) continue;
      add_benchmark(fmt::format("{}/{}/{}", name_of(task), contender.device.info().backend, contender.name),
                    [&](benchmark::State& state) { contest.time(state, task, contender); });
    }
  }

  const std::size_t ran = benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  // On stderr, so that --benchmark_format=json leaves valid JSON on stdout.
  const Table table = contest.comparison();
  if (!table.rows.empty()) fmt::print(stderr, "\n{}", to_terminal(table));
  if (ran == 0) return kBadInput;
  return contest.has_failed() ? kWrongResult : kDone;
}

}  // namespace
}  // namespace amasia

int main(int argc, char** argv) {
  return amasia::guarded_main("amasia_bench", [&] { return amasia::run_benchmarks(argc, argv); });
}
