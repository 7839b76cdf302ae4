# Scripted: four drivers that each take 100 ms to start.
drivers:
  - {name: one, backend: opencl, start_ms: 100, platforms: [{name: One, devices: [{type: gpu, name: One, count: 4}]}]}
  - {name: two, backend: opencl, start_ms: 100, platforms: [{name: Two, devices: [{type: gpu, name: Two, count: 3}]}]}
  - {name: three, backend: opencl, start_ms: 100, platforms: [{name: Three, devices: [{type: gpu, name: Three, count: 2}]}]}
  - {name: four, backend: opencl, start_ms: 100, platforms: [{name: Four, devices: [{type: gpu, name: Four}]}]}
