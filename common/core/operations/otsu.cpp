#include "amasia/otsu.hpp"

#include "core/operations/signature.hpp"

namespace amasia {

Signatures declare_otsu() { return {{"otsu", "Otsu's threshold", forms<Otsu, Typed<Otsu, std::uint16_t>>()}}; }

}  // namespace amasia
