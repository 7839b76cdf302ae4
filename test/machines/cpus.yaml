# Both real drivers. The loader's order between them depends on the file system.
real: [intel, pocl]
