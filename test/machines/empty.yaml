# No driver at all.
real: []
