#include "amasia/openmp.hpp"
#include "amasia/queue.hpp"
#include "harness/algorithms/sobel.hpp"
#include "tests/kernels/batch_check.hpp"
#include "tests/kernels/targets.hpp"
#include "tests/support/errors.hpp"

namespace amasia::test {
namespace {

using Byte = std::uint8_t;

// Two slots serve all the frames, so a missing wait lets one frame overwrite another.
TEST_P(OnEveryTarget, EventsOrderTransfersAroundAPlan) {
  constexpr std::size_t kFrames = 8;
  const Size size{600, 1000};
  const PinnedBatch<Byte> frames(device(), {kFrames, size});
  const PinnedBatch<Byte> edges(device(), {kFrames, size});
  for (std::size_t i = 0; i < kFrames; ++i)
    std::copy_n(generate_noise(size, i).data(), size.pixels(), frames.frame(i).data);
  Plan plan(device(), size, Sobel{}, variant());
  DeviceImage<Byte> inputs(device(), BatchSize{2, size});
  DeviceImage<Byte> outputs(device(), BatchSize{2, size});
  const Queue up(device());
  const Queue work = Queue::of(device());
  const Queue down(device());
  std::vector<Event> arrived;
  for (std::size_t i = 0; i < kFrames; ++i) {
    if (i >= 2) up.wait_for(arrived[i - 2]);
    up.upload(frames.frame(i), inputs.view().frames(i % 2));
    work.wait_for(up.record());
    plan.run(inputs.view().frames(i % 2), outputs.view().frames(i % 2));
    down.wait_for(work.record());
    down.download(outputs.view().frames(i % 2), edges.frame(i));
    arrived.push_back(down.record());
  }
  arrived.back().wait();
  for (std::size_t i = 0; i < kFrames; ++i) {
    EXPECT_TRUE(arrived[i].is_done());
    const Image<Byte> right = sobel_reference({}, generate_noise(size, i));
    EXPECT_EQ(std::memcmp(edges.frame(i).data, right.data(), size.pixels()), 0) << "frame " << i;
  }
}

TEST_P(OnEveryTarget, TransfersKeepEachFrameWhateverTheGaps) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    Random random(seed);
    const BatchSize size{random.between(1, 4), {random.between(1, 5), random.between(1, 40)}};
    const Placement here = random_placement(random, size, 0);
    const Placement there = random_placement(random, size, random.between(0, 15));
    SCOPED_TRACE(testing::Message() << format_size(size) << " from " << here << " to " << there);
    const Image<Byte> noise = generate_noise({size.frames, here.frame_stride + size.frame.rows * here.stride}, seed);
    const BatchView<const Byte> from(noise.data(), size, here.stride, here.frame_stride);
    const PlacedBatch placed(device(), size, SampleType::u8, there, 0);
    Image<Byte> returned(noise.size());
    const BatchView<Byte> to(returned.data(), size, here.stride, here.frame_stride);
    const Queue queue(device());
    queue.upload(from, placed.on_device<Byte>());
    queue.download(placed.on_device<const Byte>(), to);
    queue.synchronize();
    for (std::size_t i = 0; i < size.frames; ++i) {
      EXPECT_EQ(grid_of(tabulate<Byte>(size.frame, to.frame(i))), grid_of(tabulate<Byte>(size.frame, from.frame(i))));
    }
  }
}

TEST_P(OnEveryTarget, AQueueRefusesWhatIsNotItsDevices) {
  const Device other = openmp::open(1);
  const Queue queue(device());
  const PinnedBatch<Byte> pixels(device(), Size{2, 3});
  DeviceImage<Byte> foreign(other, Size{2, 3});
  DeviceImage<Byte> larger(device(), Size{3, 3});
  EXPECT_THAT([&] { queue.wait_for(Queue::of(other).record()); }, refuses("another device"));
  EXPECT_THAT([&] { queue.upload(pixels.view(), foreign.view()); }, refuses("another device"));
  EXPECT_THAT([&] { queue.upload(pixels.view(), larger.view()); }, refuses("3x3"));
}

}  // namespace
}  // namespace amasia::test
