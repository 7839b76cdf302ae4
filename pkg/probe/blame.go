package probe

import (
	"errors"
	"time"

	"sycltool/pkg/problem"
	"sycltool/pkg/text"
	"sycltool/pkg/worker"
)

// The codes of the problems that Blame makes.
const (
	CrashedCode = "driver-crashed"
	HungCode    = "driver-hung"
	FailedCode  = "driver-failed"
)

// tooBriefToBlame is a wait that any healthy driver may cause.
const tooBriefToBlame = 200 * time.Millisecond

func outOfTime() *problem.Problem {
	return problem.New(problem.Unknown, "timeout", "--timeout", "the time ran out before every device was probed").WithFix("allow more with --timeout")
}

// Blame turns a worker's error into a problem with a driver. who opens its message.
func Blame(subject, who, fix string, err error) *problem.Problem {
	p := problem.New(problem.Unknown, FailedCode, subject, "%s failed: %s", who, reason(err))
	p.Step, p.Fix = StepOf(err).Doing(), fix
	var fault *worker.Fault
	switch {
	case errors.As(err, &fault) && fault.Hung && fault.Waited < tooBriefToBlame:
		return outOfTime()
	case errors.As(err, &fault):
		p.Code, p.Message = CrashedCode, who+" "+fault.Error()
		if fault.Hung {
			p.Code, p.Fix = HungCode, fix+"; if it is only slow, allow more with --timeout"
		}
		if said := text.LastLine(fault.Output); said != "" {
			const longest = 300
			p = p.WithEvidence("its last output: " + said[:min(len(said), longest)])
		}
	case p.Step != "":
		p.Message = who + " failed while " + p.Step + ": " + reason(err)
	}
	return p
}
