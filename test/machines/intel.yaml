# Intel's real CPU driver alone.
real: [intel]
