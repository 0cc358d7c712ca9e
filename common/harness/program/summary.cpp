#include "harness/program/summary.hpp"

#include <fmt/format.h>

#include "core/text/format.hpp"
#include "core/text/text.hpp"
#include "harness/records/flags.hpp"

namespace amasia {
namespace {

void print_times(const Result& result) {
  const std::string runs =
      result.compute.size() == 1
          ? "one execution"
          : fmt::format("median of {}, spread {:.1f}%", result.compute.size(), 100 * spread(result.compute));
  fmt::print("Compute:     {} ({}), {}\n", format_seconds(median(result.compute)), runs,
             format_amount(result.pixels_per_second(), "px/s"));
  if (result.key.frames > 1) {
    fmt::print("Frames:      {} a second, {} each\n", three_digits(result.frames_per_second()),
               format_seconds(1 / result.frames_per_second()));
  }
  fmt::print("End to end:  {}\n", format_seconds(median(result.end_to_end)));
  if (!result.streamed.empty()) {
    fmt::print("Streamed:    {}{}\n", format_seconds(median(result.streamed)),
               result.link_seconds ? ", where the link alone needs " + format_seconds(*result.link_seconds) : "");
  }
  if (const auto fraction = result.roofline_fraction()) {
    fmt::print("Roofline:    {:.2f} of a copy at {}\n", *fraction, format_amount(result.copy_bytes_per_second, "B/s"));
    if (result.is_above_roofline()) fmt::print("Above 1:     {}\n", kWhyAboveRoofline);
  }
  if (const auto bound = result.bound()) {
    fmt::print("Bound:       {}, at {:.2f} of {}\n", bound->verdict(), bound->fraction,
               bound->explains() ? "that ceiling" : "the nearest ceiling, " + bound->name);
  }
  if (const auto& energy = result.energy) {
    fmt::print("Energy:      {}\n",
               energy->is_measured()
                   ? fmt::format("{} an image at {} ({})", format_amount(energy->joules_per_image, "J"),
                                 format_amount(energy->watts, "W"), energy->source)
                   : std::string(kNotAvailable) + energy->unavailable);
  }
  fmt::print("Timer:       the {}'s{}\n", result.timer, result.timer_fault.empty() ? "" : ", as " + result.timer_fault);
  if (const auto flags = flags_of(result); !flags.empty()) fmt::print("Flags:       {}\n", join(flags, ", "));
}

// Existing scripts search for this line format.
void print_stages(const std::vector<StageTime>& stages) {
  double total = 0;
  for (const StageTime& stage : stages) total += stage.seconds;
  fmt::print("\nTime spent in different stages of the application:\n");
  for (const auto& [name, seconds] : stages) {
    fmt::print("{:.12f} s, {:.12f} % : {}\n", seconds, 100 * seconds / total, upper_case(name));
  }
  fmt::print("Total time:\n{:.12f} s\n", total);
}

}  // namespace

void print_summary(const Result& result) {
  fmt::print("Case:        {} ({})\n", result.key.label(), result.input);
  fmt::print("Device:      {} ({}, {})\n", result.device, result.target.name(), result.variant);
  fmt::print("Kernels:     {}\n", result.kernel_path);
  if (!result.agreement) {
    fmt::print("Result:      unverified\n");
  } else {
    fmt::print("Result:      {}, {}\n", result.agreement->holds() ? "verified" : "WRONG",
               result.message.empty() ? describe(*result.agreement) : result.message);
  }
  if (!result.is_timed()) return;
  print_times(result);
  print_stages(result.stages);
}

}  // namespace amasia
