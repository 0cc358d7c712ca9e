#include "harness/program/own_kernel.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text/text.hpp"
#include "harness/records/record.hpp"

namespace amasia {
namespace {

void check_name(const std::string& name, const Backend& backend) {
  // Commas part the names in --variants.
  if (name.empty() || name.find(',') != std::string::npos || as_utf8(printable(name)) != name) {
    throw InputError(fmt::format("a variant's name is UTF-8 text with no comma, not '{}'", printable(name)));
  }
  if (std::ranges::count(backend.implementations(), name, &Implementation::variant) > 0) {
    throw InputError(fmt::format("{} has a variant '{}' already: choose another name", backend.name, name));
  }
}

}  // namespace

Backend with_own_kernel(const Backend& backend, const detail::OwnKernel& kernel) {
  check_name(kernel.variant, backend);
  const auto build = [prepare = kernel.prepare](Runtime& runtime, const std::any& operation, BatchSize input,
                                                Workspace& workspace) {
    // The harness keeps the device open for longer than any pipeline, and the kernel may refer to this handle.
    const auto device = std::make_shared<const Device>(std::shared_ptr<Runtime>(std::shared_ptr<void>(), &runtime));
    const auto kept = std::make_shared<const std::any>(operation);
    const std::size_t allocated = runtime.bytes_allocated();
    Pipeline pipeline;
    for (const detail::OwnStage& stage : prepare(*device, *kept, input)) {
      pipeline.stages.push_back({stage.name, [device, kept, run = stage.run](const Operands& images) {
                                   run(images.input(), images.output());
                                 }});
    }
    workspace.count_foreign(runtime.bytes_allocated() - allocated);
    return with_path(std::move(pipeline), "the user's own kernel");
  };
  const Implementation own{{kernel.operation, kernel.sample}, build, kernel.variant};

  Backend changed = backend;
  changed.has_own_kernel = true;
  changed.implementations = [=] { return Implementations{own}; };
  changed.open = [=](std::optional<int> index, std::optional<int> threads) {
    Device device = backend.open(index, threads);
    device.runtime()->implementations().push_back(own);
    return device;
  };
  return changed;
}

void* detail::address_of(const Surface& surface) {
  return surface.owner->handles_are_addresses() ? view_of<std::byte>(surface).data : nullptr;
}

}  // namespace amasia
