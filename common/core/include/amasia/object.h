// OpenCL C reads this file too.

#pragma once

#ifdef __cplusplus
namespace amasia {
#endif

/// The pixels of one frame that have one label.
struct Object {
  unsigned frame;
  unsigned label;
  unsigned long area;
  // The bounding box. Its bottom and its right lie one past it.
  unsigned top;
  unsigned left;
  unsigned bottom;
  unsigned right;
  // Of the pixels' coordinates.
  unsigned long row_sum;
  unsigned long col_sum;
  // Of the intensities. Without any, these are 0.
  unsigned long sum;
  unsigned min;
  unsigned max;

#ifdef __cplusplus
  // The centroid, and the mean intensity.
  [[nodiscard]] double row() const { return static_cast<double>(row_sum) / static_cast<double>(area); }
  [[nodiscard]] double col() const { return static_cast<double>(col_sum) / static_cast<double>(area); }
  [[nodiscard]] double mean() const { return static_cast<double>(sum) / static_cast<double>(area); }

  friend bool operator==(const Object&, const Object&) = default;
#endif
};

#ifdef __cplusplus
}  // namespace amasia
#endif
