// Several result files as one record.

#pragma once

#include <string>
#include <vector>

#include "harness/records/record.hpp"

namespace amasia {

struct NamedRecord {
  std::string file;
  Record record;
};

/// Each record's label, or else a letter: "A" for the first, and "AA" after "Z". Equal labels get the letter too.
std::vector<std::string> run_names(const std::vector<NamedRecord>& records);

/// All the records as one, in which their names keep the targets apart.
Record joined(const std::vector<NamedRecord>& records);

struct JoinedCases {
  Record record;
  bool inputs_differ;  ///< so that some keys now name theirs
};

/// The same, with keys that are equal just where the rows did the same work on the same input. One run may have typed
/// an option that another left at its default, and a key alone does not name the input.
JoinedCases joined_by_case(std::vector<NamedRecord> records);

}  // namespace amasia
