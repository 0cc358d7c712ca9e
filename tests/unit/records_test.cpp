#include <gmock/gmock.h>

#include <limits>

#include "core/text.hpp"
#include "files/whole_file.hpp"
#include "records/record.hpp"
#include "tests/support/errors.hpp"
#include "tools/suite/child.hpp"
#include "tools/tables/result_tables.hpp"

namespace amasia::test {
namespace {

using testing::HasSubstr;

Record sample_record() {
  Result good{.algorithm = "srad", .label = "srad 4x5", .size = {4, 5}, .parameters = {{"lambda", 0.5}}};
  good.input = "=cmd(\"a,b\")";
  good.backend = "openmp";
  good.variant = "plain";
  good.threads = 2;
  good.status = Status::verified;
  good.agreement = Agreement{};
  good.compute = good.end_to_end = {4, 2, 6};
  good.stages = {{"upload", 0}, {"compute", 4}};
  good.least_bytes = 160;
  good.copy_bytes_per_second = 80;

  Result wrong = good;
  wrong.variant = "tuned";
  wrong.status = Status::wrong;
  wrong.agreement = {0, std::numeric_limits<double>::infinity(), 1, "row 0, column 1 is nan, expected 2"};
  wrong.message = std::string(300, 'x') + "\x1B[2J";
  wrong.compute = wrong.end_to_end = {};
  return {
      {{"cpu", std::string("a CPU")}}, {good, wrong}, {{"srad 4x5", "plain", "a", "b", {}}}, {{"cuda", "no driver"}}};
}

TEST(Records, ReadBackWhole) {
  const ScratchFolder folder;
  const std::string json = to_json(sample_record());
  write_file(folder / "r.json", {json});
  EXPECT_EQ(to_json(read_record(folder / "r.json")), json);
  EXPECT_THAT(json, HasSubstr("\"roofline_fraction\": 0.5"));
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
  EXPECT_THAT([&] { read_record(folder / "r.json"); }, refuses("its schema is 99"));
}

TEST(Records, CsvKeepsTextAsText) {
  EXPECT_THAT(to_csv(sample_record()), HasSubstr(R"csv(,"'=cmd(""a,b"")",openmp,)csv"));
}

TEST(Tables, FitTheTerminalWithManyTargets) {
  Record record = sample_record();
  for (int threads = 3; threads < 30; ++threads) {
    Result row = record.results.front();
    row.threads = threads;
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
