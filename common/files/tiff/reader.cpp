// decode_tiff(): which pages a file has, and whether they make a batch.

#include <fmt/format.h>

#include <charconv>
#include <set>

#include "amasia/error.hpp"
#include "files/tiff/page.hpp"
#include "files/tiff/tiff.hpp"

namespace amasia {
namespace {

/// Goes through the pages in order, past the previews, pyramid levels and masks that follow an image.
class PageWalk {
 public:
  explicit PageWalk(std::string_view file) : tiff_(file), seen_{TIFFCurrentDirOffset(tiff_.get())} {}

  TiffHandle& tiff() { return tiff_; }

  bool advance() {
    do {
      if (TIFFLastDirectory(tiff_.get()) != 0) {
        tiff_.check_whole();
        return false;
      }
      const bool was_read = TIFFReadDirectory(tiff_.get()) != 0;
      if (!seen_.insert(TIFFCurrentDirOffset(tiff_.get())).second) throw InputError("its pages form a loop");
      tiff_.check(was_read);
    } while ((tiff_.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0);
    return true;
  }

 private:
  TiffHandle tiff_;
  std::set<std::uint64_t> seen_;
};

/// ImageJ gives a stack of more than 4 GB only one page, and puts the others' pixels after it.
std::size_t images_by_imagej(const TiffHandle& tiff) {
  constexpr std::string_view kKey = "\nimages=";
  const std::string_view text = tiff.field<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
  std::size_t images = 0;
  if (const std::size_t at = text.find(kKey); text.starts_with("ImageJ=") && at != std::string_view::npos)
    std::from_chars(text.data() + at + kKey.size(), text.data() + text.size(), images);
  return images;
}

/// Checks every page's tags, so that a fault is found before any is decoded. Returns the number to keep.
std::size_t survey(std::string_view file, const ReadRequest& request, const Admit& admit) {
  PageWalk walk(file);
  const TiffPage first(walk.tiff(), file.size());
  const Size size = first.orientation.shown(first.size);
  const std::size_t announced = images_by_imagej(walk.tiff());
  std::size_t pages = 1;
  std::size_t bytes = first.raster_bytes();
  std::size_t block_bytes = first.block_bytes();
  for (; !request.options.first_only && walk.advance(); ++pages) {
    naming_image("page", pages + 1, [&] {
      const TiffPage page(walk.tiff(), file.size());
      check_same_size(page.orientation.shown(page.size), size);
      if (pages < request.most_frames) bytes += page.raster_bytes();
      block_bytes = std::max(block_bytes, page.block_bytes());
    });
  }
  if (!request.options.first_only && pages == 1 && announced > 1) {
    throw InputError(
        fmt::format("ImageJ's stack of {} images in one page cannot be read: save it as BigTIFF", announced));
  }
  pages = std::min(pages, request.most_frames);
  admit({pages, size}, bytes + block_bytes);
  return pages;
}

}  // namespace

std::vector<Raster> decode_tiff(std::string_view file, const ReadRequest& request, const Admit& admit) {
  const std::size_t pages = survey(file, request, admit);
  PageWalk walk(file);
  const auto read_page = [&] { return read_pixels(walk.tiff(), TiffPage(walk.tiff(), file.size())); };
  std::vector<Raster> rasters;
  rasters.push_back(read_page());
  while (rasters.size() < pages && walk.advance()) {
    naming_image("page", rasters.size() + 1, [&] { rasters.push_back(read_page()); });
  }
  return rasters;
}

}  // namespace amasia
