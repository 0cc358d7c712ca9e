// Widens the bits of the edge plane to bytes. Its strides count 32-bit words.
kernel void write_edges(global const ushort* edges, uint stride, uint frame_stride, global uchar* out, Layout to_batch,
                        Strips strips) {
  const Pixel corner = corner_of(strips, get_global_id(0));
  const Layout to = frame_of(to_batch, corner.frame);
  if (!contains(to, corner.y, corner.x)) return;
  edges += (size_t)corner.frame * frame_stride * 2;
#if IS_CPU
  const ushort16 places = (ushort16)(1) << CONVERT(ushort16, LANE_NUMBERS);
  for (int y = corner.y; y < min(corner.y + strips.rows, to.rows); ++y) {
    for (int x = corner.x; x < min(corner.x + strips.cols, to.cols); x += 16) {
      const short16 is_edge = (edges[y * 2 * stride + x / 16] & places) != (ushort)0;
      STORE_FIRST(uchar, CONVERT(uchar16, is_edge), out + at(to, y, x), to.cols - x);
    }
  }
#else
  uint bits[4];
#pragma unroll
  for (int i = 0; i < 4; ++i) bits[i] = edges[(corner.y + i) * 2 * stride + corner.x / 16];
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    // The first product copies four bits to the bottoms of four bytes.
    const uint4 bytes = (((uint4)bits[i] >> (uint4)(0, 4, 8, 12) & 15) * 0x00204081 & 0x01010101) * 255;
    store_pixels(out, to, corner.y + i, corner.x, bytes, 4, 4, ALIGNED, corner.y + i < to.rows);
  }
#endif
}
