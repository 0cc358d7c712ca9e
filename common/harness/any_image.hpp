#pragma once

#include <memory>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

#include "amasia/device.hpp"
#include "harness/shape.hpp"

namespace amasia {

/// An input or output of a benchmark: frames of any sample type in host memory, with no gaps, or else a table. Copies
/// share the pixels.
class AnyImage {
 public:
  AnyImage() = default;
  /// The pixels start out undefined.
  explicit AnyImage(Shape shape)
      : AnyImage(shape.is_table()
                     ? AnyImage(std::vector<Object>(shape.size.cols))
                     : with_sample(shape.type, [&]<class T>(T) { return AnyImage(Batch<T>(shape.batch_size())); })) {}
  AnyImage(std::vector<Object> table) : shape_(Shape::of_table(table.size())), pixels_(keep(std::move(table))) {}
  template <class T>
  AnyImage(Image<T> image) : shape_{image.size(), SampleType::of<T>()}, pixels_(keep(std::move(image))) {}
  template <class T>
  AnyImage(Batch<T> batch)
      : shape_{batch.size().frame, SampleType::of<T>(), batch.size().frames}, pixels_(keep(std::move(batch))) {}

  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] char* bytes() const { return static_cast<char*>(pixels_.get()); }

  /// T is the sample type, with or without const.
  template <class T>
  [[nodiscard]] BatchView<T> view() const {
    if (SampleType::of<T>() != shape_.type) throw std::logic_error("an image was taken for one of another sample type");
    return {static_cast<T*>(pixels_.get()), shape_.batch_size(), shape_.size.cols, shape_.size.pixels()};
  }

  [[nodiscard]] std::span<const Object> objects() const { return {view<const Object>().data, shape_.size.cols}; }

  /// Calls `function` with a BatchView of const samples.
  template <class Function>
  auto visit(const Function& function) const {  // NOLINT(modernize-use-nodiscard): `function` may return nothing
    return with_sample(shape_.type, [&]<class T>(T) { return function(this->view<const T>()); });
  }

  [[nodiscard]] AnyImage frame(std::size_t index) const {
    AnyImage one;
    one.shape_ = {shape_.size, shape_.type};
    one.pixels_ = {pixels_, bytes() + index * shape_.frame_bytes()};
    return one;
  }

 private:
  template <class Owner>
  static std::shared_ptr<void> keep(Owner owner) {
    const auto kept = std::make_shared<Owner>(std::move(owner));
    return {kept, kept->data()};
  }

  Shape shape_;
  std::shared_ptr<void> pixels_;
};

inline detail::Surface surface_of(const AnyImage& image) {
  return image.visit([](auto frames) { return detail::host_surface(frames); });
}

}  // namespace amasia
