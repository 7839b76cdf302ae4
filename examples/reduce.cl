// Sums each work-group's values in local memory. The work-group size must be a
// power of two.
//
//   sycltool kernel run reduce.cl --global 256 --local 64 --arg seq:1 --arg zeros@4 --arg local
kernel void reduce(global const int *values, global int *sums, local int *scratch) {
  size_t me = get_local_id(0);
  scratch[me] = values[get_global_id(0)];
  for (size_t step = get_local_size(0) / 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < step)
      scratch[me] += scratch[me + step];
  }
  if (me == 0)
    sums[get_group_id(0)] = scratch[0];
}
