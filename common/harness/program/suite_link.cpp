#include "harness/program/suite_link.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <mutex>

namespace amasia {

// A failure means that the suite has gone, and this process goes with it.
void send(Message kind, const std::string& text) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  const std::string message = static_cast<char>(kind) + text + '\0';
  for (std::string_view rest = message; !rest.empty();) {
    const ssize_t sent = ::send(STDIN_FILENO, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return;
    if (sent > 0) rest.remove_prefix(static_cast<std::size_t>(sent));
  }
}

std::string ask(Message kind, const std::string& text) {
  send(kind, text);
  for (std::string reply;;) {
    char byte = 0;
    if (read(STDIN_FILENO, &byte, 1) < 0 && errno == EINTR) continue;
    if (byte == 0) return reply;
    reply += byte;
  }
}

}  // namespace amasia
