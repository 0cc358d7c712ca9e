#include "python/native/stream.hpp"

#include <fmt/format.h>

#include "core/operations/chain_steps.hpp"
#include "python/native/columns.hpp"
#include "python/native/dtypes.hpp"
#include "python/native/unlocked.hpp"

namespace amasia::python {
namespace {

SampleType type_of_bytes(const std::string& dtype) {
  if (dtype == "bool") return SampleType::u8;
  if (dtype == "int32") return SampleType::of<std::uint32_t>();
  for (const SampleType type : {SampleType::u8, SampleType::u16, SampleType::of<std::int16_t>(),
                                SampleType::of<std::uint32_t>(), SampleType::f32}) {
    if (dtype_of(type) == dtype) return type;
  }
  throw nb::type_error(fmt::format("no function takes {}", dtype).c_str());
}

}  // namespace

TracedStream::TracedStream(const std::vector<std::string>& inputs, const std::vector<Step>& steps,
                           const std::vector<std::size_t>& outputs, std::size_t rows, std::size_t cols,
                           std::size_t most_frames, const std::string& variant, std::optional<int> threads,
                           std::optional<int> gpu)
    : place_(gpu ? through_cuda(gpu) : on_host(threads)), threads_(threads_or_default(threads)) {
  ChainPorts values;
  for (const std::string& dtype : inputs) values.push_back(detail::add_input(type_of_bytes(dtype)));
  ChainPorts ends = values;
  for (const auto& [operation, dtype, channels, taken] : steps) {
    ChainPorts from;
    for (const std::size_t value : taken) from.push_back(values.at(value));
    const ChainPorts made = step_on(operation->choice_for(dtype).operation, from, operation->channels_for(channels));
    values.insert(values.end(), {made.front(), made.back()});
  }
  for (const std::size_t value : outputs) {
    const ChainPort& port = ends.emplace_back(values.at(value));
    if (port_at(port).kind == Port::Kind::table) tables_.push_back({has_intensities(port.step->operation)});
  }

  // A chain's value keeps its signature alive.
  const auto signature = detail::chain_signature(typeid(std::shared_ptr<const Signature>), ends);
  const AnyOperation chain(*signature, signature, port_at(ends.front()).type);
  const StreamOptions options{.most_frames = most_frames, .threads = threads_};
  throw_any(try_without_gil(*place_, [&] {
    stream_ = std::make_unique<AnyStream>(place_->open(), chain, Size{rows, cols}, variant, options);
  }));
}

std::size_t TracedStream::bytes() const {
  std::size_t bytes = stream_->needed_bytes();
  for (const Table& table : tables_) bytes += table.rows.capacity() * sizeof(Object);
  return bytes;
}

std::size_t TracedStream::begin_call(std::size_t frames) {
  throw_any(try_without_gil(*place_, [&] { stream_->begin_call(frames); }));
  return stream_->plan().input_size().frames;
}

std::size_t TracedStream::push(const std::vector<const Frames*>& arrays) {
  std::vector<HostPort> ports;
  std::size_t table = 0;
  for (const auto& [port, size] : stream_->plan().ports()) {
    HostPort& own = ports.emplace_back();
    if (port.kind == Port::Kind::table) {
      own.table = &tables_[table++].rows;
    } else {
      own.frames = arrays.at(ports.size() - 1 - table)->surface();
      if (own.frames.type.bytes == port.type.bytes) own.frames.type = port.type;
    }
  }
  std::size_t delivered = 0;
  throw_any(try_without_gil(*place_, [&] {
    stream_->push(ports);
    delivered = stream_->collect();
  }));
  return delivered;
}

nb::list TracedStream::finish() {
  throw_any(try_without_gil(*place_, [&] { stream_->finish(); }));
  nb::list all;
  for (Table& table : tables_) {
    all.append(columns_of(table.rows, table.has_intensities, threads_));
    table.rows.clear();
  }
  return all;
}

void TracedStream::close() {
  const Unlocked unlocked;
  if (stream_) place_->run([&] { stream_.reset(); });
}

}  // namespace amasia::python
