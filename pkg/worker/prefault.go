package worker

import (
	"bytes"
	"os"
	"runtime"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// Prefault spends a second core on making libraries load faster, until stop is
// called. Most of the time that a large driver takes to load goes to page
// faults, one for each page that the dynamic loader relocates. This watches for
// those pages to be mapped, and has the kernel copy them in bulk. It changes no
// content, and on a kernel older than 5.14 it does nothing.
func Prefault() (stop func()) {
	if runtime.NumCPU() < 2 {
		return func() {}
	}
	stopped := make(chan struct{})
	go func() {
		const pause, longest = 200 * time.Microsecond, 50 * time.Millisecond
		seen := map[uint64]bool{}
		for started := time.Now(); time.Since(started) < longest; {
			select {
			case <-stopped:
				return
			default:
				prefaultNewSegments(seen)
				_ = unix.Nanosleep(&unix.Timespec{Nsec: int64(pause)}, nil) // Go's timers are too coarse
			}
		}
	}()
	return func() { close(stopped) }
}

func prefaultNewSegments(seen map[uint64]bool) {
	// Smaller segments are done before they are seen, and larger ones are mostly data.
	const smallest, largest, stride = 512 << 10, 8 << 20, 256 << 10
	maps, _ := os.ReadFile("/proc/self/maps")
	for line := range bytes.Lines(maps) {
		span, rest, _ := bytes.Cut(line, []byte(" "))
		if !bytes.HasPrefix(rest, []byte("rw-p")) || !bytes.Contains(rest, []byte(".so")) {
			continue
		}
		from, to, _ := bytes.Cut(span, []byte("-"))
		start, _ := strconv.ParseUint(string(from), 16, 64)
		end, _ := strconv.ParseUint(string(to), 16, 64)
		if seen[start] || end-start < smallest || end-start > largest {
			continue
		}
		seen[start] = true
		// The loader works upwards, so this works downwards.
		for ; end > start; end -= min(stride, end-start) {
			size := min(stride, end-start)
			_, _, _ = unix.Syscall(unix.SYS_MADVISE, uintptr(end-size), uintptr(size), unix.MADV_POPULATE_WRITE)
		}
	}
}
