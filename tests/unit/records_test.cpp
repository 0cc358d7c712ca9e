#include <gmock/gmock.h>

#include <limits>

#include "core/text/text.hpp"
#include "files/whole_file.hpp"
#include "harness/records/record.hpp"
#include "harness/records/tuning_json.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tools/tables/agreement_table.hpp"
#include "tools/tables/result_tables.hpp"

namespace amasia::test {
namespace {

using testing::HasSubstr;

Record sample_record() {
  Result good{.key = {"srad", {4, 5}, 3, Packing::packed, "lambda 0.5"},
              .parameters = {{"lambda", 0.5}},
              .input = "=cmd(\"a,b\")",
              .target = {.backend = "openmp", .index = 0, .threads = 2},
              .variant = "plain"};
  good.status = Status::verified;
  good.agreement = Agreement{};
  good.compute = good.end_to_end = {4, 2, 6};
  good.stages = {{"upload", 0}, {"compute", 4}};
  good.least_bytes = 160;
  good.copy_bytes_per_second = 80;
  good.cache = "warm";
  good.telemetry = {{"clock_mhz", std::int64_t{1980}}};
  good.energy = {"NVML", "", 300, 1200};
  good.throttled = true;

  Result wrong{.key = good.key, .target = good.target, .variant = "tuned"};
  wrong.status = Status::wrong;
  wrong.agreement = {0, std::numeric_limits<double>::infinity(), 1, "row 0, column 1 is nan, expected 2"};
  wrong.message = std::string(300, 'x') + "\x1B[2J";

  return {{{"cpu", std::string("a CPU")}},
          {good, wrong},
          {{good.key, {good.target, "plain"}, {good.target, "tuned"}, {}}},
          {{"cuda", "no driver"}}};
}

TEST(Records, ReadBackWhole) {
  const ScratchFolder folder;
  const std::string json = to_json(sample_record());
  write_file(folder / "r.json", {json});
  EXPECT_EQ(to_json(read_record(folder / "r.json")), json);
  EXPECT_THAT(json, HasSubstr("\"roofline_fraction\": 0.5"));
  EXPECT_EQ(from_json(json).results.at(0).key, sample_record().results[0].key);
}

TEST(Records, CountEveryFrameOfABatch) {
  const Record record = sample_record();
  EXPECT_THAT(to_json(record),
              testing::AllOf(HasSubstr(R"("case": "srad 3x4x5, packed, lambda 0.5")"), HasSubstr(R"("batch": 3,)"),
                             HasSubstr(R"("layout": "packed")"), HasSubstr(R"("pixels_per_second": 15.0)")));
  EXPECT_THAT(to_csv(record),
              testing::AllOf(HasSubstr(",batch,layout,frames_per_second"), HasSubstr(",3,packed,0.75")));
  EXPECT_THAT(frame_rate_table(record).rows.at(1),
              testing::ElementsAre("openmp x2", "plain", "1.33 s", "0.75", "0.75"));
}

// The file was written by the first release. It must never be edited or regenerated.
TEST(Records, OfSchema1StillOpenWhole) {
  const Record record = read_record(AMASIA_TEST_DATA "/schema1.json");
  ASSERT_EQ(record.results.size(), 4);
  EXPECT_EQ(record.cross_checks.size(), 2);
  EXPECT_EQ(record.skipped_backends.at(0).backend, "cuda");
  EXPECT_EQ(text_of(record.results.back().parameters, "aperture"), "3");
  const std::string rewritten = to_json(record);
  for (std::string line : split(read_file(AMASIA_TEST_DATA "/schema1.json"), '\n')) {
    if (line.ends_with(',')) line.pop_back();
    EXPECT_THAT(rewritten, HasSubstr(line));
  }
}

TEST(Records, OtherFilesAreRefusedWithTheCause) {
  const ScratchFolder folder;
  write_file(folder / "r.json", {R"({"schema": 99})"});
  EXPECT_THAT([&] { read_record(folder / "r.json"); },
              refuses("r.json' is not a result file that can be read: its schema is 99"));
  const auto reading_with = [](const std::string& from, const std::string& to) {
    std::string json = to_json(sample_record());
    return [edited = json.replace(json.find(from), from.size(), to)] { from_json(edited); };
  };
  EXPECT_THAT(reading_with(R"("rows": 4)", R"("rows": -4)"), refuses("results: entry 1: rows: -4 is out of range"));
  EXPECT_THAT(reading_with(R"("rows": 4)", R"("rows": "4")"), refuses("rows: type must be number"));
  EXPECT_THAT(reading_with(R"("rows")", R"("lines")"), refuses("'rows' is missing"));
  EXPECT_THAT(reading_with("6.0", "-6.0"), refuses("samples: entry 3"));
  EXPECT_THAT(reading_with(R"("rows":)", "rows"), refuses("malformed JSON"));
  EXPECT_THAT(reading_with("{", std::string(100'000, '[')), refuses("nested too deeply"));
}

TEST(Records, AreRefusedInFewWordsWhateverTheyHold) {
  const std::string huge = std::string(100'000, 'x') + "é";
  const auto is_brief = testing::ThrowsMessage<InputError>(testing::SizeIs(testing::Lt(600)));
  const std::string json = to_json(sample_record());
  for (const auto& [from, to] : std::initializer_list<std::pair<std::string, std::string>>{
           {"packed\",", huge + "\","},
           {R"("status": ")", R"("status": ")" + huge},
           {R"("input": ")", R"("input": ")" + huge + "\n"},
           {R"("rows": 4)", R"("rows": 4)" + std::string(100'000, '0')}}) {
    EXPECT_THAT([edited = std::string(json).replace(json.find(from), from.size(), to)] { from_json(edited); },
                is_brief);
  }
  const std::string start = R"({"tuning_format": 1, "devices": [{"name": "", "shapes": [{"kernel": "", "form": "",
      "batch": 1, "rows": 1, "cols": 1, "shape": {"code": "gpu", "values": {")";
  EXPECT_THAT([&] { parse_tuning(start + huge + R"(": ")" + huge + R"("}}}]}]})", "t.json"); }, is_brief);
  EXPECT_THAT([&] { static_cast<void>(tuning_with(huge, {}, {})->of("a GPU")); }, is_brief);
  EXPECT_EQ(abridged("ééééé\n", 6), "é ... é ");
}

// A search for each name, or through the list for each object, would take minutes.
TEST(Records, MayHaveVeryManyNamesAndObjects) {
  constexpr std::size_t kCount = 200'000;
  std::string names;
  std::string objects;
  for (std::size_t i = kCount; i > 0; --i) {
    names += '"' + std::to_string(i) + "\": 1,";
    objects += "{},";
  }
  const Record record = from_json(to_json(from_json(R"({"schema": 1, "results": [], "machine": {)" + names +
                                                    R"("200000": 2}, "scores": [)" + objects + "{}]}")));
  EXPECT_EQ(record.scores.size(), kCount + 1);
  ASSERT_EQ(record.machine.size(), kCount);
  EXPECT_EQ(record.machine.front(), Facts::value_type("200000", std::int64_t{2})) << "first place, last value";
  EXPECT_EQ(record.machine.back().first, "1");
}

TEST(Records, EveryTruncationIsRefused) {
  const std::string json = to_json(sample_record());
  for (std::size_t length = 1; length + 1 < json.size(); length += 7) {
    EXPECT_THAT([&] { from_json(json.substr(0, length)); }, refuses("truncated")) << length;
  }
}

TEST(Records, OpenWithOnlyTheFixedFieldsAndWithUnknownOnes) {
  const Record record = from_json(
      "\xEF\xBB\xBF"
      R"({"schema": 1, "machine": {"later": {"a": null}}, "later": 1, "results": [
      {"algorithm": "sobel", "backend": "cuda", "variant": "tuned", "device": "a GPU", "rows": 8, "cols": 9,
       "parameters": {}, "verified": true, "compute_seconds": {"median": 2, "samples": [2]}, "stages": {}}]})");
  EXPECT_EQ(record.results.at(0).key, (CaseKey{"sobel", {8, 9}, 1, Packing::padded}));
  EXPECT_EQ(record.results.at(0).pixels_per_second(), 36);
  EXPECT_THAT(to_terminal(time_table(record)), HasSubstr("2.00 s"));
}

TEST(Records, ThatArePublishedOpenAndAreVerified) {
  int files = 0;
  for (const auto& machine : std::filesystem::directory_iterator(AMASIA_SOURCE "/results")) {
    if (!exists(machine.path() / "results.json")) continue;
    EXPECT_THAT(verdict(read_record(machine.path() / "results.json")), testing::StartsWith("All ")) << machine;
    ++files;
  }
  EXPECT_GT(files, 0);
}

TEST(Records, CsvKeepsTextAsText) {
  EXPECT_THAT(to_csv(sample_record()), HasSubstr(R"csv(,"'=cmd(""a,b"")",openmp,)csv"));
}

TEST(Records, AreUtf8WhateverBytesANameHas) {
  Record record = sample_record();
  record.results[0].input = "caf\xE9 \xC3\xA9";
  for (const std::string& text : {to_json(record), to_csv(record)}) EXPECT_THAT(text, HasSubstr("caf\uFFFD \u00E9"));
}

TEST(Tables, FitTheTerminalWithManyTargets) {
  Record record = sample_record();
  for (int threads = 3; threads < 30; ++threads) {
    Result row = record.results.front();
    row.target.threads = threads;
    row.device = std::string(150, 'd');
    record.results.push_back(row);
  }
  std::string text = to_terminal(device_table(record)) + to_terminal(time_table(record));
  for (const Table& table : stage_tables(record)) text += to_terminal(table);
  text += to_terminal(agreement_table(record));
  EXPECT_THAT(split(text, '\n'), testing::Each(testing::SizeIs(testing::Le(kTerminalColumns))));
  EXPECT_THAT(text, testing::Not(HasSubstr("\x1B")));
  EXPECT_EQ(verdict(record), "Results: 28 verified, 1 wrong.");
}

}  // namespace
}  // namespace amasia::test
