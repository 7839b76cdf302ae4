package probe

import (
	"errors"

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

// Blame turns a worker's error into a problem with a driver. who opens its message.
func Blame(subject, who string, err error) *problem.Problem {
	p := problem.New(problem.Unknown, FailedCode, subject, "%s failed: %s", who, reason(err))
	p.Step = StepOf(err).Doing()
	var fault *worker.Fault
	switch {
	case errors.As(err, &fault):
		p.Code, p.Message = CrashedCode, who+" "+fault.Error()
		if fault.Hung {
			p.Code = HungCode
		}
		if said := text.LastLine(fault.Output); said != "" {
			const longest = 300
			p.WithEvidence("its last output: " + said[:min(len(said), longest)])
		}
	case p.Step != "":
		p.Message = who + " failed while " + p.Step + ": " + reason(err)
	}
	return p
}
