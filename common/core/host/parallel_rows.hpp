#pragma once

#include <cstddef>
#include <functional>

#include "amasia/batch.hpp"

namespace amasia {

/// Calls `body(y)` for every row, from several threads if the image is large. References and generators use it, so
/// that they share no threading runtime with a backend. A call from inside `body` stays on its thread.
void for_each_row(Size size, const std::function<void(std::size_t y)>& body);

/// Cuts `total` pixels or bytes into pieces of `piece`, and calls `body(first, count)` for each in the same way.
void for_each_piece(std::size_t total, std::size_t piece,
                    const std::function<void(std::size_t first, std::size_t count)>& body);

/// Calls `body(frame)` for every frame. The threads take whole frames if there are enough, and otherwise share rows.
void for_each_frame(BatchSize size, const std::function<void(std::size_t frame)>& body);
/// The most frames that it has in hand at one time.
std::size_t frames_at_once(BatchSize size);

/// Lets those threads use the cores that the caller may use now, even if it is later bound to one.
void remember_cores();
/// Lets the caller, and the threads that it starts from now on, use those cores again.
void use_remembered_cores();

/// Sets the pixel at row y and column x to `pixel(y, x)`.
template <class T, class Function>
void assign(Image<T>& image, const Function& pixel) {
  const ImageView<T> view = image.view();
  for_each_row(view.size, [&](std::size_t y) {
    const std::size_t cols = view.size.cols;
    T* row = view.row(y);
    for (std::size_t x = 0; x < cols; ++x) row[x] = static_cast<T>(pixel(y, x));
  });
}

template <class T, class Function>
Image<T> tabulate(Size size, const Function& pixel) {
  Image<T> image(size);
  assign(image, pixel);
  return image;
}

}  // namespace amasia
