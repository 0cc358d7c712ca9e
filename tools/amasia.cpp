// The `amasia` command: its subcommands and their options.

#include <fmt/format.h>

#include <array>

#include "amasia/image_file.hpp"
#include "core/text/parse.hpp"
#include "harness/program/command_line.hpp"
#include "harness/program/exit_status.hpp"
#include "harness/running/job.hpp"
#include "tools/compare/compare.hpp"
#include "tools/report/report_files.hpp"
#include "tools/suite/device_list.hpp"
#include "tools/suite/runner.hpp"
#include "tools/tune/tuner.hpp"

namespace amasia {
namespace {

struct Subcommand {
  Command command;
  int (*action)(const CommandLine&);  ///< returns the exit status
};

Subcommand run() {
  std::vector<Option> options = run_settings();
  options.insert(options.end(),
                 {{"out", "DIR", "Where the results go (results/local/DATE)"},
                  {"resume", "", "Finish the run in --out, or the newest in results/local"},
                  {.name = "overwrite", .help = "Replace the run in --out", .excludes = {"resume"}},
                  {"mpi", "", "Under mpirun: give each rank its own GPU and cores, and gather one result"},
                  {"verbose", "", "Print each row as it ends, and every table in place of the summary"}});
  return {{.name = "run",
           .summary = "Verify and time the algorithms on every device",
           .options = options,
           .footer = R"(Examples:
  amasia run --input photo.jpg --algorithms sobel,canny
  amasia run --sizes 256,1024,4096 --threads 1,2,4 --energy --out study
  amasia run --resume --out study
  amasia run --launches 5 --label before --out before
  amasia run --sizes 480x640 --batch 100 --layout packed
  amasia run --algorithms sobel --with ./my_sobel
  mpirun -n 4 --bind-to none amasia run --mpi)"},
          [](const CommandLine& typed) {
            const Arguments& all = typed.options;
            return run_suite({only(run_settings(), all), given_or(all, "out"), all.contains("resume"),
                              all.contains("overwrite"), all.contains("mpi"), all.contains("verbose")});
          }};
}

Subcommand tune() {
  return {{.name = "tune",
           .summary = "Search the OpenCL kernels' work shapes for a device",
           .options = tune_options(),
           .footer = R"(Examples:
  amasia tune --output tuning.json
  amasia tune --devices opencl:1 --algorithms srad --sizes 8192 --budget 120
  amasia run --tuning tuning.json)"},
          [](const CommandLine& typed) { return run_tuner(typed.options); }};
}

Subcommand devices() {
  return {{"devices", "List the devices of each backend"}, [](const CommandLine&) { return print_devices(); }};
}

Subcommand generate() {
  std::string choices = "Patterns:";
  for (const Pattern& pattern : patterns()) choices += fmt::format("\n  {:<10}{}", pattern.name, pattern.summary);
  return {{.name = "generate",
           .summary = "Write a generated input image",
           .options = {{"pattern", "NAME", "What to draw (scene)"},
                       {"size", "ROWSxCOLS", "Or N for a square (1024)"},
                       {"seed", "N", "The seed of a generated image (1)"},
                       {.name = "output",
                        .placeholder = "FILE",
                        .help = fmt::format("A {} file", kImageExtensions),
                        .is_required = true}},
           .footer = choices + "\n\nExample:\n  amasia generate --pattern speckle --size 502x458 --output phantom.png"},
          [](const CommandLine& typed) {
            const Arguments& all = typed.options;
            const Size size = parse_size(given_or(all, "size", "1024"));
            check_image_path(all.at("output"));
            write_image(all.at("output"),
                        find_pattern(given_or(all, "pattern", "scene")).generate(size, parse_seed(all)));
            return kDone;
          }};
}

Subcommand compare() {
  return {{"compare",
           "Say where one result file is faster than another",
           {{"a-target", "NAME", "Only this target of A, as the tables name it"},
            {"b-target", "NAME", "Only this target of B"},
            {"a-variant", "NAME", "Only this variant of A"},
            {"b-variant", "NAME", "Only this variant of B"},
            {"time", "compute|end-to-end|streamed", "Which time is compared and gated (compute)"},
            {"tolerance", "PERCENT", "B is slower if shown to be over this, and passes if under twice this (5)"},
            {"fail-if-slower", "", "Exit with 1 if B is slower, wrong or incomplete; with 4 if it is unclear"},
            {"markdown", "", "Print Markdown"}},
           {{.name = "A", .placeholder = "FILE", .help = "The results to compare with", .is_required = true},
            {.name = "B", .placeholder = "FILE", .help = "The results to judge", .is_required = true}},
           R"(Examples:
  amasia compare before/results.json after/results.json --fail-if-slower
  amasia compare results.json results.json --a-target cuda:0 --b-target opencl:1)"},
          [](const CommandLine& typed) {
            const Arguments& all = typed.options;
            const std::string text = given_or(all, "tolerance", "5");
            const double tolerance = parse_number("--tolerance", text);
            if (tolerance < 0) throw InputError("--tolerance must be 0 or more, not " + text);
            return compare_files({typed.positional.at(0), typed.positional.at(1), given_or(all, "a-target"),
                                  given_or(all, "b-target"), tolerance, all.contains("fail-if-slower"),
                                  all.contains("markdown"), given_or(all, "time", "compute"),
                                  given_or(all, "a-variant"), given_or(all, "b-variant")});
          }};
}

Subcommand report() {
  return {{"report",
           "Make a page of charts and tables from result files",
           {{"output", "FILE", "An .html page, or .md or .tex for the tables alone (report.html)"},
            {"charts", "DIR", "Also write each chart there, as an SVG file"}},
           {{.name = "files", .placeholder = "FILE", .help = "Result files", .separator = ' ', .is_required = true}},
           R"(Examples:
  amasia report desktop/results.json server/results.json --output report.html
  amasia report results.json --output tables.md --charts figures)"},
          [](const CommandLine& typed) {
            write_report({typed.positional, given_or(typed.options, "output", "report.html"),
                          given_or(typed.options, "charts")});
            return kDone;
          }};
}

int run_command(int argc, const char* const* argv) {
  Command program{
      .name = "amasia", .summary = "Verified image benchmarks for CUDA, OpenCL and OpenMP.", .footer = R"(Examples:
  amasia run --preset standard --out first
  amasia compare first/results.json second/results.json
  amasia report first/results.json second/results.json --output report.html)"};
  const std::array subcommands = {run(), tune(), devices(), generate(), compare(), report()};
  for (const Subcommand& part : subcommands) program.subcommands.push_back(part.command);
  const std::optional<CommandLine> typed = parse_command_line(program, argc, argv);
  for (const auto& [command, action] : subcommands) {
    if (typed && typed->subcommand == command.name) return action(*typed);
  }
  return kDone;
}

}  // namespace
}  // namespace amasia

int main(int argc, char** argv) {
  return amasia::guarded_main("amasia", [&] { return amasia::run_command(argc, argv); });
}
