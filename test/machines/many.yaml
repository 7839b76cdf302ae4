# Scripted: 640 devices.
drivers:
  - name: many
    backend: opencl
    platforms:
      - name: Many Graphics
        devices:
          - {type: gpu, name: "Scripted GPU #", count: 640, units: 448, memory: 68719476736, card: 1}
