package test

import (
	"encoding/json"
	"errors"
	"flag"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/expr-lang/expr"
	"github.com/rogpeppe/go-internal/testscript"
	"gopkg.in/yaml.v3"

	"sycltool/test/rig"
)

var update = flag.Bool("update", false, "rewrite the expected output in transcripts")

// TestTranscripts runs test/transcripts. Beside testscript's own commands:
//
//	machine NAME [RELEASE]   use that file of test/machines
//	exits N PROGRAM ARG...   run it and expect that status; JSON and YAML must fit the schema
//	holds EXPR               the last document must satisfy the expression
//
// $ROOT is the source tree, and $DEPS holds the runtimes.
func TestTranscripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           "transcripts",
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, rig.Base().With("ROOT="+rig.Root, "DEPS="+rig.Dependency())...)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"machine": useMachine, "exits": exits, "holds": holds},
	})
}

func useMachine(ts *testscript.TestScript, _ bool, arguments []string) {
	release := append(arguments, rig.Newest)[1]
	env, err := rig.Install(arguments[0], ts.MkAbs(arguments[0]+"-"+release), release)
	ts.Check(err)
	for _, entry := range slices.Concat([]string{"ZE_ENABLE_ALT_DRIVERS=", "LD_LIBRARY_PATH="}, env) {
		name, value, _ := strings.Cut(entry, "=")
		ts.Setenv(name, value)
	}
}

func exits(ts *testscript.TestScript, _ bool, arguments []string) {
	status := 0
	var exit *exec.ExitError
	if err := ts.Exec(arguments[1], arguments[2:]...); errors.As(err, &exit) {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != arguments[0] {
		ts.Fatalf("exit status %d, want %s", status, arguments[0])
	}
	if line := strings.Join(arguments, " "); strings.Contains(line, "-o json") || strings.Contains(line, "-o yaml") {
		encoded, err := json.Marshal(lastDocument(ts))
		ts.Check(errors.Join(err, validate(encoded)))
	}
}

func lastDocument(ts *testscript.TestScript) (decoded map[string]any) {
	stdout := []byte(ts.ReadFile("stdout"))
	if strings.HasPrefix(string(stdout), "{") {
		ts.Check(json.Unmarshal(stdout, &decoded))
	} else {
		ts.Check(yaml.Unmarshal(stdout, &decoded))
	}
	return decoded
}

func holds(ts *testscript.TestScript, _ bool, expressions []string) {
	decoded := lastDocument(ts)
	for _, expression := range expressions {
		program, err := expr.Compile(expression, expr.Env(decoded))
		ts.Check(err)
		result, err := expr.Run(program, decoded)
		ts.Check(err)
		if result != true {
			ts.Fatalf("%s does not hold", expression)
		}
	}
}
