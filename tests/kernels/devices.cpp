#include "tests/kernels/devices.hpp"

#include <gmock/gmock.h>

#include <map>
#include <string>

#include "amasia/error.hpp"

namespace amasia::test {
namespace {

bool lacked_a_device = false;

std::string why_no_device(ListDevices devices) {
  try {
    devices();
    return "";
  } catch (const DeviceError& error) {
    return error.what();
  }
}

}  // namespace

bool has_device(ListDevices devices) {
  static std::map<ListDevices, std::string> reasons;
  if (!reasons.contains(devices)) reasons[devices] = why_no_device(devices);
  if (reasons[devices].empty()) return true;
  lacked_a_device = true;
  [&] { GTEST_SKIP() << "no device: " << reasons[devices]; }();
  return false;
}

}  // namespace amasia::test

// CTest learns of a missing device from the exit status, so that a skip never hides a failure.
int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  if (RUN_ALL_TESTS() != 0) return 1;
  const bool filter_matches_nothing = testing::UnitTest::GetInstance()->test_to_run_count() == 0;
  if (filter_matches_nothing) return 1;
  return amasia::test::lacked_a_device ? AMASIA_NO_DEVICE : 0;
}
