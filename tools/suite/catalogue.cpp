#include "tools/suite/catalogue.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "build_info.hpp"
#include "core/text/text.hpp"
#include "files/whole_file.hpp"
#include "tools/suite/child.hpp"

namespace amasia {
namespace {

namespace fs = std::filesystem;

/// Throws InputError unless the binary answers, and is of this version.
Offer ask_for_offer(const fs::path& binary) {
  constexpr double kPatienceSeconds = 60;
  const auto [answer, failure] = run_child({binary, std::string(kWorkerFlag), "offer"}, kPatienceSeconds);
  if (!failure.empty()) throw InputError(failure);
  Offer offer = parse_offer(answer.value_or(""));
  if (offer.version != build::kVersion) {
    throw InputError(fmt::format("it was built with Amasia {}, and this is {}", offer.version, build::kVersion));
  }
  return offer;
}

void add_once(std::vector<std::string>& names, const std::string& name) {
  if (std::ranges::count(names, name) == 0) names.push_back(name);
}

}  // namespace

Catalogue::Catalogue(const RunOptions& options)
    : backends_(split(AMASIA_BACKEND_NAMES, ',')), wanted_variants_(options.variants) {
  for (const std::string& backend : backends_) add_own(backend, options);
  for (const std::string& path : options.with) add_guest(path);
  check_names(options);
}

void Catalogue::add_own(const std::string& backend, const RunOptions& options) {
  const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
  const auto path_of = [&](const Algorithm& algorithm) { return folder / (algorithm.name + "_" + backend); };
  if (std::ranges::none_of(algorithms(), [&](const Algorithm& algorithm) { return fs::exists(path_of(algorithm)); }))
    return;
  for (const Algorithm& algorithm : algorithms()) {
    if (!allows(options.algorithms, algorithm.name)) continue;
    Program& program = programs_.emplace_back(Program{path_of(algorithm), {"", algorithm.name, backend}});
    try {
      program.offer = ask_for_offer(program.path);
    } catch (const InputError& error) {
      program.failure = error.what();
    }
  }
}

void Catalogue::add_guest(const fs::path& path) try {
  const Program guest{fs::absolute(path), ask_for_offer(fs::absolute(path)), true};
  for (const Program& other : programs_) {
    for (const Offer::Variant& variant : guest.offer.variants) {
      if (other.offer.backend != guest.offer.backend || std::ranges::count(other.offer.variants, variant) == 0)
        continue;
      throw InputError(fmt::format("'{}' has the variant '{}' of {} on {} too", other.path.string(), variant.name,
                                   guest.offer.algorithm, guest.offer.backend));
    }
  }
  find_algorithm(guest.offer.algorithm);  // a changed copy of Amasia may have others
  add_once(backends_, guest.offer.backend);
  programs_.push_back(guest);
} catch (const InputError& error) {
  throw InputError(fmt::format("--with '{}' is not a benchmark that can be added: {}", path.string(), error.what()));
}

void Catalogue::check_names(const RunOptions& options) const {
  std::vector<std::string> named = options.backends;
  for (const Target& device : options.devices) named.push_back(device.backend);
  for (const std::string& name : named) {
    if (std::ranges::count(backends_, name) > 0) continue;
    throw InputError(fmt::format("there is no backend '{}': choose from {}", name, join(backends_, ", ")));
  }
  std::vector<std::string> variants;
  for (const Program& program : programs_) {
    for (const Offer::Variant& variant : program.offer.variants) add_once(variants, variant.name);
  }
  for (const std::string& name : options.variants) {
    if (!allows(variants, name))
      throw InputError(fmt::format("a variant is {}, not '{}'", join(variants, " or "), name));
  }
}

const Program* Catalogue::program_for(const std::string& backend) const {
  const Program* found = nullptr;
  for (const Program& program : programs_) {
    if (program.offer.backend == backend && (found == nullptr || !found->failure.empty())) found = &program;
  }
  return found;
}

std::vector<Entrant> Catalogue::entrants(const Case& task, const std::string& backend) const {
  const std::string type = name_of(task.problem().input.type);
  std::vector<Entrant> found;
  for (const Program& program : programs_) {
    if (program.offer.backend != backend || program.offer.algorithm != task.algorithm->name) continue;
    if (!program.failure.empty()) found.push_back({&program, "unknown"});
    for (const Offer::Variant& variant : program.offer.variants) {
      if (variant.type == type && allows(wanted_variants_, variant.name)) found.push_back({&program, variant.name});
    }
  }
  return found;
}

std::string Catalogue::checksum_of_guests() const {
  std::vector<std::string> sums;
  for (const Program& program : programs_) {
    if (program.is_guest) sums.push_back(fmt::format("{:016x}", std::hash<std::string>()(read_file(program.path))));
  }
  return join(sums, ",");
}

std::string why_absent(const std::string& backend) {
  for (const std::string& omission : split(build::kLeftOut, ';')) {
    if (omission.starts_with(backend + ": ")) return omission.substr(backend.size() + 2);
  }
  return "its binaries are not beside this program";
}

}  // namespace amasia
