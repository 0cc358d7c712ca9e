#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "amasia/error.hpp"
#include "tools/suite/descriptor.hpp"

namespace amasia {

/// A file in TMPDIR that has no name there, so that it goes with this process however that ends. Children inherit it.
class ScratchFile {
 public:
  ScratchFile();
  explicit ScratchFile(std::string_view contents);

  /// For this process and its children alike.
  [[nodiscard]] std::string path() const { return "/dev/fd/" + std::to_string(file_.get()); }

  /// Throws InputError, which names the folder and the cause, unless the file can grow to this size.
  void require_room(std::size_t bytes) const;

 private:
  Descriptor file_;
};

}  // namespace amasia
