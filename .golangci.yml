version: "2"
linters:
  default: standard
  enable: [errorlint, gocritic, revive, unconvert, unparam, usestdlibvars]
  settings:
    revive:
      rules:
        - name: exported
          arguments: [disableStutteringCheck]
        - name: package-comments
        - name: unused-parameter
        - name: indent-error-flow
        - name: receiver-naming
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
