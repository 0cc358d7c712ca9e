#include "harness/program/exit_status.hpp"

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <iostream>
#include <new>

#include "amasia/error.hpp"
#include "core/host/host_memory.hpp"
#include "core/text/text.hpp"
#include "files/output_file.hpp"
#include "harness/timing/pauses.hpp"

namespace amasia {
namespace {

std::string program_name;
std::atomic<bool> has_finished = false;

int fail(const std::string& message, int status) {
  remark(program_name + ": " + message + "\n");
  return status;
}

/// OpenMP's library, for one, exits with 1 when it cannot start its threads. From us, that would mean a wrong result.
void report_early_exit(int status, void* /*unused*/) {
  if (has_finished) return;
  remove_unfinished_file();
  static_cast<void>(std::fflush(stdout));
  std::_Exit(fail("a library or a kernel ended the program, with status " + std::to_string(status), kDeviceFailed));
}

void end_by_signal(int number) {
  remove_unfinished_file();
  static_cast<void>(std::signal(number, SIG_DFL));
  static_cast<void>(std::raise(number));
}

void handle_signals() {
  count_pauses();
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));  // the write then fails, and says why
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(number, end_by_signal) == SIG_IGN)
      static_cast<void>(std::signal(number, SIG_IGN));  // as under nohup
  }
}

int status_of(const std::function<int()>& body) {
  try {
    return body();
  } catch (const InputError& error) {
    constexpr std::size_t kLongest = 1000;  // it may quote a file
    const std::string message = error.what();
    return fail(message.size() > kLongest ? abridged(message, kLongest) : message, kBadInput);
  } catch (const std::filesystem::filesystem_error& error) {
    return fail(error.what(), kBadInput);
  } catch (const OutOfHostMemory& error) {
    return fail(error.what(), kBadInput);
  } catch (const std::bad_alloc&) {
    return fail("there is not enough memory for an image of this size", kBadInput);
  } catch (const std::exception& error) {
    // Printing throws too.
    return std::ferror(stdout) != 0 ? kBadInput : fail(error.what(), kDeviceFailed);
  } catch (...) {
    return fail("a library or a kernel threw an exception of an unknown type", kDeviceFailed);
  }
}

}  // namespace

int guarded_main(std::string_view program, const std::function<int()>& body) {
  program_name = program;
  handle_signals();
  on_exit(report_early_exit, nullptr);
  const int status = status_of(body);
  has_finished = true;
  if (std::cout.flush() && std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return status;
  return fail("cannot write to standard output: " + std::string(std::strerror(errno)),
              status == kDone ? kBadInput : status);
}

void remark(const std::string& text) { static_cast<void>(std::fputs(text.c_str(), stderr)); }

}  // namespace amasia
