// An operation that has every kind of port, and a second sample type.

#include "amasia/openmp.hpp"
#include "core/devices/tables.hpp"
#include "core/operations/signature.hpp"
#include "tests/kernels/targets.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/images.hpp"

namespace amasia {
namespace {

struct Change {
  std::size_t frame, row, col;

  friend bool operator==(const Change&, const Change&) = default;
};

/// Of two batches: the larger level at each pixel, how many pixels of each frame differ, and where.
struct Differences {
  using Input = std::uint8_t;
  template <class T>
  using Ports =
      ports::List<ports::In<T>, ports::In<T>, ports::Out<T>, ports::ValueOut<std::uint32_t>, ports::TableOut<Change>>;
};

}  // namespace

template <>
const Signature& detail::signature_of<Differences>() {
  static const Signature kOwn{"differences", "", forms<Differences, Typed<Differences, std::uint16_t>>()};
  return kOwn;
}

namespace test {
namespace {

template <class T>
Pipeline plan_differences(Runtime& /*runtime*/, const Differences& /*differences*/, BatchOf<T> size) {
  const auto run = [size](const Operands& operands) {
    const TableView<Change> table = table_of<Change>(operands.output(2));
    table.header->count = 0;
    for (std::size_t frame = 0; frame < size.frames; ++frame) {
      std::uint32_t& count = batch_of<std::uint32_t>(operands.output(1)).frame(frame)(0, 0) = 0;
      for (std::size_t at = 0; at < size.frame.pixels(); ++at) {
        const Change place{frame, at / size.frame.cols, at % size.frame.cols};
        const auto pixel = [&](const Surface& of) -> T& { return batch_of<T>(of).frame(frame)(place.row, place.col); };
        pixel(operands.output()) = std::max(pixel(operands.input(0)), pixel(operands.input(1)));
        if (pixel(operands.input(0)) == pixel(operands.input(1))) continue;
        ++count;
        if (++table.header->count <= table.capacity) table.rows[table.header->count - 1] = place;
      }
    }
  };
  return {{"differences", run}};
}

Device with_differences() {
  Device host = openmp::open(1);
  for (const Implementation& one : implement(plan_differences<std::uint8_t>, plan_differences<std::uint16_t>))
    host.runtime()->implementations().emplace_back(one).variant = "tuned";
  return host;
}

TEST(APlanHasSeveralInputsAndOutputs, openmp) {
  const Device host = with_differences();
  const DeviceImage<std::uint16_t> first(host, image_of<std::uint16_t>({{1, 900, 3}, {4, 5, 6}}));
  const DeviceImage<std::uint16_t> second(host, image_of<std::uint16_t>({{1, 2, 3}, {700, 5, 6}}));
  Plan<Differences, std::uint16_t> plan(host, Size{2, 3});
  DeviceImage<std::uint16_t> larger(host, plan.output_size());
  DeviceImage<std::uint32_t> count(host, Size{1, 1});
  DeviceTable<Change> changes(host, 2);
  plan.run(first, second, larger, count, changes);
  EXPECT_EQ(grid_of(larger.download()), (Levels{{1, 900, 3}, {700, 5, 6}}));
  EXPECT_EQ(count.download()(0, 0), 2);
  EXPECT_EQ(changes.download(), (std::vector<Change>{{0, 0, 1}, {0, 1, 0}}));

  DeviceTable<Change> too_few(host, 1);
  plan.run(first, second, larger, count, too_few);
  EXPECT_EQ(too_few.count(), 2);
  EXPECT_THAT([&] { return too_few.download(); }, refuses("2"));

  DeviceImage<std::uint32_t> wide(host, Size{1, 2});
  EXPECT_THAT([&] { plan.run(first, second, larger, wide, changes); }, refuses("the plan needs 1x1"));
  EXPECT_THAT([&] { plan.run(first, larger, larger, count, changes); }, refuses("overlaps the input"));
  EXPECT_THAT([&] { (Plan<Differences, float>(host, Size{2, 3})); }, refuses("differences takes u8 or u16, not f32"));
}

TEST_P(OnEveryTarget, ATableStartsEmptyAndGivesItsRowsBack) {
  DeviceTable<Change> table(device(), 3);
  EXPECT_EQ(table.count(), 0);
  EXPECT_TRUE(table.download().empty());

  struct {
    TableHeader header{2};
    std::array<Change, 2> rows{{{1, 2, 3}, {4, 5, 6}}};
  } written;
  const std::size_t bytes = detail::kTableHeaderBytes + sizeof(written.rows);
  device().runtime()->queue().upload(detail::bytes_at(&written, bytes),
                                     detail::bytes_at(DeviceTableView<Change>(table).surface().memory, bytes));
  EXPECT_THAT(table.download(), testing::ElementsAreArray(written.rows));
}

}  // namespace
}  // namespace test
}  // namespace amasia
