#include "tools/tables/scores.hpp"

#include <algorithm>
#include <iterator>

namespace amasia {
namespace {

struct ScoredCase {
  CaseKey key;
  std::string input;
};

struct CaseSet {
  std::string name;
  std::vector<ScoredCase> cases;
};

/// The first five algorithms, with both types of downsampling. SRAD may have a size and options of its own.
std::vector<ScoredCase> six_cases(BatchSize size, Packing layout, Size srad_size, const std::string& srad_options) {
  const auto on_scene = [&](const char* algorithm, const char* options = "") {
    return ScoredCase{{algorithm, size.frame, size.frames, layout, options}, "scene, seed 1"};
  };
  return {{{"srad", srad_size, size.frames, layout, srad_options}, "speckle, seed 1"},
          on_scene("sobel"),
          on_scene("histeq"),
          on_scene("downsample"),
          on_scene("downsample", "type f32"),
          on_scene("canny")};
}

/// The three algorithms that memory does not bound.
std::vector<ScoredCase> three_cases(BatchSize size, Packing layout) {
  const auto with = [&](const char* algorithm, const char* options, const char* input) {
    return ScoredCase{{algorithm, size.frame, size.frames, layout, options}, input};
  };
  return {with("median", "", "scene, seed 1"), with("bilateral", "", "scene, seed 1"),
          with("label", "threshold 128", "mask, seed 1")};
}

/// The job of finding objects, and two of its steps.
std::vector<ScoredCase> object_cases(BatchSize size, Packing layout) {
  const auto on = [&](const char* algorithm, const char* input) {
    return ScoredCase{{algorithm, size.frame, size.frames, layout}, input};
  };
  return {on("morphology", "scene, seed 1"), on("otsu", "scene, seed 1"), on("cells", "spots, seed 1")};
}

/// People quote scores by these names. A set never changes: other cases get another number.
std::vector<CaseSet> case_sets() {
  std::vector<CaseSet> sets;
  for (const int version : {1, 2, 3}) {
    const auto start = [&](const std::string& name) { sets.push_back({name + "-" + std::to_string(version), {}}); };
    const auto add = [&](BatchSize size, Packing layout, Size srad_size, const std::string& srad_options = "") {
      const auto end = std::back_inserter(sets.back().cases);
      std::ranges::move(six_cases(size, layout, srad_size, srad_options), end);
      if (version >= 2) std::ranges::move(three_cases(size, layout), end);
      if (version >= 3) std::ranges::move(object_cases(size, layout), end);
    };
    start("small");
    add(Size{1024, 1024}, Packing::padded, {502, 458});
    start("medium");
    add(Size{2048, 2048}, Packing::padded, {2048, 2048});
    start("large");
    add(Size{8192, 8192}, Packing::padded, {8192, 8192});
    start("frames");
    for (const BatchSize size : std::initializer_list<BatchSize>{
             {256, {1080, 1920}}, {256, {768, 1366}}, {1024, {512, 512}}, {1024, {502, 458}}}) {
      add(size, Packing::packed, size.frame, "iterations 20");
    }
  }
  return sets;
}

/// A row for each case, or none at all.
Rows rows_for(const CaseSet& set, const Rows& entrant) {
  Rows rows;
  for (const ScoredCase& wanted : set.cases) {
    const auto found = std::ranges::find_if(
        entrant, [&](const Result* row) { return row->key == wanted.key && row->input == wanted.input; });
    if (found == entrant.end()) return {};
    rows.push_back(*found);
  }
  return rows;
}

Throughput throughput_of(const Rows& rows, TimeKind kind) {
  std::vector<Samples> sizes;
  for (const Result* row : rows) sizes.push_back({static_cast<double>(row->key.batch_size().pixels())});
  const double pixels = geometric_mean(sizes).value();
  const Estimate time = mean_time(rows, kind);
  if (!time.has_interval()) return {pixels / time.value()};
  const auto [shortest, longest] = time.interval();
  return {pixels / time.value(), Interval{pixels / longest, pixels / shortest}};
}

}  // namespace

std::vector<Score> scores_of(const Record& record) {
  const auto counts = [](const Result& row) {
    return is_verified(row) && row.cache == "cold" && has_time(row, kCompute) && has_time(row, kEndToEnd);
  };
  const std::vector<Rows> entrants = group_by(rows_where(without_starved(rows_of(record)), counts), entrant_of);
  std::vector<Score> scores;
  for (const CaseSet& set : case_sets()) {
    const auto before = std::ssize(scores);
    for (const Rows& entrant : entrants) {
      const Rows rows = rows_for(set, entrant);
      if (!rows.empty())
        scores.push_back({set.name, rows.front(), throughput_of(rows, kCompute), throughput_of(rows, kEndToEnd)});
    }
    std::ranges::sort(scores.begin() + before, scores.end(), std::greater(),
                      [](const Score& score) { return score.compute.pixels_per_second; });
  }
  return scores;
}

std::vector<Facts> score_facts(const Record& record) {
  std::vector<Facts> all;
  for (const Score& score : scores_of(record)) {
    Facts& facts = all.emplace_back(
        Facts{{"set", score.set}, {"target", score.any->target.name()}, {"variant", score.any->variant}});
    const auto add = [&](const std::string& name, const Throughput& throughput) {
      facts.emplace_back(name, throughput.pixels_per_second);
      if (!throughput.interval) return;
      facts.emplace_back(name + "_low", throughput.interval->low);
      facts.emplace_back(name + "_high", throughput.interval->high);
    };
    add("compute", score.compute);
    add("end_to_end", score.end_to_end);
  }
  return all;
}

}  // namespace amasia
