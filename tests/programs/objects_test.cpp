#include <algorithm>
#include <map>

#include "amasia/image_file.hpp"
#include "core/text/text.hpp"
#include "tests/programs/programs.hpp"

namespace amasia::test {
namespace {

TEST_F(Programs, CellsWritesItsTableAndTimesEachStep) {
  Image<std::uint16_t> image({9, 12});
  for (std::size_t i = 0; i < image.size().pixels(); ++i) image.data()[i] = i / 12 < 3 && i % 12 < 3 ? 1000 + i % 2 : 7;
  write_image(folder_ / "in.pgm", image);
  ASSERT_EQ(run("cells_openmp --input in.pgm --background 9 --once --json r.json"), 0) << printed_;
  EXPECT_EQ(read_file(folder_ / "objects.csv"),
            "frame,label,area,top,left,bottom,right,row,col,sum,min,max,mean\n"
            "0,1,8,0,0,3,3,0.875,0.875,8003,1000,1001,1000.375\n");
  for (const std::string step : {"MEDIAN", "MORPHOLOGY", "OTSU", "LABEL", "MEASURE"})
    EXPECT_THAT(printed_, HasSubstr("COMPUTE: " + step));
  EXPECT_EQ(record("r.json").thumbnails.size(), 1);
}

TEST_F(Programs, ATableGrowsForEveryObject) {
  for (const std::string timing : {"--once", "--repeat 2"}) {
    ASSERT_EQ(run("cells_openmp 300 301 --batch 9 --pattern noise --background 3 " + timing), 0) << printed_;
    EXPECT_THAT(printed_, HasSubstr("verified, exact"));
    EXPECT_GT(split(read_file(folder_ / "objects.csv"), '\n').size(), 10'000);
  }
  ASSERT_EQ(run("cells_openmp 30 31 --type u8 --pattern constant --repeat 2"), 0) << printed_;
  EXPECT_EQ(std::ranges::count(read_file(folder_ / "objects.csv"), '\n'), 1);
}

TEST_F(Programs, WhatTheObjectsBinariesCannotDoIsRefusedAtOnce) {
  for (const auto& [command, cause] : std::map<std::string, std::string>{
           {"cells_openmp --output table.tif", "only a .csv file can hold a table"},
           {"otsu_openmp --output mask.csv", "must end in"},
           {"cells_openmp --background 256", "background"},
           {"cells_openmp --type f32", "u16 or u8"},
           {"morphology_openmp --aperture 4", "an odd number from 1 to 255"},
           {"morphology_openmp --operation gradient", "tophat or blackhat, not 'gradient'"}}) {
    EXPECT_EQ(run(command + " 60000 60000"), 2) << command;
    EXPECT_THAT(printed_, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace amasia::test
