# Scripted: names that would drive a terminal, forge a row or break a document.
drivers:
  - name: hostile
    backend: opencl
    platforms:
      - name: "no: [%1b]0;title%07"
        devices:
          - {type: gpu, name: "Evil%1b[2J%0aopencl:gpu:9 forged%09\"%ff%c2%9b%e2%80%ae$(reboot)", driver: "yes", card: 7}
          - {type: gpu, name: "显卡 名称 很长 很长 很长 很长 很长 很长 很长 很长 很长 很长", driver: "1.0"}
