#include "tools/suite/child.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <system_error>

#include "core/host/stopwatch.hpp"
#include "harness/program/protocol.hpp"
#include "tools/suite/descriptor.hpp"

namespace amasia {
namespace {

/// Seldom, because each waking takes a core from the benchmark for a moment.
constexpr int kNapMilliseconds = 100;

/// A connection to the child, and what has arrived on it.
struct Stream {
  Descriptor own;
  Descriptor childs;
  std::string text;

  Stream() {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot connect to a worker");
    }
    own = Descriptor(ends[0]);
    childs = Descriptor(ends[1]);
  }

  /// Takes what is there now, up to a bound, since a child may print for ever.
  void receive() {
    std::array<char, 1 << 16> buffer{};
    for (int reads = 0; reads < 64 && own.get() >= 0; ++reads) {
      const ssize_t got = recv(own.get(), buffer.data(), buffer.size(), MSG_DONTWAIT);
      if (got < 0 && (errno == EAGAIN || errno == EINTR)) return;
      if (got > 0) {
        text.append(buffer.data(), static_cast<std::size_t>(got));
      } else {
        own = Descriptor();
      }
    }
  }
};

class Child {
 public:
  explicit Child(const Listener& listener) : listener_(listener) {}
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  ~Child() {
    if (id_ == 0 || status_) return;
    kill(id_, SIGKILL);
    // A process stuck inside a driver may not die at all, and must not hold up the run.
    for (const Stopwatch clock; clock.elapsed() < 5 && waitpid(id_, nullptr, WNOHANG) == 0;) poll(nullptr, 0, 2);
  }

  /// Returns 0, or the error number.
  int start(std::vector<std::string> words) {
    if (words.front().ends_with(".py") && access(words.front().c_str(), X_OK) != 0)
      words.insert(words.begin(), "python3");
    std::vector<char*> argv(words.size() + 1);
    std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
    if (!listener_.on_ready && !listener_.on_question) shutdown(messages_.own.get(), SHUT_WR);
    posix_spawn_file_actions_t streams{};
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_adddup2(&streams, messages_.childs.get(), STDIN_FILENO);
    posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&streams, errors_.childs.get(), STDERR_FILENO);
    const int error = posix_spawnp(&id_, argv[0], &streams, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&streams);
    messages_.childs = Descriptor();
    errors_.childs = Descriptor();
    return error;
  }

  Ending follow(double timeout_seconds) {
    for (Stopwatch clock; worked_ < timeout_seconds;) {
      nap();
      // After a far longer nap, this process was stopped, and the child with it.
      const double napped = std::min(clock.lap(), 2e-3 * kNapMilliseconds);
      if (is_working_ && !is_stopped_) worked_ += napped;
      note_status();
      listen();
      throw_if_interrupted();
      if (status_) return {answer_, failure_of(*status_)};
      if (listener_.is_out_of_time()) return {answer_, "the time ran out"};
    }
    return {answer_, fmt::format("hung, and was stopped after {} s (see --timeout)", timeout_seconds)};
  }

 private:
  void nap() const {
    std::array<pollfd, 2> streams = {{{messages_.own.get(), POLLIN, 0}, {errors_.own.get(), POLLIN, 0}}};
    const bool is_ending = streams[0].fd < 0 && streams[1].fd < 0;
    poll(streams.data(), streams.size(), is_ending ? 1 : kNapMilliseconds);
  }

  void note_status() {
    int status = 0;
    if (waitpid(id_, &status, WNOHANG | WUNTRACED | WCONTINUED) != id_) return;
    is_stopped_ = WIFSTOPPED(status);
    if (is_stopped_) listener_.on_progress(fmt::format("Waiting for process {}, which a signal has stopped", id_));
    if (!is_stopped_ && !WIFCONTINUED(status)) status_ = status;
  }

  void listen() {
    constexpr std::size_t kLongest = 400;
    errors_.receive();
    if (errors_.text.size() > kLongest) errors_.text.replace(0, errors_.text.size() - kLongest, "...");
    messages_.receive();
    for (std::size_t end = 0; (end = messages_.text.find('\0')) != std::string::npos;
         messages_.text.erase(0, end + 1)) {
      if (end > 0) take(static_cast<Message>(messages_.text[0]), messages_.text.substr(1, end - 1));
    }
  }

  void take(Message kind, const std::string& text) {
    if (kind == Message::working || kind == Message::preparing) {
      is_working_ = kind == Message::working;
      worked_ = 0;
    } else if (kind == Message::progress) {
      listener_.on_progress(text);
    } else if (kind == Message::answer) {
      answer_ = text;
    } else if (kind == Message::ready && listener_.on_ready) {
      listener_.on_ready();
      shutdown(messages_.own.get(), SHUT_WR);
    } else if (kind == Message::question && listener_.on_question) {
      const std::string reply = listener_.on_question(text);
      ::send(messages_.own.get(), reply.c_str(), reply.size() + 1, MSG_NOSIGNAL);
    }
  }

  [[nodiscard]] std::string failure_of(int status) const {
    const std::string& errors = errors_.text;
    const std::size_t first = errors.find_first_not_of(" \r\n");
    const std::string words =
        first == std::string::npos ? "" : ": " + errors.substr(first, errors.find_last_not_of(" \r\n") + 1 - first);
    if (WIFEXITED(status)) {
      if (WEXITSTATUS(status) != 0) return fmt::format("exit status {}{}", WEXITSTATUS(status), words);
      return answer_ ? "" : "it ended with no answer" + words;
    }
    const int number = WTERMSIG(status);
    if (number == SIGKILL) return "killed from outside, as Linux does when its memory runs out" + words;
    const bool is_sent = number == SIGTERM || number == SIGINT || number == SIGHUP || number == SIGXCPU;
    return fmt::format("{} ({}){}", is_sent ? "ended from outside" : "crashed", strsignal(number), words);
  }

  const Listener& listener_;
  Stream messages_;
  Stream errors_;
  pid_t id_ = 0;
  std::optional<int> status_;
  std::optional<std::string> answer_;
  bool is_working_ = true;
  bool is_stopped_ = false;
  double worked_ = 0;
};

}  // namespace

Ending run_child(const std::vector<std::string>& command, double timeout_seconds, const Listener& listener) {
  throw_if_interrupted();
  Child child(listener);
  if (const int error = child.start(command); error != 0) {
    return {{}, fmt::format("cannot start {}: {}", command[0], std::generic_category().message(error))};
  }
  return child.follow(timeout_seconds);
}

}  // namespace amasia
