#include "amasia/srad.hpp"

#include "core/operations/signature.hpp"

namespace amasia {

Signatures declare_srad() {
  const auto describe = [](Srad& srad) {
    return Description{{{"iterations", &srad.iterations, {}, "Diffusion steps"},
                        {"lambda", &srad.lambda, Bounds::above(0, 1), "Step size"},
                        {"roi", &srad.roi, {}, "Rows and columns where the speckle is measured", {"the whole image"}}}};
  };
  return {{.name = "srad",
           .summary = "Speckle-reducing anisotropic diffusion",
           .forms = forms<Srad>(describe),
           .safe_levels = "finite levels from -9000 to 10900"}};
}

}  // namespace amasia
