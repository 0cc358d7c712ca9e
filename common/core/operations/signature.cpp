#include "core/operations/signature.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "amasia/plan.hpp"
#include "core/text/sample_names.hpp"
#include "core/text/text.hpp"

namespace amasia {

const Form& Signature::form_for(const FormKey& key) const {
  std::vector<std::string> taken;
  for (const Form& form : forms) {
    if (form.key == key) return form;
    if (form.key.operation == key.operation) taken.push_back(name_of(form.key.sample));
  }
  throw InputError(fmt::format("{} takes {}, not {}", name, join(taken, " or "), name_of(key.sample)));
}

const Signature& detail::signature_with(std::type_index operation) {
  for (const Signature& signature : signatures()) {
    if (std::ranges::any_of(signature.forms, [&](const Form& form) { return form.key.operation == operation; }))
      return signature;
  }
  throw InputError("that operation is not offered for those sample types");
}

}  // namespace amasia
