# A scripted Level Zero driver that takes 200 ms to start, beside Intel's real CPU driver.
real: [intel]
drivers:
  - name: sleepy
    backend: level_zero
    start_ms: 200
    platforms:
      - devices:
          - {name: Sleepy GPU, card: 3}
