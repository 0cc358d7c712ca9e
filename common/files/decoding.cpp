#include "files/decoding.hpp"

#include "amasia/error.hpp"
#include "core/host/host_memory.hpp"
#include "files/tiff/tiff.hpp"

namespace amasia {
namespace {

using namespace std::string_view_literals;

bool is_netpbm(std::string_view file) {
  return file.size() >= 2 && file[0] == 'P' && std::string_view("123456fF").find(file[1]) != std::string_view::npos;
}

bool is_tiff(std::string_view file) {
  const std::string_view start = file.substr(0, 4);
  return start == "II*\0"sv || start == "MM\0*"sv || start == "II+\0"sv || start == "MM\0+"sv;
}

/// Editors put a byte-order mark or blank lines before plain files.
std::string_view without_preamble(std::string_view file) {
  if (file.starts_with("\xEF\xBB\xBF")) file.remove_prefix(3);
  return file.substr(std::min(file.find_first_not_of(" \t\r\n"), file.size()));
}

void decode_further_images(std::string_view rest, const ReadRequest& request, std::vector<Raster>& images) {
  while (!rest.empty() && images.size() < request.wanted_frames()) {
    naming_image("image", images.size() + 1, [&] {
      rest = without_preamble(rest);
      if (!is_netpbm(rest)) request.refuse_further_frames("the rest of the file is not a Netpbm or PFM image");
      images.push_back(decode_netpbm(rest));
      check_same_size(images.back().size, images.front().size, request);
    });
  }
}

}  // namespace

std::vector<Raster> decode(std::string_view file, const ReadRequest& request, std::size_t sample_bytes) {
  if (file.empty()) throw InputError("the file is empty");
  const Admit admit = [&](BatchSize size, std::size_t bytes) {
    check_batch_size(size);
    request.admit(size);
    require_host_memory(bytes + size.pixels() * sample_bytes);
  };
  if (is_tiff(file)) {
#ifdef AMASIA_HAS_TIFF
    return decode_tiff(file, request, admit);
#else
    throw InputError("it is a TIFF file, and this Amasia was built without libtiff");
#endif
  }
  std::vector<Raster> images;
  if (file.starts_with("\x89PNG") || file.starts_with("\xFF\xD8\xFF")) {
    const bool is_png = file[1] == 'P';
    if (is_png && request.wanted_frames() > 1 && is_animated_png(file))
      request.refuse_further_frames("the frames of an animated PNG cannot be read");
    images.push_back((is_png ? decode_png : decode_jpeg)(file, admit));
    return images;
  }
  if (file.starts_with("\xFF\xFE") || file.starts_with("\xFE\xFF")) {
    throw InputError("the file is UTF-16 text: save it as ASCII or UTF-8");
  }
  file = without_preamble(file);
  if (!is_netpbm(file))
    throw InputError("unknown image format: Netpbm (P1 to P6), PFM, PNG, JPEG and TIFF can be read");
  images.push_back(decode_netpbm(file));
  decode_further_images(file, request, images);
  admit({images.size(), images.front().size}, 0);
  return images;
}

}  // namespace amasia
