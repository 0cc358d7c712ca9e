#include "tools/single/options.hpp"

#include <fmt/format.h>

#include "build_info.hpp"
#include "core/parse.hpp"
#include "core/text.hpp"
#include "tools/shared/command_line.hpp"

namespace amasia {
namespace {

std::string positional_usage(const Algorithm& algorithm) {
  std::string usage;
  for (const std::string& name : algorithm.positional) usage += upper_case(name) + " ";
  return usage + "ROWS COLS [THREADS]";
}

void take_positionals(const std::vector<std::string>& words, const Algorithm& algorithm, SingleOptions& options) {
  if (words.empty()) return;
  const std::size_t leading = algorithm.positional.size();
  if (words.size() != leading + 2 && words.size() != leading + 3) {
    throw InputError(fmt::format("the arguments are {}, or none; {} given", positional_usage(algorithm), words.size()));
  }
  for (std::size_t i = 0; i < leading; ++i) {
    if (!options.arguments.emplace(algorithm.positional[i], words[i]).second) {
      throw InputError(fmt::format("{} is given both as an argument and as an option", algorithm.positional[i]));
    }
  }
  const auto side = [](const char* name, const std::string& word) {
    return static_cast<std::size_t>(parse_integer(name, word, 1, 1 << 24));
  };
  options.size = {side("ROWS", words[leading]), side("COLS", words[leading + 1])};
  check_size(*options.size);
  if (words.size() == leading + 3) {
    if (options.threads) throw InputError("threads is given both as an argument and as an option");
    options.threads = parse_integer("THREADS", words.back(), 1, kMostThreads);
  }
}

std::string examples(const Algorithm& algorithm, const std::string& program) {
  const Facts defaults = algorithm.configure({}).at(algorithm.default_size).parameters;
  std::string leading;
  for (const std::string& name : algorithm.positional) leading += text_of(defaults, name) + " ";
  return fmt::format(
      "Examples:\n"
      "  {0} {1}4096 4096\n"
      "  {0} --input photo.jpg --output result.png\n"
      "  {0} --variant plain --repeat 50 --json plain.json",
      program, leading);
}

void add_suite_options(CLI::App& app, SingleOptions::Suite& suite) {
  app.add_flag("--suite-list-devices", suite.list_devices)->group("");
  app.add_flag("--suite-wait", suite.wait)->group("");
  app.add_option("--suite-save-reference", suite.save_reference)->group("");
  app.add_option("--suite-reference", suite.reference)->group("");
  app.add_option("--suite-samples", suite.samples)->group("");
  add_text(app, "--suite-bandwidth", "", "", [&](const std::string& text) {
    suite.copy_bytes_per_second = parse_number("the bandwidth", text);
  })->group("");
}

}  // namespace

std::optional<SingleOptions> parse_single(int argc, const char* const* argv, const Algorithm& algorithm,
                                          const std::string& program) {
  SingleOptions options;
  options.source.pattern = algorithm.default_pattern;
  std::vector<std::string> words;

  CLI::App app(algorithm.summary + ", verified and timed.", program);
  app.set_version_flag("--version", std::string(build::kVersion));
  app.add_option("arguments", words, positional_usage(algorithm))->type_name("");
  app.footer(examples(algorithm, program));
  for (const Option& option : algorithm.options) add_described(app, option, options.arguments);
  auto* input = add_path(app, "--input", "FILE", options.source.file, "An image file, or - for standard input");
  add_text(app, "--pattern", "NAME", fmt::format("The generated input ({})", algorithm.default_pattern),
           [&](const std::string& name) { options.source.pattern = find_pattern(name).name; })
      ->excludes(input);
  add_seed(app, options.source.seed)->excludes(input);
  add_path(app, "--output", "FILE", options.output, "A .pgm, .png or .pfm file (image_out.pgm)");
  add_path(app, "--json", "FILE", options.json, "Write the result record");
  add_text(app, "--variant", "plain|tuned", "The implementation (tuned)",
           [&](const std::string& name) { options.variant = name_of(parse_variant(name)); });
  add_integer(app, "--device", options.device, 0, 9999, "An index from 'amasia devices' (the first GPU)");
  add_integer(app, "--threads", options.threads, 1, kMostThreads, "OpenMP threads (OpenMP's default)");
  auto* once = app.add_flag("--once", options.once, "One execution and no other device work, for profilers");
  Arguments timing;
  for (const Option& option : timing_options("1")) add_described(app, option, timing)->excludes(once);
  app.add_flag_callback("--no-verify", [&] { options.verify = false; }, "Skip the comparison with the reference");
  add_suite_options(app, options.suite);

  if (!parse(app, argc, argv)) return std::nullopt;
  take_positionals(words, algorithm, options);
  options.timing = parse_timing(timing);
  return options;
}

}  // namespace amasia
