#include "amasia/image_file.hpp"
#include "core/host/stopwatch.hpp"
#include "harness/algorithms/algorithm.hpp"
#include "tests/programs/programs.hpp"

namespace amasia::test {
namespace {

TEST_F(Programs, SradTakesRodiniasArgumentsAndPrintsItsTable) {
  ASSERT_EQ(run("srad_openmp 7 0.25 50 45 3 --repeat 4 --json r.json"), 0) << printed_;
  EXPECT_THAT(printed_, testing::ContainsRegex("\n0\\.[0-9]{12} s, [0-9]+\\.[0-9]{12} % : COMPUTE\n"));
  EXPECT_EQ(read_image<float>(folder_ / "image_out.pgm").size(), (Size{50, 45}));

  const Result result = record("r.json").results.at(0);
  EXPECT_EQ(result.status, Status::verified);
  EXPECT_EQ(result.target.threads, 3);
  EXPECT_EQ(result.compute.size(), 4);
  EXPECT_EQ(result.least_bytes, 8 * 7 * 50 * 45);
  EXPECT_EQ(text_of(result.parameters, "lambda"), "0.25");
}

// The kernel sleeps for 50 ms. It runs for a warm-up, for four passes with transfers, and four times alone.
TEST_F(Programs, TheStageTableAccountsForEveryExecution) {
  const Stopwatch clock;
  ASSERT_EQ(run("AMASIA_FAULT=slow faulty_sobel 9 9 --repeat 4 --json r.json"), 0) << printed_;
  const double whole = clock.elapsed();
  EXPECT_THAT(std::stod(printed_.substr(printed_.find("Total time:\n") + 12)),
              testing::AllOf(testing::Ge(9 * 0.05), testing::Le(whole)));
  EXPECT_THAT(record("r.json").results.at(0).compute, testing::Each(testing::Ge(0.05)));
}

TEST_F(Programs, TheRecordGivesTheThreadsThatRan) {
  ASSERT_EQ(run("OMP_THREAD_LIMIT=3 sobel_openmp 9 9 --threads 16 --once --json r.json"), 0) << printed_;
  EXPECT_THAT(printed_, HasSubstr("openmp x3 of 16"));
  EXPECT_EQ(record("r.json").results.at(0).target.threads, 3);
  ASSERT_EQ(run("OMP_DYNAMIC=true AMASIA_FAULT=count faulty_sobel 9 9 --threads 300 --once --json r.json"), 0);
  EXPECT_THAT(printed_, HasSubstr(std::to_string(record("r.json").results.at(0).target.threads) + " threads ran"));
}

TEST_F(Programs, ALibrarysExitIsNotTakenForAVerdict) {
  EXPECT_EQ(run("AMASIA_FAULT=exit faulty_sobel 9 9 --once"), 3);
  EXPECT_THAT(printed_, HasSubstr("ended the program, with status 1"));
}

TEST_F(Programs, LabelsGoOnlyToTiffFiles) {
  for (const std::string name : {"labels.pgm", "labels.png", "labels.pfm"}) {
    EXPECT_EQ(run("label_openmp 9 9 --output " + name), 2);
    EXPECT_THAT(printed_, HasSubstr("only a .tif file can hold 32-bit labels"));
    EXPECT_FALSE(std::filesystem::exists(folder_ / name));
  }
  ASSERT_EQ(run("echo P2 3 1 9 7 0 9 | label_openmp --input - --once"), 0) << printed_;
  const auto labels = read_image<std::uint32_t>(folder_ / "image_out.tif");
  EXPECT_THAT(std::vector(labels.data(), labels.data() + labels.size().pixels()), testing::ElementsAre(1, 0, 2));
  ASSERT_EQ(run("median_openmp --input image_out.tif --levels 0,255 --once"), 0) << printed_;
  EXPECT_THAT(read_file(folder_ / "image_out.pgm"), testing::EndsWith("\n\x01\x01\x02"));
}

TEST_F(Programs, EveryAlgorithmReadsStandardInputAtItsOwnSize) {
  for (const Algorithm& algorithm : algorithms()) {
    ASSERT_EQ(run("echo P2 3 1 9 0 4 9 | " + algorithm.name + "_openmp --input - --once --json r.json"), 0) << printed_;
    EXPECT_THAT(printed_, HasSubstr("levels scaled from maxval 9"));
    EXPECT_EQ(record("r.json").results.at(0).key.size, (Size{1, 3}));
  }
}

TEST_F(Programs, AnUnverifiedRunSaysSo) {
  ASSERT_EQ(run("sobel_openmp 9 9 --once --no-verify --json r.json"), 0);
  EXPECT_THAT(printed_, HasSubstr("unverified"));
  EXPECT_EQ(record("r.json").results.at(0).status, Status::unverified);
}

TEST_F(Programs, AWrongOutputIsNamedAndLosesItsTiming) {
  EXPECT_EQ(run("echo kept >image_out.pgm; AMASIA_FAULT=pixel faulty_sobel 9 9 --repeat 1 --json r.json"), 1);
  EXPECT_THAT(printed_, HasSubstr("row 2, column 0 is 1, expected 0"));
  EXPECT_THAT(printed_, Not(HasSubstr("COMPUTE")));
  EXPECT_FALSE(record("r.json").results.at(0).is_timed());
  EXPECT_EQ(read_file(folder_ / "image_out.pgm"), "kept\n");
}

TEST_F(Programs, AVariantCannotLiveOffItsWarmUp) { EXPECT_EQ(run("AMASIA_FAULT=lazy faulty_sobel 9 9 --repeat 1"), 1); }

TEST_F(Programs, BadArgumentsExitWith2AndTheCause) {
  for (const auto& [command, cause] : std::initializer_list<std::pair<const char*, const char*>>{
           {"sobel_openmp 5", "ROWS COLS [THREADS]"},
           {"sobel_openmp 12x 5", "ROWS must be"},
           {"sobel_openmp 100000 100000", "too large"},
           {"sobel_openmp --threads 0", "from 1 to"},
           {"sobel_openmp --variant fast", "plain or tuned"},
           {"sobel_openmp --output no/such.pgm", "No such file"},
           {"sobel_openmp --input ''", "not empty"},
           {"sobel_openmp --frobnicate", "--frobnicate"},
           {"srad_openmp 1 0.5 4 4 --lambda 0.2", "both"},
           {R"(printf 'Pf 1 1 1\nAAAA' | srad_openmp --input -)", "from -255 to 510"},
           {"amasia run --algorithms blur", "choose from srad, sobel"},
           {"srad_openmp 100 0.5 60000 60000 --roi 0,60000,0,5", "the roi"},
           {"sobel_openmp --cache tepid", "cold or warm"},
           {"sobel_openmp --batch 0", "--batch must be"},
           {"amasia run --launches 0", "--launches must be"},
           {"amasia run --batch 0", "--batch must be"},
           {"amasia_bench --layout loose", "padded or packed"},
           {"sobel_openmp --batch 2 --output a.png", "several frames"},
           {"sobel_openmp 60000 60000 --batch 100000", "1800 TB more is needed"},
           {"echo P2 1 1 9 1 P2 2 1 9 1 2 | sobel_openmp --input - --batch 2", "one size"},
           {"amasia run --with /bin/true", "not a benchmark"},
           {"amasia run --variants fast", "plain or tuned"},
           {"amasia run --sizes 10x", "ROWSxCOLS"},
           {"amasia run --threads 1,0", "--threads must be"},
           {"amasia run --devices gpu", "no backend 'gpu'"},
           {"amasia run --resume", "no run to resume"},
           {"amasia compare a.json b.json", "cannot read 'a.json'"},
           {"amasia report a.json --output a.json", ".html or .md"},
           {"amasia generate --pattern plaid --output a.pgm", "choose from"}}) {
    EXPECT_EQ(run(command), 2) << command;
    EXPECT_THAT(printed_, HasSubstr(cause));
  }
}

TEST_F(Programs, TheHelpsExamplesAndTheVersionAreThere) {
  for (const std::string program :
       {"srad_openmp", "canny_openmp", "amasia", "amasia run", "amasia compare", "amasia report", "amasia generate"}) {
    EXPECT_EQ(run(program + " --help"), 0);
    EXPECT_THAT(printed_, testing::ContainsRegex("Examples?:\n *" + program));
  }
  EXPECT_EQ(run("amasia --version && sobel_openmp --version"), 0);
  EXPECT_THAT(printed_, testing::MatchesRegex("([0-9]+\\.[0-9]+\\.[0-9]+\n){2}"));
}

TEST_F(Programs, AMissingDeviceExitsWith3) {
  EXPECT_EQ(run("sobel_openmp 4 4 --device 5"), 3);
  EXPECT_THAT(printed_, HasSubstr("no device 5"));
}

TEST_F(Programs, GenerateWritesTheDefaultInput) {
  ASSERT_EQ(run("amasia generate --size 30x40 --output in.png && sobel_openmp --input in.png --once --json a.json && "
                "sobel_openmp 30 40 --once --json b.json"),
            0);
  EXPECT_EQ(record("a.json").results.at(0).input_checksum, record("b.json").results.at(0).input_checksum);
}

}  // namespace
}  // namespace amasia::test
