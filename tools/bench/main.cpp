// amasia_bench: every variant, the copy ceilings and the peers under Google Benchmark.

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/host/parallel_rows.hpp"
#include "core/text/format.hpp"
#include "files/destination.hpp"
#include "files/output_file.hpp"
#include "files/whole_file.hpp"
#include "harness/program/command_line.hpp"
#include "harness/program/exit_status.hpp"
#include "tools/bench/contest.hpp"
#include "tools/bench/peers_file.hpp"
#include "tools/suite/presets.hpp"
#include "tools/suite/schedule.hpp"

namespace amasia {
namespace {

// With OMP_PROC_BIND, OpenMP's library confines the main thread to one core as it loads. This runs before that.
[[gnu::section(".preinit_array"), gnu::used]] void (*const kBeforeOpenMp)() = remember_cores;

std::vector<Option> bench_options() {
  std::vector<Option> options = {{"input", "FILE", "An image, repeated to the size, in place of the generated ones"},
                                 levels_option(),
                                 {"size", "ROWSxCOLS", "Or N for a square, or FRAMESxROWSxCOLS (8192)"},
                                 {"threads", "N", "For OpenMP and for OpenCV alike"},
                                 {"peers", "FILE", "Save our times and the peers', in the format of scripts/peers"}};
  for (const Option& option : batch_options()) options.push_back(option);
  return options;
}

void print_help() {
  fmt::print("Times Amasia's variants beside NPP and OpenCV. Names are CASE/BACKEND/CONTENDER.\n");
  for (const Option& option : bench_options())
    fmt::print("  --{:<22}{}\n", option.name + " " + option.placeholder, option.help);
  fmt::print("\n");
  benchmark::PrintDefaultHelp();
}

/// Such as "downsample:8192x8192:type=f32" or "sobel:100x480x640:packed".
std::string benchmark_name(const Case& task) {
  std::string name = task.algorithm->name + ":" + format_size({task.frames, task.size});
  if (task.layout != Packing::padded) name += ":" + name_of(task.layout);
  for (const auto& [option, value] : task.arguments) name += fmt::format(":{}={}", option, value);
  return name;
}

template <class Body>
void add_benchmark(const std::string& name, Body body) {
  benchmark::RegisterBenchmark(name.c_str(), body)->UseManualTime()->Unit(benchmark::kMicrosecond);
}

/// The file that Google Benchmark will write, or "". It takes its own options out of the arguments.
std::string report_path_in(std::span<char*> arguments) {
  constexpr std::string_view kOption = "--benchmark_out=";
  std::string path;
  for (const std::string_view word : arguments) {
    if (word.starts_with(kOption)) path = word.substr(kOption.size());
  }
  return path;
}

int run_benchmarks(int argc, char** argv, const std::string& report_path) {
  const std::optional<CommandLine> typed =
      parse_command_line({.name = "amasia_bench", .options = bench_options()}, argc, argv);
  if (!typed) return kDone;
  RunOptions options(typed->options);
  if (!report_path.empty()) refuse_to_destroy(report_path, options.input, "the input");
  const std::string peers_path = given_or(typed->options, "peers");
  if (!peers_path.empty()) {
    check_writable(peers_path);
    refuse_to_destroy(peers_path, options.input, "the input");
  }
  options.sizes = {parse_batch_size(given_or(typed->options, "size", "8192"))};
  if (options.threads.size() > 1) throw InputError("--threads takes one number");
  const std::optional<int> threads = options.threads.empty() ? std::nullopt : std::optional(options.threads.front());

  use_remembered_cores();  // or the threads that peers start would share that core
  const Schedule schedule = make_schedule(options);
  const std::vector<Case>& cases = schedule.cases;
  const std::vector<Contender> contenders = find_contenders(threads);
  Contest contest;
  std::set<std::string> backends;
  for (const Contender& contender : contenders) {
    const DeviceInfo& device = contender.device.info();
    if (!backends.insert(device.backend).second) continue;
    benchmark::AddCustomContext(device.backend, fmt::format("{} ({})", device.name, device.driver));
    add_benchmark("copy/" + device.backend, [&](benchmark::State& state) { contest.time_copy(state, contender); });
  }
  for (const Case& task : cases) {
    for (const Contender& contender : contenders) {
      if (contender.implementation.form != task.problem().operation.form().key) continue;
      add_benchmark(fmt::format("{}/{}/{}", benchmark_name(task), contender.device.info().backend, contender.name),
                    [&](benchmark::State& state) { contest.time(state, task, contender); });
    }
  }

  const std::size_t ran = benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  // On stderr, so that --benchmark_format=json leaves valid JSON on stdout.
  const Table table = contest.comparison();
  if (!table.rows.empty()) fmt::print(stderr, "\n{}", to_terminal(table));
  if (ran == 0) return kBadInput;
  if (!peers_path.empty()) write_file(peers_path, {peers_file(contest.entries())});
  return contest.exit_status();
}

}  // namespace
}  // namespace amasia

int main(int argc, char** argv) {
  const std::string report_path = amasia::report_path_in({argv, argv + argc});
  benchmark::Initialize(&argc, argv, amasia::print_help);  // which exits after the help
  return amasia::guarded_main("amasia_bench", [&] { return amasia::run_benchmarks(argc, argv, report_path); });
}
