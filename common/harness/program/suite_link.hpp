// A worker's end of the socket in protocol.hpp.

#pragma once

#include <string>

#include "harness/program/protocol.hpp"

namespace amasia {

void send(Message kind, const std::string& text = "");
/// Sends, and waits for the reply. That is "" once the suite has closed its end.
std::string ask(Message kind, const std::string& text = "");

}  // namespace amasia
