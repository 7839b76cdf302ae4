// Package lock lets one process at a time fill a shared folder.
package lock

import (
	"context"
	"time"

	"github.com/gofrs/flock"
)

// Acquire waits for the lock on a file. The lock ends with the process, so
// an interrupted run leaves nothing to clear.
func Acquire(ctx context.Context, path string) (release func(), err error) {
	file := flock.New(path)
	if _, err := file.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return nil, err
	}
	return func() { _ = file.Unlock() }, nil
}
