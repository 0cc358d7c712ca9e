#include "harness/running/output_kind.hpp"

#include "amasia/table_file.hpp"
#include "files/frames.hpp"

namespace amasia {

OutputKind output_kind(const Algorithm& algorithm) {
  using Path = const std::filesystem::path&;
  if (algorithm.output().kind == Port::Kind::table)
    return {"objects.csv", "result.csv", ".csv", [](Path path, std::size_t) { check_table_path(path); }};
  if (algorithm.output().meaning != Port::Meaning::labels)
    return {"image_out.pgm", "result.png", kImageExtensions, check_image_path, true};
  return {"image_out.tif", "result.tif", ".tif", [](Path path, std::size_t frames) {
            check_holds_labels(path);
            check_image_path(path, frames);
          }};
}

void save_output(const std::filesystem::path& path, const AnyImage& output) {
  if (output.shape().is_table()) {
    write_table(path, output.objects());
  } else {
    output.visit([&](auto frames) { write_frames(path, frames); });
  }
}

}  // namespace amasia
