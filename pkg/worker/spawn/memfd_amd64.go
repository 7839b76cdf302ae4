package spawn

// memfdCreate is a system call that package syscall lacks. The oneAPI runtime
// exists for no other architecture.
const memfdCreate = 319
