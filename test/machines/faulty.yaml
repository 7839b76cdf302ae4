# A scripted driver for SCRIPTED_FAULTS to break, beside Intel's real one.
real: [intel]
drivers:
  - name: shaky
    backend: opencl
    platforms:
      - name: Shaky Graphics
        devices:
          - {type: gpu, name: "Shaky GPU #", count: 2, card: 3}
