# Scripted: a GPU that is listed but not available, beside a healthy one.
drivers:
  - name: pair
    backend: opencl
    platforms:
      - name: Pair Graphics
        devices:
          - {type: gpu, name: Healthy GPU, card: 3}
          - {type: gpu, name: Absent GPU, card: 4, unavailable: true}
