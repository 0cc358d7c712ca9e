#pragma once

namespace amasia {

/// `amasia devices`. Returns the exit status.
int print_devices();

}  // namespace amasia
