#include "amasia/sobel.hpp"

#include "core/operations/signature.hpp"

namespace amasia {

Signatures declare_sobel() { return {{"sobel", "Sobel gradient magnitude", forms<Sobel>()}}; }

}  // namespace amasia
