#include "core/streams/slot.hpp"

#include "core/operations/measure.hpp"
#include "core/plans/turns.hpp"
#include "core/streams/staging.hpp"

namespace amasia {

Slot::Slot(const std::shared_ptr<Runtime>& runtime, const AnyPlan& plan, int threads)
    : runtime_(runtime), inputs_(plan.form().inputs.size()), threads_(threads) {
  for (const auto& [port, size] : plan.ports()) {
    Buffers& own = buffers_.emplace_back();
    if (port.kind == Port::Kind::table) {
      own.table.emplace(*runtime, likely_objects(plan.input_size()));
    } else if (!runtime->is_host()) {
      own.on_device = runtime->allocate_image(size, port.type, Packing::packed);
    }
  }
  runtime->queue().synchronize();  // the first upload comes on another queue
}

Surface Slot::front_of(const OwnedSurface& buffer, std::size_t port) const {
  return detail::select_frames(buffer.surface, 0, ports_[port].frames.frames);
}

Surface Slot::choose_host_side(std::size_t port) {
  const Surface& frames = ports_[port].frames;
  Buffers& own = buffers_[port];
  own.is_staged = !is_dense(frames) || !runtime_->is_pinned(view_of<std::byte>(frames).data, frames.span_bytes());
  if (!own.is_staged) return frames;
  if (!own.pinned.memory)
    own.pinned = detail::allocate_pinned(runtime_, own.on_device.surface.batch_size(), frames.type);
  return front_of(own.pinned, port);
}

bool Slot::upload(std::vector<HostPort> ports, DeviceQueue& queue) {
  ports_ = std::move(ports);
  bool is_direct = false;
  for (std::size_t i = 0; i < inputs_ && !runtime_->is_host(); ++i) {
    const Surface source = choose_host_side(i);
    if (buffers_[i].is_staged) copy_on_host(ports_[i].frames, source, threads_);
    is_direct |= !buffers_[i].is_staged;
    queue.upload(source, front_of(buffers_[i].on_device, i));
  }
  return is_direct;
}

void Slot::run(AnyPlan& plan, std::size_t first) const {
  std::vector<Surface> all;
  for (std::size_t i = 0; i < ports_.size(); ++i) {
    const Buffers& own = buffers_[i];
    const Surface& in_place = own.table ? own.table->on_device() : ports_[i].frames;
    all.push_back(share_of(own.on_device.memory ? front_of(own.on_device, i) : in_place, frames(), first,
                           plan.input_size().frames));
    all.back().owner = runtime_.get();
  }
  detail::run_plan(plan, all);
}

void Slot::download(DeviceQueue& queue) {
  for (std::size_t i = inputs_; i < ports_.size(); ++i) {
    const Buffers& own = buffers_[i];
    if (own.table) own.table->download(queue);
    if (own.on_device.memory) queue.download(front_of(own.on_device, i), choose_host_side(i));
  }
}

bool Slot::grow_tables() {
  bool has_grown = false;
  for (Buffers& own : buffers_) {
    if (!own.table || own.table->count() <= own.table->capacity()) continue;
    own.table = MirroredTable(*runtime_, own.table->count() + own.table->count() / 4);
    has_grown = true;
  }
  return has_grown;
}

void Slot::deliver(std::size_t first_frame) const {
  for (std::size_t i = inputs_; i < ports_.size(); ++i) {
    const Buffers& own = buffers_[i];
    if (own.is_staged) copy_on_host(front_of(own.pinned, i), ports_[i].frames, threads_);
    if (!own.table) continue;
    std::vector<Object>& table = *ports_[i].table;
    const std::span rows = own.table->rows();
    for (auto row = table.insert(table.end(), rows.begin(), rows.end()); row != table.end(); ++row)
      row->frame += static_cast<unsigned>(first_frame);
  }
}

}  // namespace amasia
