#include "tools/suite/cluster.hpp"

#include <fmt/format.h>

#include <chrono>
#include <numeric>
#include <thread>

#include "amasia/error.hpp"
#include "tools/suite/interrupts.hpp"

#ifdef AMASIA_HAS_MPI
#include <mpi.h>
#endif

namespace amasia {
namespace {

// MPI's default error handler ends the job, so its calls have no status to check.
#ifdef AMASIA_HAS_MPI
void start_mpi(int& rank, int& size) {
  MPI_Init(nullptr, nullptr);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
}

/// A blocking call would spin, and take a core from a rank that is still timing.
void sleep_until_all_arrive() {
  MPI_Request barrier{};
  MPI_Ibarrier(MPI_COMM_WORLD, &barrier);
  for (int done = 0; MPI_Test(&barrier, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && done == 0;) {
    throw_if_interrupted();
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

std::vector<std::string> gather_by_mpi(const std::string& own, std::size_t ranks) {
  sleep_until_all_arrive();
  const auto length = static_cast<int>(own.size());
  std::vector<int> lengths(ranks);
  MPI_Allgather(&length, 1, MPI_INT, lengths.data(), 1, MPI_INT, MPI_COMM_WORLD);
  std::vector<int> starts(ranks);
  std::exclusive_scan(lengths.begin(), lengths.end(), starts.begin(), 0);
  std::string all(std::accumulate(lengths.begin(), lengths.end(), std::size_t{0}), '\0');
  MPI_Allgatherv(own.data(), length, MPI_CHAR, all.data(), lengths.data(), starts.data(), MPI_CHAR, MPI_COMM_WORLD);
  std::vector<std::string> texts(ranks);
  for (std::size_t i = 0; i < ranks; ++i)
    texts[i].assign(all.begin() + starts[i], all.begin() + starts[i] + lengths[i]);
  return texts;
}

void stop_mpi() { MPI_Finalize(); }
#else
void start_mpi(int& /*rank*/, int& /*size*/) {
  throw InputError("--mpi needs a build with MPI: install it (libopenmpi-dev on Debian), and build again");
}
std::vector<std::string> gather_by_mpi(const std::string& own, std::size_t /*ranks*/) { return {own}; }
void stop_mpi() {}
#endif

}  // namespace

Cluster::Cluster(bool use_mpi) : uses_mpi_(use_mpi) {
  if (use_mpi) start_mpi(rank_, size_);
}

std::vector<std::string> Cluster::gather(const std::string& own) const {
  return uses_mpi_ ? gather_by_mpi(own, static_cast<std::size_t>(size_)) : std::vector{own};
}

void Cluster::together(const std::function<void()>& step) {
  if (!uses_mpi_) {
    step();
    return;
  }
  // The first letter says which kind of error it is.
  std::string failure;
  try {
    step();
  } catch (const Interrupted&) {
    throw;
  } catch (const DeviceError& error) {
    failure = fmt::format("Drank {}: {}", rank_, error.what());
  } catch (const std::exception& error) {
    failure = fmt::format("Irank {}: {}", rank_, error.what());
  }
  for (const std::string& reported : gather(failure)) {
    if (reported.empty()) continue;
    finish();
    uses_mpi_ = false;
    if (reported.front() == 'D') throw DeviceError(reported.substr(1));
    throw InputError(reported.substr(1));
  }
}

void Cluster::finish() const {
  if (uses_mpi_) stop_mpi();
}

}  // namespace amasia
