#include "tools/suite/targets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>

#include "amasia/error.hpp"
#include "core/host/processor.hpp"
#include "core/text/text.hpp"
#include "harness/running/cores.hpp"
#include "tools/suite/sharing.hpp"
#include "tools/suite/topology.hpp"

namespace amasia {
namespace {

std::vector<Claim> gather_claims(const Cluster& cluster, std::vector<std::string> items) {
  items.insert(items.begin(), host_name());
  std::vector<Claim> claims;
  for (const std::string& text : cluster.gather(join(items, "\n"))) {
    const std::vector<std::string> lines = split(text, '\n');
    claims.push_back({lines.front(), {lines.begin() + 1, lines.end()}});
  }
  return claims;
}

/// The children inherit it, and OpenMP starts a thread on each core that it is allowed.
void keep_to_own_cores(const Cluster& cluster) {
  const Cores allowed = allowed_cores();
  const std::vector<Claim> claims = gather_claims(cluster, physical_cores(allowed));
  if (allowed.empty()) return;
  Cores own;
  for (const std::string& core : split(join(own_cores(claims, static_cast<std::size_t>(cluster.rank())), ","), ','))
    own.push_back(std::stoul(core));
  keep_to_cores(own);
  // PoCL counts the whole machine's cores. The variable's name changed with version 4.
  for (const char* name : {"POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT"}) {
    setenv(name, std::to_string(own.size()).c_str(), 0);
  }
}

Target device_of(const Result& row) { return {.backend = row.target.backend, .index = row.target.index}; }

void keep_own_gpus(const Cluster& cluster, std::vector<Result>& devices) {
  // A launcher may hide GPUs from each rank, so that an index means another one on each.
  const auto identity = [](const Result& gpu) { return gpu.uuid().empty() ? device_of(gpu).name() : gpu.uuid(); };
  std::vector<std::string> gpus;
  for (const Result& device : devices) {
    if (device.is_gpu()) gpus.push_back(identity(device));
  }
  const std::string own = own_gpu(gather_claims(cluster, gpus), static_cast<std::size_t>(cluster.rank()));
  std::erase_if(devices, [&](const Result& device) { return device.is_gpu() && identity(device) != own; });
  for (Result& device : devices) {
    device.target.place.rank = cluster.rank();
    device.host = host_name();
  }
}

Record chosen_devices(const RunOptions& options, const Catalogue& catalogue) {
  std::vector<std::string> backends = options.backends.empty() ? catalogue.backends() : options.backends;
  std::erase_if(backends, [&](const std::string& backend) {
    return !options.devices.empty() && std::ranges::count(options.devices, backend, &Target::backend) == 0;
  });
  Record found = find_devices(catalogue, backends, options.timeout_seconds);
  const bool all_are_named = !options.backends.empty() || !options.devices.empty();
  if (!found.skipped_backends.empty() && (found.results.empty() || all_are_named)) {
    const auto& [backend, reason] = found.skipped_backends.front();
    throw DeviceError(fmt::format("{} cannot run: {}", backend, reason));
  }
  if (options.devices.empty()) return found;

  const auto names = [](const Target& named, const Result& device) {
    return named.index ? named == device_of(device) : named.backend == device.target.backend;
  };
  for (const Target& named : options.devices) {
    if (std::ranges::none_of(found.results, [&](const Result& device) { return names(named, device); })) {
      throw DeviceError(fmt::format("there is no device {}: see 'amasia devices'", named.name()));
    }
  }
  std::erase_if(found.results, [&](const Result& device) {
    return std::ranges::none_of(options.devices, [&](const Target& named) { return names(named, device); });
  });
  return found;
}

}  // namespace

Targets find_targets(const RunOptions& options, const Catalogue& catalogue, Cluster& cluster) {
  if (cluster.uses_mpi()) keep_to_own_cores(cluster);
  Record found;
  cluster.together([&] { found = chosen_devices(options, catalogue); });
  if (cluster.uses_mpi()) keep_own_gpus(cluster, found.results);

  Targets targets;
  for (const std::string& json : cluster.gather(to_json(found))) {
    const Record listed = from_json(json);
    targets.listing_failed = targets.listing_failed || !listed.complete;
    for (const SkippedBackend& skipped : listed.skipped_backends) {
      if (std::ranges::count(targets.skipped_backends, skipped) == 0) targets.skipped_backends.push_back(skipped);
    }
  }
  for (const Result& device : found.results) {
    const bool sweeps = device.target.threads > 0 && !options.threads.empty();
    for (const int threads : sweeps ? options.threads : std::vector{device.target.threads}) {
      targets.own.emplace_back(device).target.threads = threads;
    }
  }
  return targets;
}

Round plan_round(const Case& task, const Targets& targets, const Catalogue& catalogue, const Cluster& cluster) {
  // A turn has the same name as its counterpart on another rank.
  std::vector<std::string> own_names;
  std::map<std::string, Turn> own;
  std::map<std::string, int> seen;
  const Result of_case = task.blank_result();
  for (Result blank : targets.own) {
    blank.key = of_case.key;
    blank.parameters = of_case.parameters;
    blank.input = of_case.input;
    for (const Entrant& entrant : catalogue.entrants(task, blank.target.backend)) {
      blank.variant = entrant.variant;
      const std::string kind = fmt::format("{} {} {}", blank.target.backend, blank.is_gpu(), blank.variant);
      own[own_names.emplace_back(fmt::format("{} {}", kind, seen[kind]++))] = {blank, entrant.program};
    }
  }

  Round round;
  std::set<std::string> planned;
  for (const Claim& claim : gather_claims(cluster, own_names)) {
    round.rows += claim.items.size();
    for (const std::string& name : claim.items) {
      if (planned.insert(name).second)
        round.turns.push_back(own.contains(name) ? std::optional(own[name]) : std::nullopt);
    }
  }
  return round;
}

}  // namespace amasia
