#include "harness/program/command_line.hpp"

#include <CLI/CLI.hpp>

#include "build_info.hpp"
#include "core/text/text.hpp"

namespace amasia {
namespace {

using Words = std::vector<std::string>;

CLI::Option* add_with_values(CLI::App& app, const std::string& name, const Option& option,
                             const std::function<void(const Words&)>& take) {
  const bool is_path = option.placeholder == "FILE" || option.placeholder == "DIR";
  const auto check_and_take = [=](const Words& words) {
    if (is_path && std::ranges::count(words, "") > 0) throw InputError(name + " needs a name that is not empty");
    take(words);
    return true;
  };
  CLI::Option* added = app.add_option(name, CLI::callback_t(check_and_take), option.help);
  if (option.separator != 0) added->expected(1, -1)->take_all();
  return added->type_name(option.placeholder)->required(option.is_required);
}

CLI::Option* add_named(CLI::App& app, const Option& option, Arguments& arguments) {
  const auto take = [&](const Words& words) { arguments[option.name] = join(words, {&option.separator, 1}); };
  if (option.placeholder.empty())
    return app.add_flag_callback("--" + option.name, [=] { take({"true"}); }, option.help);
  return add_with_values(app, "--" + option.name, option, take)->allow_extra_args(false);
}

void add_command(CLI::App& app, const Command& command, CommandLine& typed) {
  for (const Option& option : command.positional) {
    add_with_values(app, option.name, option, [&](const Words& words) {
      typed.positional.insert(typed.positional.end(), words.begin(), words.end());
    })->allow_extra_args(option.separator != 0);
  }
  for (const Option& option : command.options) {
    CLI::Option* added = add_named(app, option, typed.options);
    for (const std::string& other : option.excludes) added->excludes("--" + other);
  }
  for (const Command& part : command.subcommands)
    add_command(*app.add_subcommand(part.name, part.summary), part, typed);
  if (!command.subcommands.empty()) app.require_subcommand(1);
  app.footer(command.footer);
}

}  // namespace

std::optional<CommandLine> parse_command_line(const Command& program, int argc, const char* const* argv) {
  CommandLine typed;
  CLI::App app(program.summary, program.name);
  app.set_version_flag("--version", std::string(build::kVersion));
  add_command(app, program, typed);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw InputError(std::string(error.what()) + " (see --help)");
  }
  if (!program.subcommands.empty()) typed.subcommand = app.get_subcommands().front()->get_name();
  return typed;
}

}  // namespace amasia
