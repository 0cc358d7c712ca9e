#pragma once

#include <string>

namespace amasia {

struct StageTime {
  std::string name;
  double seconds = 0;
};

}  // namespace amasia
