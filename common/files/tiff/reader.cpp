// decode_tiff(): which frames a file has, and whether they make a batch.

#include <fmt/format.h>

#include "amasia/error.hpp"
#include "files/tiff/blocks.hpp"
#include "files/tiff/directories.hpp"
#include "files/tiff/tiff.hpp"

namespace amasia {
namespace {

bool has_one_page(std::string_view file) {
  std::size_t pages = 0;
  for_each_page(file, [&](TiffHandle&) { return ++pages < 2; });
  return pages == 1;
}

/// The images that share one directory.
struct ImageRun {
  std::size_t count = 1;
  std::size_t bytes_apart = 0;
};

/// Goes through the frames that a request wants.
class FrameWalk {
 public:
  using Visit = std::function<void(TiffHandle&, const TiffPage&, std::size_t first_plane)>;

  FrameWalk(std::string_view file, const ReadRequest& request, Visit visit)
      : file_(file), request_(request), visit_(std::move(visit)), maker_(maker_of(TiffHandle(file))) {}

  void run() {
    for_each_page(file_, [&](TiffHandle& tiff) {
      ++pages_ == 1 ? visit_page(tiff) : naming_image("page", pages_, [&] { visit_page(tiff); });
      return frames_left_ > 0;
    });
  }

 private:
  void visit_page(TiffHandle& tiff) {
    if (const Maker own = maker_of(tiff); own != Maker::other && maker_ != Maker::imagej) maker_ = own;
    const TiffPage page(tiff, maker_);
    const ImageRun images = images_of(tiff, page);
    for (std::size_t i = 0; i < images.count; ++i) {
      tiff.shift_reads(i * images.bytes_apart);
      for (const std::size_t plane : page.frame_planes) {
        if (frames_left_ == 0) break;
        visit_(tiff, page, plane);
        --frames_left_;
      }
    }
    tiff.shift_reads(0);
  }

  [[nodiscard]] ImageRun images_of(const TiffHandle& tiff, const TiffPage& page) const {
    const AnnouncedStack stack = announced_stack(tiff, page.size.pixels() * page.samples);
    const std::size_t count = std::min(stack.images, (frames_left_ - 1) / page.frame_planes.size() + 1);
    if (count == 1) return {};
    const bool has_one_directory = stack.has_one_directory || (pages_ == 1 && has_one_page(file_));
    if (!has_one_directory) return {};

    const std::optional<std::size_t> bytes = bytes_in_one_piece(tiff, page);
    // Only MetaMorph compresses such a stack. Any other description came along with a copy of one page.
    if (!bytes && maker_ != Maker::metamorph) return {};
    if (!bytes) request_.refuse_further_frames("the planes of a compressed MetaMorph stack cannot be read");

    const std::uint64_t start = TIFFGetStrileOffset(tiff.get(), 0);
    const std::uint64_t directory = TIFFCurrentDirOffset(tiff.get());
    const std::size_t held = ((directory > start ? directory : file_.size()) - start) / *bytes;
    if (held < count) {
      request_.refuse_further_frames(fmt::format(
          "it announces {} images and holds {}, so it is truncated, or a part of a stack", stack.images, held));
    }
    return {count, *bytes};
  }

  std::string_view file_;
  const ReadRequest& request_;
  Visit visit_;
  Maker maker_;
  std::size_t frames_left_ = request_.wanted_frames();
  std::size_t pages_ = 0;
};

/// Checks every page's tags, so that a fault is found before any is decoded.
void survey(std::string_view file, const ReadRequest& request, const Admit& admit) {
  BatchSize size(0, {});
  std::size_t bytes = 0;
  std::size_t scratch_bytes = 0;
  FrameWalk(file, request, [&](TiffHandle&, const TiffPage& page, std::size_t) {
    const Size shown = page.orientation.shown(page.size);
    if (size.frames++ == 0) size.frame = shown;
    check_same_size(shown, size.frame, request);
    bytes += sizeof(Raster) + page.raster_bytes();
    scratch_bytes = std::max(scratch_bytes, page.scratch_bytes());
  }).run();
  admit(size, bytes + scratch_bytes);
}

}  // namespace

std::vector<Raster> decode_tiff(std::string_view file, const ReadRequest& request, const Admit& admit) {
  survey(file, request, admit);
  std::vector<Raster> rasters;
  FrameWalk(file, request, [&](TiffHandle& tiff, const TiffPage& page, std::size_t first_plane) {
    rasters.push_back(read_pixels(tiff, page, first_plane));
  }).run();
  return rasters;
}

}  // namespace amasia
