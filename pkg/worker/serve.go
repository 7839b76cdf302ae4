package worker

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"runtime"
	"syscall"

	"sycltool/cshim"
	"sycltool/pkg/problem"
)

// Serve is the whole life of a worker process.
func Serve() error {
	// Drivers keep state per thread.
	runtime.LockOSThread()
	cshim.DieOnFaults()
	// 1, not 0: it is too small for a core file, and is the one limit that the
	// kernel also honours when it pipes core dumps to a program.
	if syscall.Setrlimit(syscall.RLIMIT_CORE, &syscall.Rlimit{Cur: 1, Max: 1}) != nil {
		_ = syscall.Setrlimit(syscall.RLIMIT_CORE, &syscall.Rlimit{})
	}
	for _, fd := range []int{requestFD, replyFD, stepFD} {
		syscall.CloseOnExec(fd)
	}
	page, err := syscall.Mmap(stepFD, 0, stepPageSize, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
	if err != nil {
		return errors.New(Argument + " is for sycltool's own use")
	}
	stepPage.memory = page

	requests := json.NewDecoder(os.NewFile(requestFD, "requests"))
	replies := json.NewEncoder(os.NewFile(replyFD, "replies"))
	for {
		var r request
		if err := requests.Decode(&r); errors.Is(err, io.EOF) {
			Mark(Step{Action: "shutting down"})
			cshim.Exit()
		} else if err != nil {
			return err
		}
		if err := replies.Encode(answer(r)); err != nil {
			return err
		}
	}
}

func answer(r request) reply {
	output, err := operations[r.Op](r.Input)
	var encoded []byte
	if err == nil {
		encoded, err = json.Marshal(output)
	}
	var p *problem.Problem
	switch {
	case errors.As(err, &p):
		return reply{Problem: p, Status: p.Status}
	case err != nil:
		return reply{Error: err.Error()}
	}
	return reply{Output: encoded}
}
