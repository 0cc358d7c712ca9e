#include "files/exif.hpp"

#ifdef AMASIA_HAS_EXIF
#include <libexif/exif-data.h>

#include <memory>
#endif

namespace amasia {

std::optional<Orientation> orientation_in_exif([[maybe_unused]] std::span<const std::uint8_t> block) {
#ifdef AMASIA_HAS_EXIF
  const std::unique_ptr<ExifData, void (*)(ExifData*)> exif(
      exif_data_new_from_data(block.data(), static_cast<unsigned>(block.size())), exif_data_unref);
  if (!exif) throw std::bad_alloc();
  // The other directories describe the thumbnail.
  const ExifEntry* entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  if (entry == nullptr || entry->size < exif_format_get_size(entry->format)) return Orientation();
  const ExifByteOrder order = exif_data_get_byte_order(exif.get());
  if (entry->format == EXIF_FORMAT_LONG) return Orientation(exif_get_long(entry->data, order));
  return entry->format == EXIF_FORMAT_SHORT ? Orientation(exif_get_short(entry->data, order)) : Orientation();
#else
  return std::nullopt;
#endif
}

}  // namespace amasia
