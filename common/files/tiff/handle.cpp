#include "files/tiff/handle.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <system_error>
#include <utility>

#include "amasia/error.hpp"

namespace amasia {
namespace {

constexpr int kHandled = 1;

std::string text_of_report(const char* format, std::va_list arguments) {
  std::array<char, 300> text{};
  static_cast<void>(std::vsnprintf(text.data(), text.size(), format, arguments));
  return text.data();
}

int keep_error(TIFF* /*tiff*/, void* reports, const char* /*module*/, const char* format, std::va_list arguments) {
  std::string& first = static_cast<TiffHandle::Reports*>(reports)->complaint;
  if (first.empty()) first = text_of_report(format, arguments);
  return kHandled;
}

/// Most warnings are about a maker's own tags. Those of these codecs mean that pixels were lost, unless they are about
/// padding.
int keep_damage(TIFF* /*tiff*/, void* reports, const char* module, const char* format, std::va_list arguments) {
  auto& [complaint, lacks_blocks] = *static_cast<TiffHandle::Reports*>(reports);
  const std::string_view name = module == nullptr ? "" : module;
  const std::string text = text_of_report(format, arguments);
  const bool is_from_codec = name == "JPEGLib" || name == "LibJpeg" || name == "JBIG" || name.starts_with("Fax") ||
                             text.starts_with("Improper JPEG");
  if (is_from_codec && complaint.empty() && text.find("extraneous bytes") == std::string::npos) complaint = text;
  lacks_blocks = lacks_blocks || name == "TIFFFetchStripThing";
  return kHandled;
}

}  // namespace

TiffHandle::Options TiffHandle::quiet_options() {
  Options options(TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
  if (!options) throw std::bad_alloc();
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_error, &reports_);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_damage, &reports_);
  return options;
}

TiffHandle::TiffHandle(std::string_view file) : file_(file) {
  static constexpr auto kSelf = [](thandle_t handle) -> TiffHandle& { return *static_cast<TiffHandle*>(handle); };
  const auto read = [](thandle_t handle, void* to, tmsize_t wanted) {
    TiffHandle& self = kSelf(handle);
    const std::size_t got = self.file_.copy(static_cast<char*>(to), static_cast<std::size_t>(wanted),
                                            std::min(self.position_ + self.shift_, self.file_.size()));
    self.position_ += got;
    self.ran_out_ = self.ran_out_ || std::cmp_less(got, wanted);
    return static_cast<tmsize_t>(got);
  };
  const auto write = [](thandle_t, void*, tmsize_t) { return tmsize_t{-1}; };
  const auto seek = [](thandle_t handle, toff_t offset, int whence) {
    TiffHandle& self = kSelf(handle);
    if (whence == SEEK_CUR) offset += self.position_;
    if (whence == SEEK_END) offset += self.file_.size();
    return self.position_ = offset;
  };
  const auto close = [](thandle_t) { return 0; };
  const auto size = [](thandle_t handle) { return toff_t{kSelf(handle).file_.size()}; };
  tiff_.reset(TIFFClientOpenExt("the file", "rm", this, read, write, seek, close, size, nullptr, nullptr,
                                quiet_options().get()));
  check(tiff_ != nullptr);
}

TiffHandle::TiffHandle(int descriptor, bool is_big) {
  errno = 0;
  tiff_.reset(TIFFFdOpenExt(descriptor, "the file", is_big ? "w8" : "w", quiet_options().get()));
  check(tiff_ != nullptr);
}

std::pair<const void*, std::size_t> TiffHandle::counted(std::uint32_t tag) const {
  const TIFFField* kind = TIFFFindField(get(), tag, TIFF_ANY);
  if (kind == nullptr || TIFFFieldPassCount(kind) == 0) return {};
  const auto get_with = [&](auto count) {
    const void* first = nullptr;
    TIFFGetField(get(), tag, &count, &first);
    return std::pair<const void*, std::size_t>(first, first == nullptr ? 0 : count);
  };
  return TIFFFieldReadCount(kind) == TIFF_VARIABLE2 ? get_with(std::uint32_t{}) : get_with(std::uint16_t{});
}

std::string_view TiffHandle::text(std::uint32_t tag) const {
  const TIFFField* kind = TIFFFindField(get(), tag, TIFF_ANY);
  if (kind == nullptr || TIFFFieldDataType(kind) != TIFF_ASCII) return "";
  if (TIFFFieldPassCount(kind) == 0) return field<const char*>(tag, "");
  const std::span<const char> letters = values<char>(tag);
  return {letters.begin(), std::ranges::find(letters, '\0')};
}

void TiffHandle::check(bool succeeded) {
  if (succeeded) {
    reports_.complaint.clear();
    return;
  }
  if (file_.empty()) throw InputError(errno != 0 ? std::generic_category().message(errno) : reports_.complaint);
  if (ran_out_) throw InputError("the file is truncated");
  throw InputError("bad TIFF data: " + (reports_.complaint.empty() ? "a page cannot be read" : reports_.complaint));
}

}  // namespace amasia
