package shimbuild

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"syscall"

	"sycltool/cshim"
	"sycltool/pkg/lock"
	"sycltool/pkg/problem"
	"sycltool/pkg/syclrt"
)

// Entry is the place in the cache for one runtime's shim.
type Entry struct {
	Path    string
	runtime *syclrt.Runtime
	// rejected is the file that was there and would not load.
	rejected os.FileInfo
}

// Locate returns the cache entry for a runtime and the compiler at hand.
func Locate(runtime *syclrt.Runtime) (*Entry, error) {
	if err := checkHeaders(runtime); err != nil {
		return nil, err
	}
	folder, err := cacheFolder()
	if err != nil {
		return nil, err
	}
	stem := filepath.Join(folder, "shim-"+digest(cshim.SourceDigest(), flags, identity(runtime.Library)))
	command, err := compiler()
	if err != nil {
		// A compute node often shares its home folder with a login node that has the compiler.
		if built, _ := filepath.Glob(stem + "-*.so"); len(built) > 0 {
			return &Entry{Path: built[0], runtime: runtime}, nil
		}
		return nil, err
	}
	return &Entry{Path: stem + "-" + digest(command, identity(command[0])) + ".so", runtime: runtime}, nil
}

func digest(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendln(nil, parts...))
	return fmt.Sprintf("%x", sum[:8])
}

// identity changes when the file at a path is replaced.
func identity(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return path
	}
	return fmt.Sprintln(path, info.Size(), info.ModTime().UnixNano())
}

// Ready reports whether the entry holds a shim that is safe to load.
func (e *Entry) Ready() bool {
	info, err := os.Lstat(e.Path)
	return err == nil && info.Mode().IsRegular() && trusted(info, false) &&
		(e.rejected == nil || !os.SameFile(info, e.rejected))
}

// Reject marks the entry's present file as one to be built again.
func (e *Entry) Reject() { e.rejected, _ = os.Lstat(e.Path) }

// Build compiles the shim, unless another process gets there first. It calls
// announce before any wait.
func (e *Entry) Build(ctx context.Context, announce func(string)) error {
	announce("building the shim for this SYCL runtime (once; a few seconds)")
	release, err := lock.Acquire(ctx, filepath.Join(filepath.Dir(e.Path), "lock"))
	if ctx.Err() != nil {
		return outOfTime()
	}
	// Some cluster file systems have no locks. Building twice is only wasteful.
	if err == nil {
		defer release()
	}
	if e.Ready() {
		return nil
	}
	return Compile(ctx, e.runtime, e.Path)
}

// cacheFolder returns the first usable folder that no other user can write to.
func cacheFolder() (string, error) {
	var candidates []string
	if cache, err := os.UserCacheDir(); err == nil {
		candidates = append(candidates, filepath.Join(cache, "sycltool"))
	}
	candidates = append(candidates, filepath.Join(os.TempDir(), "sycltool-"+strconv.Itoa(os.Geteuid())))
	for _, folder := range candidates {
		if os.MkdirAll(folder, 0o700) != nil {
			continue
		}
		const writable = 2
		if resolved, err := filepath.EvalSymlinks(folder); err == nil && private(resolved) && syscall.Access(resolved, writable) == nil {
			return resolved, nil
		}
	}
	return "", problem.New(problem.Unknown, FailedCode, candidates[0],
		"there is no folder for the compiled shim that only you can write to").
		WithFix("set XDG_CACHE_HOME to a folder of your own")
}

// private reports whether nobody else can change the folder or swap one above it.
func private(folder string) bool {
	for path := folder; ; path = filepath.Dir(path) {
		info, err := os.Lstat(path)
		if err != nil || !trusted(info, path != folder) {
			return false
		}
		if path == filepath.Dir(path) {
			return true
		}
	}
}

func trusted(info os.FileInfo, ancestor bool) bool {
	stat := info.Sys().(*syscall.Stat_t)
	if stat.Uid != 0 && int(stat.Uid) != os.Geteuid() {
		return false
	}
	return info.Mode().Perm()&0o022 == 0 || ancestor && info.Mode()&os.ModeSticky != 0
}
