#include "tools/suite/child.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <system_error>
#include <thread>

#include "amasia/error.hpp"
#include "core/stopwatch.hpp"
#include "files/whole_file.hpp"

namespace amasia {
namespace {

volatile std::sig_atomic_t interrupted = 0;

/// The status of a child that ends or stops itself, or nothing if `seconds` pass or `stop` is raised first.
std::optional<int> wait_for(pid_t child, double seconds, const volatile std::sig_atomic_t& stop,
                            bool until_it_stops = false) {
  for (const Stopwatch clock; stop == 0 && clock.elapsed() < seconds;) {
    int status = 0;
    const bool changed = waitpid(child, &status, WNOHANG | (until_it_stops ? WUNTRACED : 0)) == child;
    if (changed && (!WIFSTOPPED(status) || WSTOPSIG(status) == SIGSTOP)) return status;
    // Seldom, because each waking takes a core from the benchmark for a moment.
    std::this_thread::sleep_for(std::chrono::milliseconds(clock.elapsed() < 0.05 ? 2 : 20));
  }
  return std::nullopt;
}

std::string last_words(const std::filesystem::path& log) {
  constexpr std::size_t kLongest = 400;
  std::string text = read_file(log);
  text.erase(text.find_last_not_of(" \r\n") + 1);
  if (text.size() > kLongest) text = "..." + text.substr(text.size() - kLongest);
  return text.empty() ? "" : ": " + text;
}

}  // namespace

void catch_interrupts() {
  struct sigaction action{};
  action.sa_handler = [](int) { interrupted = 1; };
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction before{};
    sigaction(signal, nullptr, &before);
    if (before.sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);  // nohup stays in force
  }
}

void throw_if_interrupted() {
  if (interrupted != 0) throw Interrupted();
}

std::string run_child(const std::vector<std::string>& command, const std::filesystem::path& log, double timeout_seconds,
                      const std::function<void()>& when_stopped) {
  std::vector<std::string> words = command;
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);

  posix_spawn_file_actions_t streams{};
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&streams, STDERR_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
  pid_t child = 0;
  const int error = posix_spawn(&child, argv[0], &streams, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  if (error != 0) return fmt::format("cannot start {}: {}", command[0], std::generic_category().message(error));

  std::optional<int> status = wait_for(child, timeout_seconds, interrupted, when_stopped != nullptr);
  if (status && WIFSTOPPED(*status)) {
    when_stopped();
    kill(child, SIGCONT);
    status = wait_for(child, timeout_seconds, interrupted);
  }
  if (!status) {
    kill(child, SIGKILL);
    // A process stuck inside a driver may not die at all, and must not hold up the run.
    const std::sig_atomic_t never = 0;
    wait_for(child, 5, never);
  }
  throw_if_interrupted();
  if (!status) return fmt::format("hung, and was stopped after {} s (see --timeout)", timeout_seconds);
  if (WIFSIGNALED(*status)) return fmt::format("crashed ({}){}", strsignal(WTERMSIG(*status)), last_words(log));
  return WEXITSTATUS(*status) == 0 ? "" : fmt::format("exit status {}{}", WEXITSTATUS(*status), last_words(log));
}

ScratchFolder::ScratchFolder() {
  std::string name = std::filesystem::temp_directory_path() / "amasia-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw InputError(fmt::format("cannot create '{}': {}", name, std::generic_category().message(errno)));
  }
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace amasia
