// The `amasia` command: its subcommands and their options.

#include <fmt/core.h>

#include <algorithm>

#include "amasia/image_file.hpp"
#include "build_info.hpp"
#include "files/output_path.hpp"
#include "tools/shared/command_line.hpp"
#include "tools/shared/exit_status.hpp"
#include "tools/suite/binaries.hpp"
#include "tools/suite/runner.hpp"

namespace amasia {
namespace {

/// What a subcommand does once the command line is parsed. It returns the exit status.
using Action = std::function<int()>;

/// A comma-separated list, which may also be given in parts. Repeated items count once.
template <class Item, class Parse>
void add_list(CLI::App& app, const std::string& name, std::vector<Item>& items, const std::string& help,
              Parse parse_item) {
  const auto take = [=, &items](const std::vector<std::string>& parts) {
    for (const std::string& part : parts) {
      for (const std::string& word : split(part, ',')) {
        const Item item = parse_item(word);
        if (std::ranges::count(items, item) == 0) items.push_back(item);
      }
    }
  };
  app.add_option_function<std::vector<std::string>>(name, take, help)->type_name("A,B")->allow_extra_args(false);
}

std::string parse_backend(const std::string& name) {
  if (std::ranges::count(kBackendNames, name) == 0) {
    throw InputError(fmt::format("there is no backend '{}': choose from openmp, opencl, cuda", name));
  }
  return name;
}

Action add_run(CLI::App& app) {
  const auto options = std::make_shared<RunOptions>();
  app.add_option("--preset", options->preset, "The cases (quick)")->check(CLI::IsMember({"quick", "standard", "full"}));
  add_list(app, "--algorithms", options->algorithms, "Only these algorithms",
           [](const std::string& name) { return find_algorithm(name).name; });
  add_list(app, "--backends", options->backends, "Only these backends, which must then have a device", parse_backend);
  add_list(app, "--variants", options->variants, "Only plain or only tuned", parse_variant);
  add_list(app, "--sizes", options->sizes, "In place of the preset's: ROWSxCOLS, or N for a square", parse_size);
  add_path(app, "--input", "FILE", options->input, "An image in place of the generated ones, or - for standard input");
  add_path(app, "--out", "DIR", options->out, "Where the results go (results/local/DATE)");
  add_repeat(app, options->repeat);
  add_seconds(app, "--budget", options->budget_seconds, "Stop repeating a row after this long (the preset's)");
  add_seconds(app, "--timeout", options->timeout_seconds, "Give up on a row after this long (900)");
  return [=] { return run_suite(*options); };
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
  app.footer(choices);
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
  };
  if (!parse(app, argc, argv)) return kDone;
  return actions.at(app.get_subcommands().front()->get_name())();
}

}  // namespace
}  // namespace amasia

int main(int argc, char** argv) {
  return amasia::guarded_main("amasia", [&] { return amasia::run_command(argc, argv); });
}
