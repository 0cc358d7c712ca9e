#pragma once

#include <tiffio.h>

#include <memory>
#include <string>
#include <string_view>

namespace amasia {

/// An open TIFF file that prints nothing, and keeps libtiff's complaints for an exception.
class TiffHandle {
 public:
  /// For reading.
  explicit TiffHandle(std::string_view file);
  /// For writing. The descriptor stays the caller's.
  TiffHandle(int descriptor, bool is_big);
  TiffHandle(const TiffHandle&) = delete;
  TiffHandle& operator=(const TiffHandle&) = delete;
  ~TiffHandle() = default;

  [[nodiscard]] TIFF* get() const { return tiff_.get(); }

  /// The tag's value, or else its default, or else `otherwise`. T must be the type that libtiff has for it.
  template <class T>
  [[nodiscard]] T field(std::uint32_t tag, T otherwise = 0) const {
    TIFFGetFieldDefaulted(get(), tag, &otherwise);
    return otherwise;
  }

  /// Throws InputError with libtiff's cause, unless a call succeeded.
  void check(bool succeeded);
  /// Likewise if libtiff has complained at all since the last check, as some codecs go on and invent pixels.
  void check_strictly(bool succeeded) { check(succeeded && complaint_.empty()); }
  /// Throws if anything lay past the file's end. libtiff takes a missing link to the next page for the last.
  void check_whole() { check(!ran_out_); }

 private:
  using Options = std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)>;
  Options quiet_options();

  std::string_view file_;
  std::uint64_t position_ = 0;
  bool ran_out_ = false;
  std::string complaint_;
  std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFCleanup};
};

}  // namespace amasia
