#pragma once

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>
#include <string>

#include "files/whole_file.hpp"
#include "harness/records/record.hpp"
#include "tests/support/scratch_folder.hpp"

namespace amasia::test {

using testing::HasSubstr;
using testing::Not;

/// Runs the built programs as a user would, in a folder of their own.
class Programs : public testing::Test {
 protected:
  /// Returns the exit status of a shell command. The programs are on its PATH.
  int run(const std::string& command) {
    const std::string script = "cd '" + (folder_ / "").string() +
                               "' && export PATH='" AMASIA_BINARIES ":" AMASIA_TEST_BINARIES "':\"$PATH\" && { " +
                               command + "\n} >printed 2>&1";
    const int status = std::system(script.c_str());  // NOLINT(bugprone-command-processor): the tests' own commands
    printed_ = read_file(folder_ / "printed");
    return WEXITSTATUS(status);
  }

  [[nodiscard]] Record record(const std::string& name) const { return read_record(folder_ / name); }

  ScratchFolder folder_;
  std::string printed_;
};

/// The suite with the faulty Sobel as its only binary.
class FaultySuite : public Programs {
 protected:
  /// `launcher` goes before the command.
  int run_with(const std::string& fault, const std::string& options = "", const std::string& launcher = "") {
    return run(
        "cp -f \"$(command -v amasia)\" . && cp -f \"$(command -v faulty_sobel)\" sobel_openmp && AMASIA_FAULT=" +
        fault + " " + launcher + " ./amasia run --algorithms sobel --sizes 9,10 --repeat 1 --out out " + options);
  }

  [[nodiscard]] std::string statuses() const {
    std::string all;
    for (const Result& row : record("out/results.json").results) all += name_of(row.status) + " ";
    return all;
  }
};

}  // namespace amasia::test
