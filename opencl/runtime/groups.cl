// What the headers in core/groups need.

#define GROUP_FUNCTION INLINE
#define GLOBAL global
#define ON_CHIP local
#define ON_CHIP_AS(Type, place) ((local Type*)(place))
#define SUM_BEFORE sum_before

#define count_bits(bits) ((int)popcount((uint)(bits)))
#define peek_atomically(word) load_atomically((volatile global uint*)(word))
#define add_atomically atomic_add
#define raise_atomically atomic_max
#define lower_atomically atomic_min
#define set_bits_atomically atomic_or
#define swap_atomically atomic_cmpxchg

#if GROUP == 1
#define own_index() 0u
#define wait_for_group()
#define add_in_group(sum, value) ((*(sum) += (value)) - (value))
#define set_bits_in_group(word, bits) (*(word) |= (bits))
#else
#define own_index() ((uint)get_local_id(0))
#define wait_for_group() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define add_in_group atomic_add
#define set_bits_in_group atomic_or
#endif

// Running sums are of this type. A few work-items each sum a part of the group.
#ifndef Sum
#define Sum ulong
#endif
#define SUM_PARTS (GROUP < 16 ? GROUP : 16)
#define SUM_PART (GROUP / SUM_PARTS)
#define SUM_ROOM (GROUP + SUM_PARTS)

// The sum of `own` over the group's earlier work-items. All must call it, and pass a barrier before they do so again.
INLINE Sum sum_before(Sum own, local Sum* sums) {
  const uint item = get_local_id(0);
  sums[item + item / SUM_PART] = own;  // a gap after each part keeps the parts in different banks, and takes its total
  barrier(CLK_LOCAL_MEM_FENCE);
  if (item < SUM_PARTS) {
    local Sum* part = sums + item * (SUM_PART + 1);
    Sum sum = 0;
    for (int i = 0; i < SUM_PART; ++i) {
      const Sum value = part[i];
      part[i] = sum;
      sum += value;
    }
    part[SUM_PART] = sum;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  Sum sum = sums[item + item / SUM_PART];
  for (uint part = 0; part < item / SUM_PART; ++part) sum += sums[part * (SUM_PART + 1) + SUM_PART];
  return sum;
}
