package syclrt

import (
	"iter"
	"os"
	"path/filepath"

	"sycltool/pkg/ldso"
	"sycltool/pkg/problem"
)

// Variable names a runtime, as --runtime does.
const Variable = "SYCLTOOL_RUNTIME"

// MissingCode is the code of the problem that there is no runtime at all.
const MissingCode = "no-runtime"

// Find returns the runtime that is named, or else the one that the user's own
// programs would load. A named one that is not there is an error.
func Find(named string) (*Runtime, error) {
	by := "--runtime"
	if named == "" {
		named, by = os.Getenv(Variable), Variable
	}
	if named != "" {
		for _, folder := range append(libraryFolders(named), named) {
			if r := inFolder(folder, "named by "+by); r != nil {
				return r, nil
			}
		}
		return nil, problem.New(problem.Unknown, UnusableCode, named, "%s names %s, which holds no lib/libsycl.so", by, named).
			WithFix("name the prefix of a oneAPI, conda or pip install of the SYCL runtime")
	}
	for r := range Installed() {
		return r, nil
	}
	return nil, problem.New(problem.Unknown, MissingCode, "libsycl", "no SYCL runtime was found").
		WithFix("activate your oneAPI, conda or Python environment, pass --runtime DIR, or run `sycltool setup` to install a private one")
}

// libraryFolders covers conda's and pip's prefixes, and oneAPI's two roots.
func libraryFolders(prefix string) []string {
	return []string{filepath.Join(prefix, "lib"), filepath.Join(prefix, "lib64"), filepath.Join(prefix, "compiler", "latest", "lib")}
}

// Installed yields the runtimes that can be found, the preferred one first.
// One may come more than once.
func Installed() iter.Seq[*Runtime] {
	return func(yield func(*Runtime) bool) {
		try := func(reason string, folders ...string) bool {
			for _, folder := range folders {
				if r := inFolder(folder, reason); r != nil && !yield(r) {
					return false
				}
			}
			return true
		}
		under := func(reason, prefix string) bool {
			return !filepath.IsAbs(prefix) || try(reason, libraryFolders(prefix)...)
		}
		system := func() bool {
			for _, path := range ldso.Cached("libsycl.so.") {
				if !try("installed system-wide", filepath.Dir(path)) {
					return false
				}
			}
			return true
		}
		home, private := os.Getenv("HOME"), PrivatePrefix()
		_ = try("first on LD_LIBRARY_PATH", ldso.Folders(os.Getenv("LD_LIBRARY_PATH"))...) &&
			under("in the active oneAPI environment (CMPLR_ROOT)", os.Getenv("CMPLR_ROOT")) &&
			under("in the active oneAPI environment (ONEAPI_ROOT)", os.Getenv("ONEAPI_ROOT")) &&
			under("in the active Python environment (VIRTUAL_ENV)", os.Getenv("VIRTUAL_ENV")) &&
			under("in the active conda environment (CONDA_PREFIX)", os.Getenv("CONDA_PREFIX")) &&
			system() &&
			under("installed by pip, system-wide", "/usr/local") &&
			under("installed by pip, for this user", filepath.Join(home, ".local")) &&
			under("in the standard oneAPI folder", "/opt/intel/oneapi") &&
			under("in the standard oneAPI folder", filepath.Join(home, "intel", "oneapi")) &&
			ldso.Exists(filepath.Join(private, InstalledMark)) &&
			under("the private one from `sycltool setup`, as there is no other", private)
	}
}
