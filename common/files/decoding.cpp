#include "files/decoding.hpp"

#include "amasia/error.hpp"
#include "core/host_memory.hpp"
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

void decode_further_images(std::string_view rest, std::size_t most, std::vector<Raster>& images) {
  for (std::size_t number = 2; !rest.empty(); ++number) {
    naming_image("image", number, [&] {
      if (!is_netpbm(rest)) throw InputError("it is not a Netpbm or PFM image");
      Raster next = decode_netpbm(rest);
      check_same_size(next.size, images.front().size);
      if (images.size() < most) images.push_back(std::move(next));
    });
  }
}

}  // namespace

std::vector<Raster> decode(std::string_view file, const ReadRequest& request, std::size_t sample_bytes) {
  if (file.empty()) throw InputError("the file is empty");
  const Admit admit = [&](BatchSize size, std::size_t bytes) {
    check_batch_size(size);
    request.admit(size.frame);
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
    images.push_back((file[1] == 'P' ? decode_png : decode_jpeg)(file, admit));
    return images;
  }
  if (file.starts_with("\xFF\xFE") || file.starts_with("\xFE\xFF")) {
    throw InputError("the file is UTF-16 text: save it as ASCII or UTF-8");
  }
  // Editors put a byte-order mark or blank lines before plain files.
  if (file.starts_with("\xEF\xBB\xBF")) file.remove_prefix(3);
  file.remove_prefix(std::min(file.find_first_not_of(" \t\r\n"), file.size()));
  if (!is_netpbm(file))
    throw InputError("unknown image format: Netpbm (P1 to P6), PFM, PNG, JPEG and TIFF can be read");
  images.push_back(decode_netpbm(file));
  admit(images.front().size, 0);
  if (!request.options.first_only) decode_further_images(file, request.most_frames, images);
  return images;
}

}  // namespace amasia
