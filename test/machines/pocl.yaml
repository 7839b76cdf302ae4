# Real PoCL alone, with 12 compute units.
real: [pocl]
