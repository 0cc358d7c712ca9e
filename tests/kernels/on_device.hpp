// Frames on their way to a device and back, for plans with several ports.

#pragma once

#include <vector>

#include "harness/algorithms/cells.hpp"
#include "tests/kernels/batch_check.hpp"

namespace amasia::test {

template <class T>
PlacedBatch placed(const Device& device, const std::vector<Image<T>>& frames, Placement (*place)(BatchSize) = ragged) {
  const BatchSize size(frames.size(), frames.front().size());
  PlacedBatch batch(device, size, SampleType::of<T>(), place(size), 0xCD);
  for (std::size_t i = 0; i < frames.size(); ++i) batch.write_frame(i, frames[i].data());
  batch.upload();
  return batch;
}

template <class T>
std::vector<T> samples_in(const DeviceImage<T>& image) {
  std::vector<T> samples(image.batch_size().pixels());
  image.download(BatchView<T>(samples.data(), image.batch_size(), image.size().cols, image.size().pixels()));
  return samples;
}

/// Joins `table_of(frame)` for so many frames.
template <class TableOf>
std::vector<Object> joined_objects(std::size_t frames, const TableOf& table_of) {
  std::vector<Object> all;
  for (unsigned frame = 0; frame < frames; ++frame) {
    for (const Object& object : table_of(frame)) all.emplace_back(object).frame = frame;
  }
  return all;
}

inline testing::AssertionResult are_equal(const std::vector<Object>& got, const std::vector<Object>& expected) {
  const Agreement agreement = compare_images(got, expected, 0);
  return testing::AssertionResult(agreement.holds()) << describe(agreement);
}

}  // namespace amasia::test
