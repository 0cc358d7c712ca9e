// The `amasia` command: its subcommands and their options.

#include <fmt/format.h>

#include <map>

#include "amasia/image_file.hpp"
#include "build_info.hpp"
#include "files/frames.hpp"
#include "harness/inputs/source.hpp"
#include "tools/compare/compare.hpp"
#include "tools/report/report_files.hpp"
#include "tools/shared/command_line.hpp"
#include "tools/shared/exit_status.hpp"

#include "core/parse.hpp"
#include "core/text.hpp"
#include "tools/suite/runner.hpp"

namespace amasia {
namespace {

/// What a subcommand does once the command line is parsed. It returns the exit status.
using Action = std::function<int()>;

void add_list(CLI::App& app, const Option& option, Arguments& arguments) {
  const auto take = [&arguments, name = option.name](const std::vector<std::string>& parts) {
    arguments[name] = join(parts, ",");
  };
  app.add_option_function<std::vector<std::string>>("--" + option.name, take, option.help)
      ->type_name(option.placeholder)
      ->allow_extra_args(false);
}

Action add_run(CLI::App& app) {
  const auto request = std::make_shared<RunRequest>();
  for (const Option& option : run_settings()) {
    if (option.placeholder == kList) {
      add_list(app, option, request->settings);
    } else {
      add_described(app, option, request->settings);
    }
  }
  add_path(app, "--out", "DIR", request->out, "Where the results go (results/local/DATE)");
  auto* resume = app.add_flag("--resume", request->resume, "Finish the run in --out, or the newest in results/local");
  app.add_flag("--overwrite", request->overwrite, "Replace the run in --out")->excludes(resume);
  app.add_flag("--mpi", request->mpi, "Under mpirun: give each rank its own GPU and cores, and gather one result");
  app.footer(R"(Examples:
  amasia run --input photo.jpg --algorithms sobel,canny
  amasia run --sizes 256,1024,4096 --threads 1,2,4 --energy --out study
  amasia run --resume --out study
  mpirun -n 4 --bind-to none amasia run --mpi)");
  return [=] { return run_suite(*request); };
}

Action add_compare(CLI::App& app) {
  const auto options = std::make_shared<CompareOptions>();
  add_path(app, "A", "FILE", options->a, "The results to compare with")->required();
  add_path(app, "B", "FILE", options->b, "The results to judge")->required();
  app.add_option("--a-target", options->a_target, "Only this target of A, as the tables name it")->type_name("NAME");
  app.add_option("--b-target", options->b_target, "Only this target of B")->type_name("NAME");
  add_text(app, "--tolerance", "PERCENT", "Smaller differences count as the same (5)", [=](const std::string& text) {
    options->tolerance_percent = parse_number("--tolerance", text);
    if (options->tolerance_percent < 0) throw InputError("--tolerance must be 0 or more, not " + text);
  });
  app.add_flag("--fail-if-slower", options->fail_if_slower, "Exit with 1 if B is slower, in any case or on the whole");
  app.add_flag("--markdown", options->markdown, "Print Markdown");
  app.footer(R"(Examples:
  amasia compare before/results.json after/results.json --fail-if-slower
  amasia compare results.json results.json --a-target cuda:0 --b-target opencl:1)");
  return [=] { return compare_files(*options); };
}

Action add_report(CLI::App& app) {
  const auto options = std::make_shared<ReportOptions>();
  app.add_option("files", options->files, "Result files")->type_name("FILE")->required();
  add_path(app, "--output", "FILE", options->output, "An .html page, or .md for the tables alone (report.html)");
  add_path(app, "--charts", "DIR", options->charts, "Also write each chart there, as an SVG file");
  app.footer(R"(Examples:
  amasia report desktop/results.json server/results.json --output report.html
  amasia report results.json --output tables.md --charts figures)");
  return [=] {
    write_report(*options);
    return kDone;
  };
}

Action add_devices(CLI::App& /*app*/) { return print_devices; }

Action add_generate(CLI::App& app) {
  struct Options {
    Source source{.pattern = "scene"};
    Size size{1024, 1024};
    std::string output;
  };
  const auto options = std::make_shared<Options>();
  std::string choices = "Patterns:";
  for (const Pattern& pattern : patterns()) choices += fmt::format("\n  {:<10}{}", pattern.name, pattern.summary);
  app.footer(choices + "\n\nExample:\n  amasia generate --pattern speckle --size 502x458 --output phantom.png");
  app.add_option("--pattern", options->source.pattern, "What to draw (scene)")->type_name("NAME");
  add_text(app, "--size", "ROWSxCOLS", "Or N for a square (1024)",
           [=](const std::string& text) { options->size = parse_size(text); });
  add_seed(app, options->source.seed);
  add_path(app, "--output", "FILE", options->output, "A .pgm, .png or .pfm file")->required();
  return [=] {
    check_image_path(options->output);
    write_image(options->output, find_pattern(options->source.pattern).generate(options->size, options->source.seed));
    return kDone;
  };
}

int run_command(int argc, const char* const* argv) {
  CLI::App app("Verified image benchmarks for CUDA, OpenCL and OpenMP.", "amasia");
  app.set_version_flag("--version", std::string(build::kVersion));
  app.require_subcommand(1);
  const std::map<std::string, Action> actions = {
      {"run", add_run(*app.add_subcommand("run", "Verify and time the algorithms on every device"))},
      {"devices", add_devices(*app.add_subcommand("devices", "List the devices of each backend"))},
      {"generate", add_generate(*app.add_subcommand("generate", "Write a generated input image"))},
      {"compare", add_compare(*app.add_subcommand("compare", "Say where one result file is faster than another"))},
      {"report", add_report(*app.add_subcommand("report", "Make a page of charts and tables from result files"))},
  };
  app.footer(R"(Examples:
  amasia run --preset standard --out first
  amasia compare first/results.json second/results.json
  amasia report first/results.json second/results.json --output report.html)");
  if (!parse(app, argc, argv)) return kDone;
  return actions.at(app.get_subcommands().front()->get_name())();
}

}  // namespace
}  // namespace amasia

int main(int argc, char** argv) {
  return amasia::guarded_main("amasia", [&] { return amasia::run_command(argc, argv); });
}
