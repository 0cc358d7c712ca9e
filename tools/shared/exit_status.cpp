#include "tools/shared/exit_status.hpp"

#include <filesystem>
#include <iostream>
#include <new>

#include "amasia/error.hpp"
#include "core/host_memory.hpp"

namespace amasia {

int guarded_main(std::string_view program, const std::function<int()>& body) {
  const auto fail = [&](const char* message, int status) {
    std::cerr << program << ": " << message << '\n';
    return status;
  };
  try {
    return body();
  } catch (const InputError& error) {
    return fail(error.what(), kBadInput);
  } catch (const std::filesystem::filesystem_error& error) {
    return fail(error.what(), kBadInput);
  } catch (const OutOfHostMemory& error) {
    return fail(error.what(), kBadInput);
  } catch (const std::bad_alloc&) {
    return fail("there is not enough memory for an image of this size", kBadInput);
  } catch (const std::exception& error) {
    return fail(error.what(), kDeviceFailed);
  }
}

}  // namespace amasia
