#include <gmock/gmock.h>

#include <csignal>
#include <future>

#include "amasia/error.hpp"
#include "core/host/stopwatch.hpp"
#include "harness/running/progress.hpp"
#include "harness/timing/pauses.hpp"
#include "harness/timing/peak_rates.hpp"
#include "harness/timing/timer.hpp"

namespace amasia::test {
namespace {

using testing::HasSubstr;

/// A device that does nothing.
class Idle : public Runtime, public DeviceQueue {
 public:
  Idle() : Runtime({}, {}) {}

  [[nodiscard]] DeviceQueue& queue() const override { return *own_; }
  [[nodiscard]] std::shared_ptr<DeviceQueue> open_queue() const override { return {}; }
  Memory allocate_pinned(std::size_t /*bytes*/) override { return {}; }
  void fill(void* /*memory*/, std::uint8_t /*value*/, std::size_t /*bytes*/) override { has_worked = true; }
  std::shared_ptr<DeviceEvent> record() override { return {}; }
  void wait_for(const DeviceEvent& /*event*/) override {}
  void synchronize() override {}

  bool has_worked = false;

 private:
  Memory allocate_memory(std::size_t /*bytes*/) override { return {}; }
  void upload_rows(const Surface& /*from*/, const Surface& /*to*/) override {}
  void download_rows(const Surface& /*from*/, const Surface& /*to*/) override {}

  DeviceQueue* own_ = this;
};

/// Its timer reads `rate` times the truth.
class TimerOnly : private Idle, public Instruments {
 public:
  explicit TimerOnly(double initial_rate) : Instruments(static_cast<Idle&>(*this)), rate(initial_rate) {}

  void copy(void* /*from*/, void* /*to*/, std::size_t /*bytes*/) override {}
  void read(void* /*memory*/, std::size_t /*bytes*/) override {}
  void probe(const Probe& /*probe*/, void* /*words*/, std::size_t /*count*/, void* /*table*/) override {}
  std::vector<double> time(std::span<const Work> regions) override {
    if (is_unreadable) throw DeviceError("no profiling");
    std::vector<double> seconds;
    for (Stopwatch clock; const Work& region : regions) {
      has_worked = false;
      region();
      seconds.push_back(needs_work && !has_worked ? 0 : rate * clock.lap());
    }
    return seconds;
  }

  double rate;
  bool is_unreadable = false;
  bool needs_work = false;
};

/// Whether the time of a wait lies between its length and that of the call.
bool tells_the_truth(Timer& timer) {
  const std::array<Work, 1> wait = {[] { std::this_thread::sleep_for(std::chrono::milliseconds(2)); }};
  const Stopwatch call;
  const double seconds = timer.by_one_clock([&] { return timer.time(wait).at(0); });
  return seconds >= 0.002 && seconds <= call.elapsed();
}

TEST(Timers, ThatAgreeWithTheHostAreUsed) {
  TimerOnly device(1);
  Timer timer(device);
  EXPECT_TRUE(tells_the_truth(timer));
  EXPECT_EQ(timer.clock(), "device");
  device.needs_work = true;
  EXPECT_EQ(Timer(device).clock(), "device");
}

TEST(Timers, ThatDoNotGiveWayToTheHosts) {
  for (const double rate : {0.0, 0.001, 0.5, 1000.0, -1.0}) {
    TimerOnly device(rate);
    Timer timer(device);
    EXPECT_EQ(timer.clock(), "host") << rate;
    EXPECT_THAT(timer.fault(), HasSubstr("the device's timer"));
    EXPECT_TRUE(tells_the_truth(timer));
  }
  TimerOnly device(1);
  device.is_unreadable = true;
  EXPECT_THAT(Timer(device).fault(), HasSubstr("no profiling"));
}

TEST(Timers, ThatFailLaterCostNoMeasurement) {
  TimerOnly device(1);
  Timer timer(device);
  device.rate = 0;
  EXPECT_TRUE(tells_the_truth(timer));
  EXPECT_EQ(timer.clock(), "host");
}

TEST(Ceilings, AreRefusedFromProbesThatDoNoWork) {
  TimerOnly device(1);
  Timer timer(device);
  EXPECT_THAT([&] { measure_peak_rates(timer); }, testing::ThrowsMessage<DeviceError>(HasSubstr("wrong result")));
}

TEST(Pauses, MakeAMeasurementRunAgainButNotForEver) {
  count_pauses();
  const auto attempts_with = [](int stops) {
    int attempts = 0;
    return without_pauses([&] {
      if (attempts < stops) static_cast<void>(std::raise(SIGCONT));
      return ++attempts;
    });
  };
  EXPECT_EQ(attempts_with(0), 1);
  EXPECT_EQ(attempts_with(1), 2);
  EXPECT_EQ(attempts_with(100), 4);
}

TEST(SlowWork, SaysHowFarItHasCome) {
  std::promise<std::string> heard;
  bool has_spoken = false;
  const auto say = [&](const std::string& line) {
    if (line.find('%') != std::string::npos && !std::exchange(has_spoken, true)) heard.set_value(line);
  };
  Progress progress("Waiting", 4, say, std::chrono::milliseconds(1));
  progress.counter()();
  EXPECT_THAT(heard.get_future().get(), testing::StartsWith("Waiting: 25%, "));
}

}  // namespace
}  // namespace amasia::test
