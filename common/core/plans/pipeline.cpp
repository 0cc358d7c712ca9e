#include "core/plans/pipeline.hpp"

#include <fmt/format.h>

#include "amasia/error.hpp"
#include "core/text/sample_names.hpp"
#include "core/text/text.hpp"

namespace amasia {

std::vector<std::string> variants_of(const Implementations& all, const FormKey& form) {
  std::vector<std::string> names;
  for (const Implementation& one : all) {
    if (one.form == form) names.push_back(one.variant);
  }
  return names;
}

const Implementation& find_implementation(const Implementations& all, const FormKey& form, std::string_view variant) {
  for (const Implementation& one : all) {
    if (one.form == form && one.variant == variant) return one;
  }
  const std::vector<std::string> others = variants_of(all, form);
  if (others.empty()) throw InputError(fmt::format("this backend has no such kernel for {}", name_of(form.sample)));
  throw InputError(
      fmt::format("a variant for {} is {}, not '{}'", name_of(form.sample), join(others, " or "), variant));
}

}  // namespace amasia
