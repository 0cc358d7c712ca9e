#include <gmock/gmock.h>

#include <thread>

#include "core/host/stopwatch.hpp"
#include "files/whole_file.hpp"
#include "harness/sensors/core_waits.hpp"
#include "harness/sensors/energy.hpp"
#include "tests/support/scratch_folder.hpp"

namespace amasia::test {
namespace {

TEST(Sensors, KeepTheWorstReadings) {
  NvidiaSensors sensors("known", AMASIA_FAKE_NVML);
  sensors.sample();
  sensors.sample();
  EXPECT_FALSE(sensors.was_throttled()) << "idling is no throttling";
  EXPECT_EQ(text_of(sensors.summary(), "throttle_reasons"), "none");
  EXPECT_FALSE(sensors.was_shared());
  sensors.sample();
  sensors.sample();
  EXPECT_TRUE(sensors.was_throttled());
  EXPECT_TRUE(sensors.was_shared());
  EXPECT_EQ(sensors.summary(), (Facts{{"clock_mhz", std::int64_t{1700}},
                                      {"memory_clock_mhz", std::int64_t{3000}},
                                      {"temperature_celsius", std::int64_t{90}},
                                      {"processes", std::int64_t{2}},
                                      {"throttle_reasons", std::string("power cap, software thermal slowdown")}}));
  EXPECT_EQ(sensors.joules(), 1.5);
}

TEST(Sensors, HaveNothingWithoutTheLibraryOrTheDevice) {
  for (NvidiaSensors sensors : {NvidiaSensors("other", AMASIA_FAKE_NVML), NvidiaSensors("known", "absent.so")}) {
    sensors.sample();
    EXPECT_TRUE(sensors.summary().empty());
    EXPECT_FALSE(sensors.joules());
  }
}

TEST(Sensors, OfAMigInstanceAreItsGpus) {
  NvidiaSensors sensors("slice", AMASIA_FAKE_NVML);
  sensors.sample();
  EXPECT_EQ(text_of(sensors.summary(), "temperature_celsius"), "60");
  EXPECT_THAT(text_of(sensors.summary(), "sensors_of"), testing::HasSubstr("MIG instance"));
  for (int i = 0; i < 3; ++i) sensors.sample();
  EXPECT_FALSE(sensors.was_shared()) << "the other process has another instance";
}

TEST(Threads, ThatWaitForACoreAreCountedFromTheStartOfTheWatch) {
  const ScratchFolder threads;
  const auto set = [&](const char* thread, const char* counts) {
    std::filesystem::create_directory(threads / thread);
    write_file(threads / thread / "schedstat", {counts});
  };
  EXPECT_FALSE(CoreWaits(threads / "").waiting_threads());
  set("1", "5 9000000000 1");
  const Stopwatch clock;
  const CoreWaits waits(threads / "");
  EXPECT_EQ(waits.waiting_threads(), 0);
  set("1", "9 10000000000 2");
  set("2", "9 2000000000 1");
  const double waiting = waits.waiting_threads().value_or(0);
  EXPECT_GE(waiting, 3 / clock.elapsed());
}

TEST(Energy, RaplAddsThePackagesAndSurvivesTheirWrapping) {
  const ScratchFolder powercap;
  const auto set = [&](const std::string& zone, const char* name, const char* microjoules) {
    std::filesystem::create_directory(powercap / zone);
    write_file(powercap / zone / "name", {name});
    write_file(powercap / zone / "max_energy_range_uj", {"10000000"});
    write_file(powercap / zone / "energy_uj", {microjoules});
  };
  set("intel-rapl:0", "package-0", "9000000");
  set("intel-rapl:1", "package-1", "2000000");
  set("intel-rapl:0:0", "core", "5000000");
  set("intel-rapl:2", "psys", "5000000");
  set("intel-rapl-mmio:0", "package-0", "9000000");
  const EnergyCounter counter = rapl_counter(powercap / "");
  EXPECT_EQ(counter.joules(), 11);
  set("intel-rapl:0", "package-0", "1000000");
  EXPECT_EQ(counter.joules(), 13);
  std::filesystem::remove(powercap / "intel-rapl:1/energy_uj");
  EXPECT_FALSE(counter.joules()) << "half of the packages would be an estimate";
}

TEST(Energy, IsThePowerTimesTheTimeForAnImage) {
  const Stopwatch clock;
  const auto run = [](int count) { std::this_thread::sleep_for(std::chrono::milliseconds(5 * count)); };
  const Energy energy = measure_energy({"test", [&] { return 100 * clock.elapsed(); }}, run, 4, 0.3);
  EXPECT_NEAR(energy.watts, 100, 25);
  EXPECT_THAT(energy.joules_per_image / energy.watts, testing::AllOf(testing::Ge(0.005 / 4), testing::Le(0.025 / 4)));
}

TEST(Energy, IsNeverEstimated) {
  const auto run = [](int) { std::this_thread::sleep_for(std::chrono::milliseconds(30)); };
  EXPECT_THAT(measure_energy(rapl_counter("/absent"), run, 1).unavailable, testing::HasSubstr("no RAPL"));
  EXPECT_THAT(measure_energy({"test", [] { return 7.0; }}, run, 1, 0.05).unavailable,
              testing::HasSubstr("did not move"));
}

}  // namespace
}  // namespace amasia::test
