// Compiled once for each binary. The build defines which algorithm and backend it is.

#include AMASIA_BACKEND_HEADER
#include "tools/single/single.hpp"

int main(int argc, char** argv) {
  return amasia::single_main(argc, argv, AMASIA_ALGORITHM, amasia::AMASIA_BACKEND::backend());
}
