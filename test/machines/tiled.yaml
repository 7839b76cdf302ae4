# Scripted: 6 GPUs, each of 2 tiles, each of 4 slices.
drivers:
  - name: tiled
    backend: opencl
    platforms:
      - name: Tiled Graphics
        devices:
          - {type: gpu, name: Tiled GPU, count: 6, units: 896, memory: 137438953472, tiles: 2, slices: 4, card: 24, fp64: true}
