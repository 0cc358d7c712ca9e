#include "harness/program/options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text/parse.hpp"
#include "core/text/text.hpp"
#include "harness/baseline.hpp"
#include "harness/program/command_line.hpp"
#include "harness/running/output_kind.hpp"

namespace amasia {
namespace {

std::string positional_usage(const Algorithm& algorithm) {
  std::string usage;
  for (const std::string& name : algorithm.positional) usage += upper_case(name) + " ";
  return usage + "ROWS COLS [THREADS]";
}

void take_positionals(const std::vector<std::string>& words, const Algorithm& algorithm, Arguments& options) {
  if (words.empty()) return;
  const std::size_t leading = algorithm.positional.size();
  if (words.size() != leading + 2 && words.size() != leading + 3) {
    throw InputError(fmt::format("the arguments are {}, or none; {} given", positional_usage(algorithm), words.size()));
  }
  const auto take = [&](const std::string& name, const std::string& value) {
    if (!options.emplace(name, value).second) throw InputError(name + " is given both as an argument and as an option");
  };
  for (std::size_t i = 0; i < leading; ++i) take(algorithm.positional[i], words[i]);
  const std::int64_t rows = parse_integer("ROWS", words[leading], 1, 1 << 24);
  take("size", fmt::format("{}x{}", rows, parse_integer("COLS", words[leading + 1], 1, 1 << 24)));
  if (words.size() == leading + 3)
    take("threads", std::to_string(parse_integer("THREADS", words.back(), 1, kMostThreads)));
}

std::string default_variant(const Binary& binary) {
  const std::vector<std::string> names = binary.variants();
  return names.empty() || std::ranges::count(names, kDefaultVariant) > 0 ? std::string(kDefaultVariant) : names.front();
}

std::string examples(const Binary& binary) {
  const Algorithm& algorithm = binary.algorithm;
  const Facts defaults = algorithm.configure({}).at(algorithm.default_size).parameters;
  std::string leading;
  for (const std::string& name : algorithm.positional) leading += text_of(defaults, name) + " ";
  return fmt::format(
      "Examples:\n"
      "  {0} {1}4096 4096\n"
      "  {0} --input photo.jpg --output {2}\n"
      "  {0} {1}480 640 --batch 100 --layout packed\n"
      "  {0} --repeat 50 --json result.json",
      binary.name, leading, output_kind(algorithm).example_name);
}

Command command_of(const Binary& binary) {
  const Algorithm& algorithm = binary.algorithm;
  std::vector<Option> options = algorithm.options;
  const auto add = [&](const std::vector<Option>& more) { options.insert(options.end(), more.begin(), more.end()); };
  add({{"input", "FILE", "An image file, with all its frames, or - for standard input"},
       levels_option(),
       {.name = "pattern",
        .placeholder = "NAME",
        .help = fmt::format("The generated input ({})", algorithm.default_pattern),
        .excludes = {"input"}},
       {.name = "seed", .placeholder = "N", .help = "The seed of a generated image (1)", .excludes = {"input"}}});
  add(batch_options());
  add({{"output", "FILE",
        fmt::format("A {} file ({})", output_kind(algorithm).extensions, output_kind(algorithm).default_name)},
       {"json", "FILE", "Write the result record; - prints it, and all else on standard error"},
       {"variant", join(binary.variants(), "|"), fmt::format("The implementation ({})", default_variant(binary))},
       {"device", "N", "An index from 'amasia devices' (the first GPU)"},
       {"threads", "N", "OpenMP threads (OpenMP's default)"},
       {"once", "", "One execution and no other device work, for profilers"}});
  if (binary.backend.tunable) add(kernel_options());
  for (const Option& option : timing_options("1")) options.emplace_back(option).excludes = {"once"};
  add({{"no-verify", "", "Skip the comparison with the reference"}});
  return {binary.name,
          std::string(algorithm.signature->summary) + ", verified and timed.",
          options,
          {{"arguments", "", positional_usage(algorithm), ' '}},
          examples(binary)};
}

}  // namespace

std::optional<BinaryOptions> parse_binary_options(const Binary& binary, int argc, const char* const* argv) {
  std::optional<CommandLine> typed = parse_command_line(command_of(binary), argc, argv);
  if (!typed) return std::nullopt;
  Arguments& options = typed->options;
  take_positionals(typed->positional, binary.algorithm, options);
  options.emplace("variant", default_variant(binary));
  const Job job = parse_job(binary.algorithm, options);
  if (const std::vector<std::string> names = binary.variants(); std::ranges::count(names, job.variant) == 0) {
    throw InputError(fmt::format("a variant is {}, not '{}'", join(names, " or "), job.variant));
  }
  return BinaryOptions{job, given_or(options, "output", std::string(output_kind(binary.algorithm).default_name)),
                       given_or(options, "json"), given_or(options, "tuning")};
}

}  // namespace amasia
