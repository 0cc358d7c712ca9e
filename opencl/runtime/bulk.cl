// The copy that sets the roofline, and the read that empties the caches.

#if IS_CPU
// Stores that bypass the cache save reading each line before it is overwritten.
kernel void copy_blocks(global const uint16* from, global uint16* to) {
  const size_t i = get_global_id(0);
#if defined(__clang__)
  __builtin_nontemporal_store(from[i], to + i);
#else
  to[i] = from[i];
#endif
}
#else
kernel void copy_blocks(global const uint4* from, global uint4* to) { to[get_global_id(0)] = from[get_global_id(0)]; }
#endif

kernel void read_words(global uint4* words) {
  const uint4 word = words[get_global_id(0)];
  // The buffer repeats one byte, so this never holds. The compiler cannot know that, and keeps the load.
  if ((word.x ^ word.y) != (word.z ^ word.w)) words[0].x = word.x;
}
