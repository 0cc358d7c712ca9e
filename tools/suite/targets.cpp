#include "tools/suite/targets.hpp"

#include <fmt/format.h>
#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include "amasia/error.hpp"
#include "core/host.hpp"
#include "core/text.hpp"
#include "tools/suite/sharing.hpp"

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
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof(cores), &cores);
  std::vector<std::string> allowed;
  for (std::size_t core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &cores)) allowed.push_back(std::to_string(core));
  }
  const std::vector<Claim> claims = gather_claims(cluster, allowed);
  if (allowed.empty()) return;  // the machine has more cores than a cpu_set_t
  const std::vector<std::string> own = own_cores(claims, static_cast<std::size_t>(cluster.rank()));
  CPU_ZERO(&cores);
  for (const std::string& core : own) CPU_SET(std::stoul(core), &cores);
  sched_setaffinity(0, sizeof(cores), &cores);
  // PoCL counts the whole machine's cores. The variable's name changed with version 4.
  for (const char* name : {"POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT"}) {
    setenv(name, std::to_string(own.size()).c_str(), 0);
  }
}

std::string device_name(const Result& device) { return fmt::format("{}:{}", device.backend, device.device_index); }

void keep_own_gpus(const Cluster& cluster, std::vector<Result>& devices) {
  // A launcher may hide GPUs from each rank, so that an index means another one on each.
  const auto identity = [](const Result& gpu) {
    const std::string uuid = text_of(gpu.device_facts, "uuid");
    return uuid.empty() ? device_name(gpu) : uuid;
  };
  std::vector<std::string> gpus;
  for (const Result& device : devices) {
    if (device.is_gpu()) gpus.push_back(identity(device));
  }
  const std::string own = own_gpu(gather_claims(cluster, gpus), static_cast<std::size_t>(cluster.rank()));
  std::erase_if(devices, [&](const Result& device) { return device.is_gpu() && identity(device) != own; });
  for (Result& device : devices) {
    device.rank = cluster.rank();
    device.host = host_name();
  }
}

Record chosen_devices(const RunOptions& options, const Binaries& binaries) {
  std::vector<std::string> backends = options.backends;
  if (backends.empty()) backends.assign(kBackendNames.begin(), kBackendNames.end());
  std::erase_if(backends, [&](const std::string& backend) {
    const auto names_it = [&](const std::string& device) { return device.starts_with(backend); };
    return !options.devices.empty() && std::ranges::none_of(options.devices, names_it);
  });
  Record found = binaries.find_devices(backends);
  const bool all_are_named = !options.backends.empty() || !options.devices.empty();
  if (found.results.empty() || (all_are_named && !found.skipped_backends.empty())) {
    const auto& [backend, reason] = found.skipped_backends.front();
    throw DeviceError(fmt::format("{} cannot run: {}", backend, reason));
  }
  if (options.devices.empty()) return found;

  const auto names = [](const std::string& name, const Result& device) {
    return name == device.backend || name == device_name(device);
  };
  for (const std::string& name : options.devices) {
    if (std::ranges::none_of(found.results, [&](const Result& device) { return names(name, device); })) {
      throw DeviceError(fmt::format("there is no device {}: see 'amasia devices'", name));
    }
  }
  std::erase_if(found.results, [&](const Result& device) {
    return std::ranges::none_of(options.devices, [&](const std::string& name) { return names(name, device); });
  });
  return found;
}

/// The targets in order, each with a name that its counterpart on another rank shares.
std::vector<std::pair<std::string, Result>> named_turns(const RunOptions& options, const std::vector<Result>& devices) {
  std::vector<std::pair<std::string, Result>> turns;
  std::map<std::string, int> seen;
  for (Result target : devices) {
    const bool sweeps = target.threads > 0 && !options.threads.empty();
    for (const int threads : sweeps ? options.threads : std::vector{target.threads}) {
      for (const Variant variant : {Variant::plain, Variant::tuned}) {
        if (!options.variants.empty() && std::ranges::count(options.variants, variant) == 0) continue;
        target.threads = threads;
        target.variant = name_of(variant);
        const std::string kind = fmt::format("{} {} {}", target.backend, target.is_gpu(), target.variant);
        turns.emplace_back(fmt::format("{} {}", kind, seen[kind]++), target);
      }
    }
  }
  return turns;
}

}  // namespace

Targets find_targets(const RunOptions& options, const Binaries& binaries, Cluster& cluster) {
  if (cluster.uses_mpi()) keep_to_own_cores(cluster);
  Record found;
  cluster.together([&] { found = chosen_devices(options, binaries); });
  if (cluster.uses_mpi()) keep_own_gpus(cluster, found.results);

  Targets targets;
  for (const std::string& json : cluster.gather(to_json(found))) {
    const Record listed = from_json(json);
    targets.listing_failed = targets.listing_failed || !listed.complete;
    for (const SkippedBackend& skipped : listed.skipped_backends) {
      if (std::ranges::count(targets.skipped_backends, skipped) == 0) targets.skipped_backends.push_back(skipped);
    }
  }

  const auto own = named_turns(options, found.results);
  std::vector<std::string> own_names(own.size());
  std::ranges::transform(own, own_names.begin(), [](const auto& turn) { return turn.first; });
  std::vector<std::string> names;
  for (const Claim& claim : gather_claims(cluster, own_names)) {
    targets.count += claim.items.size();
    for (const std::string& name : claim.items) {
      if (std::ranges::count(names, name) > 0) continue;
      names.push_back(name);
      const auto turn = std::ranges::find_if(own, [&](const auto& candidate) { return candidate.first == name; });
      targets.turns.push_back(turn == own.end() ? std::nullopt : std::optional(turn->second));
    }
  }
  return targets;
}

}  // namespace amasia
