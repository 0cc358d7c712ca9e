// The rules of docs/developing.md, checked on the sources' text.

#include <gmock/gmock.h>

#include <filesystem>
#include <map>
#include <set>

#include "core/text/text.hpp"
#include "files/whole_file.hpp"

namespace amasia::test {
namespace {

namespace fs = std::filesystem;

/// Each layer's folder, with the others that it may include.
const std::map<std::string, std::set<std::string>>& layers() {
  static const std::map<std::string, std::set<std::string>> kLayers = {
      {"common/core", {}},
      {"common/files", {"common/core"}},
      {"common/harness", {"common/core", "common/files"}},
      {"cuda", {"common/core"}},
      {"opencl", {"common/core"}},
      {"openmp", {"common/core"}},
      {"python", {"common/core", "cuda", "openmp"}},
      {"tools", {"common/core", "common/files", "common/harness"}}};
  return kLayers;
}

fs::path in_project(const fs::path& path) { return AMASIA_SOURCE / path; }

/// Without the peers of amasia_bench, each of which is written for one backend.
std::vector<fs::path> sources_of(const std::string& layer) {
  const std::set<fs::path> extensions = {".cpp", ".hpp", ".cu", ".cuh", ".h"};
  std::vector<fs::path> sources;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(in_project(layer))) {
    const fs::path& path = entry.path();
    if (extensions.contains(path.extension()) && !path.stem().string().ends_with("_peers")) sources.push_back(path);
  }
  EXPECT_FALSE(sources.empty()) << layer;
  return sources;
}

std::vector<std::string> includes_of(const fs::path& source) {
  constexpr std::string_view kStart = "#include ";
  std::vector<std::string> headers;
  for (const std::string& line : split(read_file(source), '\n')) {
    const std::size_t first = kStart.size() + 1;
    if (line.starts_with(kStart)) headers.push_back(line.substr(first, line.find_first_of("\">", first) - first));
  }
  return headers;
}

/// The lowest layer that may include a header, or "" if any may.
std::string home_of(const std::string& header) {
  for (const char* start : {"nlohmann/", "CLI/", "benchmark/", "boost/", "amasia/backends.hpp"}) {
    if (header.starts_with(start)) return "common/harness";
  }
  for (const char* start : {"png.h", "jpeglib.h", "tiff", "libexif/"}) {
    if (header.starts_with(start)) return "common/files";
  }
  for (const auto& [layer, below] : layers()) {
    const bool is_private = header.starts_with(fs::path(layer).filename().string() + "/");
    if (is_private || header.starts_with(layer + "/") || exists(in_project(layer) / "include" / header)) return layer;
  }
  return header.starts_with("../") || header.starts_with("tests/") ? "none" : "";
}

TEST(Layers, IncludeOnlyThoseBelowThem) {
  for (const auto& [layer, below] : layers()) {
    for (const fs::path& source : sources_of(layer)) {
      for (const std::string& header : includes_of(source)) {
        const std::string home = home_of(header);
        EXPECT_TRUE(home.empty() || home == layer || below.contains(home)) << source << " includes " << header;
      }
    }
  }
}

TEST(Layers, AboveTheBackendsNameNoneButTheBaseline) {
  for (const std::string layer : {"common/harness", "tools"}) {
    for (const fs::path& source : sources_of(layer)) {
      if (source.filename() == "baseline.hpp") continue;
      const std::string text = read_file(source);
      for (const std::string name : {"plain", "tuned", "cuda", "opencl", "openmp"}) {
        EXPECT_EQ(text.find('"' + name + '"'), std::string::npos) << source << " names " << name;
      }
    }
  }
}

bool includes_the_errors(const fs::path& header) {
  return header.filename() == "error.hpp" || std::ranges::any_of(includes_of(header), [](const std::string& next) {
           const fs::path path = in_project("common/core/include") / next;
           return next.starts_with("amasia/") && exists(path) && includes_the_errors(path);
         });
}

TEST(PublicHeaders, IncludeTheExceptionsThatTheyDocument) {
  for (const auto& [layer, below] : layers()) {
    if (layer == "tools" || layer == "python") continue;  // they have no public headers
    for (const fs::path& header : sources_of(layer + "/include")) {
      const bool names_one = read_file(header).find("Error") != std::string::npos;
      EXPECT_TRUE(!names_one || includes_the_errors(header)) << header;
    }
  }
}

}  // namespace
}  // namespace amasia::test
