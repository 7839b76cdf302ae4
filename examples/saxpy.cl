// y = a * x + y
//
//   sycltool kernel run saxpy.cl --global 8 --arg 2 --arg seq --arg fill:1
kernel void saxpy(float a, global const float *x, global float *y) {
  size_t i = get_global_id(0);
  y[i] = a * x[i] + y[i];
}
