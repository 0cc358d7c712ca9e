#include "files/tiff/directories.hpp"

#include <set>
#include <tuple>

#include "amasia/error.hpp"

namespace amasia {
namespace {

std::uint32_t lesser_kind(const TiffHandle& tiff) {
  return tiff.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK);
}

/// Visits the current directory and those that are linked after it. Returns whether it came to the end.
bool follow_chain(TiffHandle& tiff, const VisitDirectory& visit) {
  std::set<std::uint64_t> seen = {TIFFCurrentDirOffset(tiff.get())};
  while (visit(tiff)) {
    if (TIFFLastDirectory(tiff.get()) != 0) {
      tiff.check_whole();
      return true;
    }
    const bool was_read = TIFFReadDirectory(tiff.get()) != 0;
    if (!seen.insert(TIFFCurrentDirOffset(tiff.get())).second) throw InputError("its pages form a loop");
    tiff.check(was_read);
  }
  return false;
}

/// SubIFDs may be listed, linked to each other, or both.
bool visit_sub_directories(const TiffHandle& parent, const VisitDirectory& visit) {
  std::set<std::uint64_t> seen = {0};
  for (const std::uint64_t offset : parent.values<std::uint64_t>(TIFFTAG_SUBIFD)) {
    if (seen.contains(offset)) continue;
    TiffHandle child(parent.file());
    child.check(TIFFSetSubDirectory(child.get(), offset) != 0);
    const auto visit_once = [&](TiffHandle& at) {
      return !seen.insert(TIFFCurrentDirOffset(at.get())).second || visit(at);
    };
    if (!follow_chain(child, visit_once)) return false;
  }
  return true;
}

}  // namespace

void for_each_page(std::string_view file, const VisitDirectory& visit) {
  bool has_page = false;
  const auto visit_if_page = [&](TiffHandle& at) {
    if (lesser_kind(at) != 0) return true;
    has_page = true;
    return visit(at);
  };
  // Cameras put the image below its preview. What lies below an image is only a version of it.
  TiffHandle tiff(file);
  follow_chain(tiff, [&](TiffHandle& at) {
    return lesser_kind(at) == 0 ? visit_if_page(at) : visit_sub_directories(at, visit_if_page);
  });
  if (has_page) return;

  const auto looks_of = [](const TiffHandle& at) {
    return std::tuple(lesser_kind(at), at.field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
                      at.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH));
  };
  TiffHandle again(file);
  follow_chain(again, [&, first = looks_of(again)](TiffHandle& at) { return looks_of(at) != first || visit(at); });
}

}  // namespace amasia
