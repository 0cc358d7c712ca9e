#include "core/streams/any_stream.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <ranges>

#include "amasia/error.hpp"
#include "core/plans/turns.hpp"
#include "core/text/format.hpp"
#include "core/text/sample_names.hpp"

namespace amasia::detail {
namespace {

constexpr std::size_t kMostFrames = std::size_t{1} << 20;

/// Larger pieces need fewer launches, but nothing overlaps the first one's upload or the last one's download. A CPU has
/// no transfers, and wants enough for all its threads.
std::size_t frames_in_piece(const Runtime& runtime, const AnyOperation& operation, Size frame,
                            const StreamOptions& options) {
  if (options.most_frames == 0) throw InputError("a piece needs at least one frame");
  if (options.threads < 0 || options.threads > kMostThreads)
    throw InputError(fmt::format("threads must be from 0 to {}, not {}", kMostThreads, options.threads));
  std::size_t each = 0;
  for (const Port& port : operation.form().inputs) each += frame.pixels() * port.type.bytes;
  for (std::size_t i = 0; const BatchSize size : operation.output_sizes(frame, options.channels))
    each += size.pixels() * operation.form().outputs[i++].type.bytes;
  constexpr std::size_t kBytes = std::size_t{32} << 20;
  const auto threads = static_cast<std::size_t>(std::max(runtime.info().threads, 1));
  const std::size_t frames = each <= kBytes ? kBytes / each * threads : kBytes * threads / each;
  return std::clamp<std::size_t>(frames, 1, std::min(options.most_frames, kMostFrames));
}

}  // namespace

AnyStream::AnyStream(const Device& device, const AnyOperation& operation, Size frame, std::string variant,
                     const StreamOptions& options)
    : device_(device),
      operation_(operation),
      variant_(std::move(variant)),
      options_(options),
      frame_(frame),
      whole_(new_plan(frames_in_piece(*device.runtime(), operation, frame, options))),
      uploads_(device.runtime()->open_queue()),
      downloads_(device.runtime()->open_queue()),
      most_slots_(device.runtime()->is_host() ? 1 : 3) {
  device.runtime()->queue().check_can_wait();
  if (!device.info().is_gpu) options_.threads = 1;  // the device needs the other cores
  try {
    if (needed_bytes() > device.info().memory_bytes)
      throw OutOfDeviceMemory("the device has " + format_bytes(device.info().memory_bytes));
    most_slots_ = std::min(most_slots_, device.info().memory_bytes / needed_bytes());
    whole_.allocate();
    add_slot();
  } catch (const OutOfDeviceMemory& error) {
    throw OutOfDeviceMemory(fmt::format("a stream needs {} for frames of {}, and {}", format_bytes(needed_bytes()),
                                        format_size(frame), error.what()));
  }
}

std::size_t AnyStream::needed_bytes() const {
  std::size_t bytes = whole_.workspace().needed_bytes();
  for (const auto& [port, size] : whole_.ports()) bytes += size.pixels() * port.type.bytes;
  return bytes;
}

void AnyStream::check(std::span<const HostPort> ports) const {
  const std::size_t frames = ports.front().frames.frames;
  std::vector<Surface> earlier;
  for (std::size_t i = 0; const auto& [port, size] : whole_.ports() | std::views::take(ports.size())) {
    const Surface& given = ports[i++].frames;
    if (port.kind == Port::Kind::table) {
      if (pushed_ + frames > UINT_MAX) throw InputError("a table numbers 2^32 frames at most: call finish() sooner");
      continue;
    }
    const BatchSize expected(size.frames / whole_.input_size().frames * frames, size.frame);
    if (given.batch_size() != expected || given.type != port.type) {
      throw InputError(fmt::format("the {} is {} of {}, but the stream needs {} of {}",
                                   port.is_output ? "output" : "input", format_size(given.batch_size()),
                                   name_of(given.type), format_size(expected), name_of(port.type)));
    }
    if (frames == 0) continue;
    check_layout(select_frames(given, 0, std::min(given.frames, kMostFrames)));
    const auto meets = [&](const Surface& other) { return overlap(other, given); };
    if (port.is_output && (frames_overlap(given) || std::ranges::any_of(earlier, meets)))
      throw InputError("an output overlaps itself, an input or another output");
    earlier.push_back(given);
  }
}

AnyPlan AnyStream::new_plan(std::size_t frames) const {
  return {device_, operation_, {frames, frame_}, variant_, options_.channels, frames_in_call_};
}

void AnyStream::begin_call(std::size_t frames) {
  const bool is_planned = frames == frames_in_call_ && whole_.workspace().has_scratch();
  if (frames == 0 || is_planned || !whole_.workspace().call().matters()) return;
  while (!under_way_.empty()) deliver_oldest();
  short_.reset();
  frames_in_call_ = frames;
  const std::size_t before = whole_.input_size().frames;
  const std::size_t usual = frames_in_piece(*device_.runtime(), operation_, frame_, options_);
  whole_ = new_plan(usual);
  const std::size_t at_once = whole_.workspace().call().frames_at_once();
  const std::size_t each = std::min(std::max(usual - usual % at_once, at_once), options_.most_frames);
  if (each != usual) whole_ = new_plan(each);
  if (each != before) idle_.clear();
  whole_.allocate();
}

AnyPlan& AnyStream::plan_for(std::size_t frames) {
  if (frames == whole_.input_size().frames) return whole_;
  if (!short_ || short_->input_size().frames != frames) {
    AnyPlan plan = new_plan(frames);
    if (short_) device_.synchronize();  // since that one may still be running
    short_.reset();
    plan.allocate();
    short_.emplace(std::move(plan));
  }
  return *short_;
}

void AnyStream::add_slot() {
  try {
    idle_.push_back({{device_.runtime(), whole_, options_.threads}});
  } catch (const OutOfDeviceMemory&) {
    if (under_way_.empty()) throw;
    most_slots_ = under_way_.size();  // which only overlaps less
  }
}

void AnyStream::on_frames(std::size_t first, std::size_t count, const std::function<void()>& work) {
  const auto named = [&](const std::exception& error) {
    return count == 1 ? fmt::format("in frame {}, {}", first, error.what())
                      : fmt::format("in frames {} to {}, {}", first, first + count - 1, error.what());
  };
  try {
    try {
      work();
    } catch (...) {
      abandon();
      throw;
    }
  } catch (const InputError& error) {
    throw InputError(named(error));
  } catch (const OutOfDeviceMemory& error) {
    throw OutOfDeviceMemory(named(error));
  } catch (const DeviceError& error) {
    throw DeviceError(named(error));
  }
}

std::shared_ptr<DeviceEvent> AnyStream::compute_and_download(Slot& slot, std::size_t first, std::size_t count) {
  slot.run(plan_for(count), first);
  downloads_->wait_for(*device_.runtime()->queue().record());
  slot.download(*downloads_);
  return downloads_->record();
}

std::shared_ptr<DeviceEvent> AnyStream::start(std::vector<HostPort> ports) {
  const std::size_t count = ports.front().frames.frames;
  if (idle_.empty() && under_way_.size() < most_slots_) on_frames(pushed_, count, [&] { add_slot(); });
  if (idle_.empty()) deliver_oldest();
  under_way_.splice(under_way_.end(), idle_, idle_.begin());
  std::shared_ptr<DeviceEvent> read;
  on_frames(pushed_, count, [&] {
    auto& [slot, downloaded] = under_way_.back();
    const bool is_direct = slot.upload(std::move(ports), *uploads_);
    const std::shared_ptr<DeviceEvent> uploaded = uploads_->record();
    device_.runtime()->queue().wait_for(*uploaded);
    downloaded = compute_and_download(slot, 0, count);
    if (is_direct) read = uploaded;
  });
  pushed_ += count;
  return read;
}

void AnyStream::deliver_oldest() {
  Piece& piece = under_way_.front();
  Slot& slot = piece.slot;
  bool has_refused = false;
  on_frames(delivered_, slot.frames(), [&] {
    piece.downloaded->wait();
    try {
      if (slot.grow_tables()) compute_and_download(slot, 0, slot.frames())->wait();
    } catch (const InputError&) {
      has_refused = true;
    }
  });
  // A table says only that a label was refused. Its frame is found by running each alone.
  for (std::size_t i = 0; has_refused && i < slot.frames(); ++i) {
    on_frames(delivered_ + i, 1, [&] {
      compute_and_download(slot, i, 1)->wait();
      slot.grow_tables();
    });
  }
  on_frames(delivered_, slot.frames(), [&] {
    if (has_refused) throw DeviceError("a label was refused once, but not again");
    slot.deliver(delivered_);
  });
  delivered_ += slot.frames();
  idle_.splice(idle_.begin(), under_way_, under_way_.begin());
}

void AnyStream::push(std::span<const HostPort> ports) {
  check(ports);
  const std::size_t total = ports.front().frames.frames;
  const std::size_t each = whole_.input_size().frames;
  std::shared_ptr<DeviceEvent> last_read;
  for (std::size_t first = 0; first < total; first += each) {
    std::vector<HostPort> piece(ports.begin(), ports.end());
    for (HostPort& port : piece) {
      if (port.table == nullptr) port.frames = share_of(port.frames, total, first, std::min(each, total - first));
    }
    if (const auto read = start(std::move(piece))) last_read = read;
    if (device_.runtime()->is_host()) deliver_oldest();  // which may read the inputs again
  }
  if (last_read) on_frames(pushed_ - total, total, [&] { last_read->wait(); });
}

std::size_t AnyStream::collect() {
  for (bool is_done = true; is_done && !under_way_.empty();) {
    on_frames(delivered_, under_way_.front().slot.frames(),
              [&] { is_done = under_way_.front().downloaded->is_done(); });
    if (is_done) deliver_oldest();
  }
  return delivered_;
}

void AnyStream::finish() {
  while (!under_way_.empty()) deliver_oldest();
  pushed_ = delivered_ = 0;
}

void AnyStream::abandon() noexcept {
  for (DeviceQueue* queue : {uploads_.get(), &device_.runtime()->queue(), downloads_.get()}) {
    try {
      if (!under_way_.empty()) queue->synchronize();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a device that has failed runs nothing
    }
  }
  idle_.splice(idle_.end(), under_way_);
  pushed_ = delivered_ = 0;
}

std::shared_ptr<AnyStream> make_stream(const Device& device, const Signature& signature, const std::any& operation,
                                       SampleType type, Size frame, Variant variant, const StreamOptions& options) {
  return std::make_shared<AnyStream>(device, AnyOperation(signature, operation, type), frame, name_of(variant),
                                     options);
}

void push(AnyStream& stream, std::span<const HostPort> ports) {
  stream.begin_call(ports.front().frames.frames);
  stream.push(ports);
}

std::size_t collect(AnyStream& stream) { return stream.collect(); }
void finish(AnyStream& stream) { stream.finish(); }
Size output_size(const AnyStream& stream) { return stream.plan().output_size().frame; }

}  // namespace amasia::detail
