#include "tools/report/report.hpp"

#include <gmock/gmock.h>

#include "harness/records/thumbnail.hpp"
#include "tests/support/images.hpp"
#include "tests/support/results.hpp"
#include "tools/tables/latex.hpp"
#include "tools/tables/markup.hpp"

namespace amasia::test {
namespace {

using testing::HasSubstr;
using testing::Not;

Record study() {
  Record record{.machine = {{"cpu", std::string("a CPU")}}, .thumbnails = {{{"sobel", {64, 64}}, "AAAA", "BBBB"}}};
  for (const std::size_t side : {16UL, 64UL}) {
    for (const int threads : {1, 2, 0}) record.results.push_back(timed_row(side, threads, 0.01 * (3 - threads)));
    record.results.back().energy = {"NVML", "", 300, 9};
    record.results.back().stages = {
        {"upload", 5}, {"compute: first", 0.01}, {"compute: second", 0.02}, {"download", 5}};
  }
  return record;
}

TEST(Reports, HaveTheirSectionsInOrder) {
  const Report report = make_report({{"a.json", study()}});
  std::string contents;
  for (const Report::Section& section : report.sections)
    contents += section.title + std::to_string(section.figures.size()) + " ";
  EXPECT_EQ(
      contents,
      "Summary1 Throughput1 Roofline1 Stages1 Thread scaling1 Energy1 Agreement0 Machines0 Images0 All results0 ");
  EXPECT_EQ(report.verdict, "All 6 results are verified.");
  EXPECT_TRUE(report.is_sound);
  EXPECT_THAT(to_markdown(report), HasSubstr("| sobel 64x64 | 10.0 ms | 30.0 ms |\n"));
  EXPECT_THAT(report.sections[2].figures[0].svg, HasSubstr(">0.82<")) << "8192 bytes in 10 ms, against 1 MB/s";
  EXPECT_THAT(report.sections[3].figures[0].svg, testing::AllOf(HasSubstr("30.0 ms"), Not(HasSubstr("upload"))));
}

TEST(Reports, NameBoundsAndDrawRoofsWhereCeilingsWereMeasured) {
  Record record = study();
  for (Result& row : record.results) {
    row.ceilings = {{"memory", 1e6}, {"float", 1e9}};
    row.work = {{"memory", row.least_bytes}, {"float", 9e6}};
  }
  const Report report = make_report({{"a.json", record}});
  EXPECT_THAT(to_markdown(report), testing::AllOf(HasSubstr("1.00 Gflop/s"), HasSubstr("| float 0.90 |")));
  EXPECT_THAT(to_html(report), HasSubstr("Roofline of cuda:0"));
  EXPECT_THAT(to_html(make_report({{"a.json", study()}})), Not(HasSubstr("Roofline of cuda:0")));
}

TEST(Reports, SayWhereOpenclHoldsPtx) {
  Record record = study();
  EXPECT_THAT(to_html(make_report({{"a.json", record}})), Not(HasSubstr("--portable")));
  record.results[0].kernel_path = "GPU code with PTX";
  EXPECT_THAT(to_html(make_report({{"a.json", record}})), HasSubstr("--portable"));
}

TEST(Reports, KeepRunsApartAndOwnUpToFaults) {
  Record second = study();
  second.cross_checks.push_back({second.results[0].key,
                                 {second.results[2].target, "tuned"},
                                 {second.results[0].target, "tuned"},
                                 {0, 9, 1, "row 0"}});
  const Report report = make_report({{"a.json", study()}, {"b.json", second}});
  EXPECT_FALSE(report.is_sound);
  EXPECT_THAT(report.verdict, HasSubstr("disagree"));
  EXPECT_THAT(to_markdown(report), HasSubstr("| case | A openmp x2 | A cuda:0 | B openmp x2 | B cuda:0 |"));
}

/// The first table of compute times, without its header.
std::vector<Table::Row> compute_times(const Report& report) {
  return std::ranges::find(report.sections.at(0).tables, "Compute time, tuned", &Table::title)->rows;
}

TEST(Reports, OfTwoReleasesHaveEveryCaseOfEach) {
  const Record gpu = read_record(AMASIA_TEST_DATA "/release-1.1.json");
  const Record cpu = read_record(AMASIA_SOURCE "/results/epyc-2-cores/results.json");
  const Report report = make_report({{"a", gpu}, {"b", cpu}});
  const auto count_times = [&](std::size_t column) {
    return std::ranges::count_if(compute_times(report), [&](const Table::Row& row) { return row[column] != "-"; });
  };
  EXPECT_EQ(count_times(1), 11);
  EXPECT_EQ(count_times(4), std::ssize(group_by(rows_of(cpu), &Result::series)));
  EXPECT_THAT(report.cautions, testing::Contains(HasSubstr("different inputs")));
}

TEST(Reports, ShowEachRunAtASizeThatItHas) {
  const Record small{.results = {timed_row(8, 0, 1), timed_row(9, 0, 2), timed_row(9, 2, 3)}};
  const Report report = make_report({{"a", small}, {"b", {.results = {timed_row(20, 0, 4), timed_row(30, 0, 5)}}}});
  EXPECT_THAT(compute_times(report), testing::ElementsAre(Table::Row{"sobel 9x9", "2.00 s", "3.00 s", "-"},
                                                          Table::Row{"sobel 30x30", "-", "-", "5.00 s"}));
  EXPECT_THAT(report.cautions, testing::IsEmpty());
}

TEST(Reports, SayWhyARunHasNoTimeForACaseThatItTried) {
  const Record whole{.results = {timed_row(8, 0, 1)}};
  Record faulty{.results = {timed_row(8, 0, 1), timed_row(9, 0, 2)}};
  faulty.results[0].status = Status::skipped;
  faulty.results[0].compute.clear();
  EXPECT_THAT(compute_times(make_report({{"a", whole}, {"b", faulty}})),
              testing::Contains(Table::Row{"sobel 8x8", "1.00 s", "skipped"}));
}

TEST(Reports, JoinTheSameWorkOnTheSameInputAndNothingElse) {
  Result usual = timed_row(8, 0, 1);
  usual.parameters = {{"aperture", std::int64_t{3}}};
  usual.input = "a.png";
  usual.input_checksum = "12";
  const auto lines = [&](void (*change)(Result&)) {
    Result other = usual;
    change(other);
    std::string labels;
    for (const Table::Row& row : compute_times(make_report({{"a", {.results = {other}}}, {"b", {.results = {usual}}}})))
      labels += row[0].substr(0, row[0].find(" over")) + "|";
    return labels;
  };
  EXPECT_EQ(lines([](Result& row) { row.key.options = "aperture 3"; }), "sobel 8x8|speed-up|");
  EXPECT_EQ(lines([](Result& row) { row.input = "renamed.png"; }), "sobel 8x8|speed-up|");
  EXPECT_EQ(lines([](Result& row) { row.input_checksum = ""; }), "sobel 8x8|speed-up|");
  EXPECT_EQ(lines([](Result& row) { row.input = row.input_checksum = "b"; }), "sobel 8x8, on b|sobel 8x8, on a.png|");
  EXPECT_EQ(lines([](Result& row) { row.input_checksum = "34"; }), "sobel 8x8, checksum 34|sobel 8x8, checksum 12|");
  EXPECT_EQ(lines([](Result& row) { row.parameters[0].second = 5.0; }), "sobel 8x8, aperture 5|sobel 8x8, aperture 3|");
}

TEST(Reports, ShowBackendsAndVariantsThatThisBuildLacks) {
  Record record = study();
  for (const std::size_t side : {16UL, 64UL}) {
    Result& row = record.results.emplace_back(timed_row(side, 0, 0.005));
    row.target.backend = "sycl";
    row.variant = "halide";
  }
  const Report report = make_report({{"a.json", from_json(to_json(record))}});
  EXPECT_THAT(to_markdown(report), testing::AllOf(HasSubstr("### Compute time, halide\n\n| case | sycl:0 |"),
                                                  HasSubstr("| output of | against | tuned | halide |"),
                                                  HasSubstr("| sycl:0 | halide | 5.00 ms")));
  EXPECT_THAT(report.sections[1].figures.at(0).svg, HasSubstr("sycl:0 halide"));
  EXPECT_EQ(report.sections[2].figures.at(1).name, "roofline-halide");
}

TEST(Reports, KeepNamesAsText) {
  const std::string name = "\"><script>x</script>|[a](http://b)\x01";
  Record record = study();
  record.machine = record.settings = {{name, name}};
  record.thumbnails = {{{name}, name, name}};
  for (Result& row : record.results) {
    row.key.options = name;
    row.device = row.target.backend = row.variant = row.host = row.stages[1].name = name;
    row.target.place.rank = 0;
    row.device_facts = row.telemetry = record.machine;
  }
  const Report report = make_report({{name, record}});
  for (const std::string& page : {to_html(report), to_markdown(report)}) {
    EXPECT_THAT(page, testing::AllOf(HasSubstr("script"), Not(HasSubstr("<script")), Not(HasSubstr("\x01"))));
  }
  EXPECT_EQ(escape_markdown(name), R"("&#62;&#60;script&#62;x&#60;/script&#62;\|\[a\](http:\//b) )");
  EXPECT_THAT(report.sections[1].figures.at(0).name, testing::MatchesRegex("[-a-zA-Z0-9]+"));
}

TEST(Reports, NameRunsByTheirLabels) {
  const auto labelled = [](const std::string& label) {
    NamedRecord named{"a.json", study()};
    named.record.settings = {{"label", label}};
    return named;
  };
  EXPECT_THAT(
      to_markdown(make_report({labelled("old"), labelled(""), labelled("new"), labelled("new")})),
      HasSubstr("| old cuda:0 | B openmp x2 | B cuda:0 | new (C) openmp x2 | new (C) cuda:0 | new (D) openmp x2 |"));
  EXPECT_EQ(make_report({labelled("old")}).subject, "old: a CPU · a GPU");
}

TEST(Reports, HaveErrorBarsWhereThereWereSeveralLaunches) {
  const auto charts_with_error_bars = [](const Record& record) {
    std::string names;
    for (const Report::Section& section : make_report({{"a.json", record}}).sections) {
      for (const Figure& figure : section.figures) {
        if (figure.svg.find(R"(class="error")") != std::string::npos) names += figure.name + " ";
      }
    }
    return names;
  };
  Record record = study();
  EXPECT_EQ(charts_with_error_bars(record), "");
  for (Result& row : record.results) row = with_launch(row, timed_row(row.key.size.rows, row.target.threads, 0.02));
  EXPECT_EQ(charts_with_error_bars(record), "overview throughput-sobel roofline-tuned scaling-tuned ");
}

TEST(Latex, KeepsTextAsText) {
  EXPECT_EQ(escape_latex("\\end{a}$&#_%^~"),
            R"(\textbackslash{}end\{a\}\$\&\#\_\%\textasciicircum{}\textasciitilde{})");
  EXPECT_EQ(escape_latex("[--\n"), "{}[{}{}-{}{}-{} ");
  EXPECT_EQ(escape_latex("µ中😀\xFF"),
            "\\AmasiaChar{00B5}{µ}\\AmasiaChar{4E2D}{中}\\AmasiaChar{1F600}{😀}\\AmasiaChar{FFFD}{\uFFFD}");
}

TEST(Latex, SplitsALongTableAndSpansItsHeadings) {
  Table table{{"a", "b"}, "lr", std::vector<Table::Row>(43, {"x", "1"}), "50%"};
  table.rows.insert(table.rows.end(), {{"heading"}, {"y", "2"}});
  const std::vector<std::string> floats = to_latex(table);
  ASSERT_EQ(floats.size(), 2);
  EXPECT_THAT(floats[1], HasSubstr(R"(\caption{50\% (continued)}\label{tab:amasia-50--2}
\begin{tabular}{@{}lr@{}}
\toprule
a & b \\
\midrule
\multicolumn{2}{l}{\bfseries heading} \\
y & 2 \\
\bottomrule)"));
}

TEST(Latex, SplitsAWideTableAndRepeatsItsCases) {
  Table table{{}, "", {{}}, "Times"};
  for (int column = 0; column < 20; ++column) {
    table.header.emplace_back("cuda:0");
    table.alignment += 'r';
    table.rows[0].push_back(std::to_string(column) + ".5 ms");
  }
  table.header.emplace_back("case"), table.alignment += 'l', table.rows[0].emplace_back("sobel");
  const std::vector<std::string> floats = to_latex(table);
  EXPECT_THAT(floats, testing::AllOf(testing::SizeIs(3), testing::Each(HasSubstr("\nsobel & "))));
  for (int column = 0; column < 20; ++column)
    EXPECT_THAT(floats, testing::Contains(HasSubstr("& " + std::to_string(column) + ".5 ms")).Times(1));
}

TEST(Reports, DrawAnyTimesWithFiniteCoordinates) {
  Random random(1);
  for (int trial = 0; trial < 60; ++trial) {
    Record record;
    for (std::size_t i = random.between(0, 8); i > 0; --i) {
      record.results.push_back(timed_row(random.pick({1UL, 2UL, 60000UL}), random.pick({0, 1, 2, 4096}),
                                         random.pick({0.0, 1e-12, 1.0, 1e8})));
      if (random.one_in(2))
        record.results.back().compute_medians = {random.pick({0.0, 1.0}), random.pick({1e-12, 1.0, 1e8})};
      if (random.one_in(3)) record.results.back().energy = {"RAPL", "", 0, 0};
      if (random.one_in(5)) record.results.back().stages.clear();
    }
    for (const Report::Section& section : make_report({{"a.json", record}}).sections) {
      for (const Figure& figure : section.figures)
        EXPECT_THAT(figure.svg, Not(testing::AnyOf(HasSubstr("nan"), HasSubstr("inf"))));
    }
  }
}

TEST(Thumbnails, ShowTheSamePartOfAnInputAndASmallerOutput) {
  const auto ramp = [](std::size_t side) -> AnyImage {
    return tabulate<std::uint8_t>({side, side}, [=](std::size_t, std::size_t x) { return x * 3456 / side / 72; });
  };
  EXPECT_EQ(thumbnail_of(ramp(3456), {3456, 3456}), thumbnail_of(ramp(1152), {3456, 3456}));
  EXPECT_THAT(thumbnail_of(image_of<float>({{7}}), {1, 1}), testing::StartsWith("iVBORw0KGgo"));
}

}  // namespace
}  // namespace amasia::test
