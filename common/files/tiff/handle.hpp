#pragma once

#include <tiffio.h>

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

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

  [[nodiscard]] std::string_view file() const { return file_; }

  /// The tag's value, or else its default, or else `otherwise`. T must be the type that libtiff has for it.
  template <class T>
  [[nodiscard]] T field(std::uint32_t tag, T otherwise = 0) const {
    TIFFGetFieldDefaulted(get(), tag, &otherwise);
    return otherwise;
  }

  /// The values of a tag that holds a number of them. libtiff need not know it, but T must be the type that it keeps.
  template <class T>
  [[nodiscard]] std::span<const T> values(std::uint32_t tag) const {
    const auto [first, count] = counted(tag);
    return {static_cast<const T*>(first), count};
  }
  [[nodiscard]] std::size_t count(std::uint32_t tag) const { return counted(tag).second; }
  /// Likewise for a tag that holds text, or "".
  [[nodiscard]] std::string_view text(std::uint32_t tag) const;

  /// Makes libtiff read everything so many bytes further on.
  void shift_reads(std::uint64_t bytes) { shift_ = bytes; }

  /// Whether a page has listed too few strips or tiles for its size. libtiff takes the others for absent.
  [[nodiscard]] bool lacks_blocks() const { return reports_.lacks_blocks; }

  /// Throws InputError with libtiff's cause, unless a call succeeded.
  void check(bool succeeded);
  /// Likewise if libtiff has complained at all since the last check, as some codecs go on and invent pixels.
  void check_strictly(bool succeeded) { check(succeeded && reports_.complaint.empty()); }
  /// Throws if anything lay past the file's end. libtiff takes a missing link to the next page for the last.
  void check_whole() { check(!ran_out_); }

  struct Reports {
    std::string complaint;  ///< the first since the last check
    bool lacks_blocks = false;
  };

 private:
  using Options = std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)>;
  Options quiet_options();
  [[nodiscard]] std::pair<const void*, std::size_t> counted(std::uint32_t tag) const;

  std::string_view file_;
  std::uint64_t position_ = 0;
  std::uint64_t shift_ = 0;
  bool ran_out_ = false;
  Reports reports_;
  std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFCleanup};
};

}  // namespace amasia
