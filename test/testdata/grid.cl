// Writes each work-item's ids into its own element, so that swapped dimensions show.
// grid.spv is this file through clang 14 (-target spir64 -cl-std=CL2.0 -O2
// -fno-discard-value-names -emit-llvm) and llvm-spirv 14.
kernel void grid(int scale, global const int *input, global long *output, local int *scratch) {
  size_t i = get_global_id(0) + get_global_size(0) * (get_global_id(1) + get_global_size(1) * get_global_id(2));
  size_t me = get_local_id(0) + get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2));
  scratch[me] = scale * input[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  output[i] += 1 + scratch[me] + get_global_id(0) + 100 * get_global_id(1) + 10000 * get_global_id(2) +
               1000000 * (get_local_id(0) + 10 * get_local_id(1) + 100 * get_local_id(2));
}
