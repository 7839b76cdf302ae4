# Scripted: two GPU platforms, an accelerator and two CPU platforms. The loader
# sorts platforms by their GPUs, then their CPUs, so the order is as written.
drivers:
  - name: alpha
    backend: opencl
    platforms:
      - name: Alpha Graphics
        devices:
          - {type: gpu, name: Alpha Tiled, units: 64, memory: 17179869184, tiles: 2, slices: 2, card: 24, fp64: true, driver: 24.39.1}
          - {type: gpu, name: Alpha Plain, units: 32, memory: 8589934592, card: 25, sub_group_sizes: 8 16 32, driver: 24.39.1}
  - name: beta
    backend: opencl
    platforms:
      - name: Beta Compute
        devices:
          - {type: gpu, name: Beta GPU, units: 20, memory: 4294967296, card: 58, vendor_id: 0x1d17, sub_group_sizes: 32 64}
          - {type: accelerator, name: Beta FPGA, units: 1, vendor_id: 0x1172, sub_group_sizes: none}
  - name: gamma
    backend: opencl
    platforms:
      - name: Gamma CPUs
        devices:
          - {type: cpu, name: "Gamma CPU #", count: 2, units: 12, fp64: true, vendor_id: 0x10006}
  - name: delta
    backend: opencl
    platforms:
      - name: Delta CPU
        devices:
          - {type: cpu, name: "  Delta CPU   ", units: 4, fp64: true, driver: 2025.20.1}
