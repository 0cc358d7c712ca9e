#include "tools/bench/peers_file.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/commit.hpp"
#include "harness/baseline.hpp"
#include "harness/records/machine.hpp"

namespace amasia {
namespace {

nlohmann::ordered_json peers_row(const Contest::Entry& entry) {
  const Case& task = *entry.task;
  const Contender& contender = *entry.contender;
  const DeviceInfo& device = contender.device.info();
  const CaseKey key = task.key();
  nlohmann::ordered_json row = {{"case", CaseKey{.algorithm = key.algorithm, .options = key.options}.label()},
                                {"shape", fmt::format("{}x{}x{}", task.frames, task.size.rows, task.size.cols)},
                                {"input", task.source.description()},
                                {"backend", device.backend},
                                {"device", device.name},
                                {"threads", device.threads},
                                {"library", contender.library},
                                {"version", contender.version},
                                {"route", contender.name}};
  if (contender.is_peer) {
    const Shape output = task.problem().output;
    row["same_function"] = entry.agreement.holds();
    row["share_differing"] =
        static_cast<double>(entry.agreement.wrong_pixels) / static_cast<double>(output.batch_size().pixels());
    row["max_difference"] = entry.agreement.max_difference;
  }
  row["seconds"] = median(entry.seconds);
  row["samples"] = entry.seconds;
  return row;
}

}  // namespace

std::string peers_file(std::span<const Contest::Entry> entries) {
  auto rows = nlohmann::ordered_json::array();
  for (const Contest::Entry& entry : entries) {
    const bool is_compared = entry.contender->is_peer || entry.contender->name == kDefaultVariant;
    if (is_compared && !entry.seconds.empty()) rows.push_back(peers_row(entry));
  }
  const nlohmann::ordered_json record = {{"date", text_of(describe_machine(), "date").substr(0, 10)},
                                         {"commit", build::kCommit},
                                         {"modified", build::kModified},
                                         {"rows", rows}};
  return record.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

}  // namespace amasia
