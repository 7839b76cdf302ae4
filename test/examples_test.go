package test

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/olekukonko/tablewriter"
	"github.com/spf13/cobra"

	"sycltool/cmd"
	"sycltool/test/rig"
)

// folderWithExamples returns a working folder that holds the example kernels.
func folderWithExamples(t *testing.T) string {
	t.Helper()
	folder := t.TempDir()
	check(t, os.CopyFS(folder, os.DirFS(filepath.Join(rig.Root, "examples"))))
	return folder
}

// inTerminal runs a shell line in an 80-column terminal with no colour or progress line.
func inTerminal(t *testing.T, env rig.Env, folder, line string) (output string, status int) {
	t.Helper()
	command := env.With("TERM=dumb").Command("/bin/sh", "-c", line)
	command.Dir = folder
	terminal, err := pty.StartWithSize(command, &pty.Winsize{Rows: 24, Cols: 80})
	check(t, err)
	written, _ := io.ReadAll(terminal) // a terminal ends with an error
	_ = command.Wait()
	check(t, terminal.Close())
	output = strings.ReplaceAll(string(written), "\r\n", "\n")
	// On a busy machine a healthy driver can be slow enough to be remarked on.
	return regexp.MustCompile(`(?m)^note: waiting for .*\n`).ReplaceAllString(output, ""), command.ProcessState.ExitCode()
}

func TestHelpExamplesRun(t *testing.T) {
	t.Parallel()
	env, folder := machine(t, "cpus"), folderWithExamples(t)
	var visit func(*cobra.Command)
	visit = func(command *cobra.Command) {
		if command.Example == "" {
			t.Errorf("%s has no example", command.CommandPath())
		}
		for line := range strings.Lines(strings.ReplaceAll(command.Example, "\\\n", "")) {
			if output, status := inTerminal(t, env, folder, line); status != 0 {
				t.Errorf("%s exits %d:\n%s", line, status, output)
			}
		}
		expectToFit(t, env, folder, command.CommandPath()+" --help")
		for _, child := range command.Commands() {
			visit(child)
		}
	}
	visit(cmd.NewRoot())
}

func expectToFit(t *testing.T, env rig.Env, folder, line string) {
	t.Helper()
	output, _ := inTerminal(t, env, folder, line)
	for row := range strings.Lines(output) {
		if tablewriter.DisplayWidth(strings.TrimSuffix(row, "\n")) > 80 {
			t.Errorf("%s is wider than 80 columns:\n%s", line, row)
		}
	}
}

func TestTablesFitEightyColumns(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"cpus", "aurora-composite", "hostile"} {
		env := machine(t, name)
		for _, line := range []string{
			"list", "list --tree", "list --physical", "info", "info --all", "info --keys", "subgroups", "queue", "filter :", "filter --env '*:*'",
			"check --aspect emulated --min-memory 9TiB", "partition --affinity numa --then cslice", "partition --counts 5,5 --then equally=2",
		} {
			expectToFit(t, env, t.TempDir(), "sycltool "+line)
		}
	}
}

// TestDocsExamples runs each console block of the manual, on the machine that
// the comment above it names. The output shown must be a run of whole lines of
// the real output. Where the comment says "varies", since the output holds
// times or this host's CPU, only the first line must have the same words.
func TestDocsExamples(t *testing.T) {
	t.Parallel()
	pages, _ := filepath.Glob(filepath.Join(rig.Root, "docs", "*.md"))
	block := regexp.MustCompile("(?s)(?:<!-- machine: ([a-z-]+)(, varies)? -->\n)?```console\n(.*?)```\n")
	for _, page := range append(pages, filepath.Join(rig.Root, "README.md")) {
		content, err := os.ReadFile(page)
		check(t, err)
		folder := folderWithExamples(t)
		rewritten := block.ReplaceAllStringFunc(string(content), func(whole string) string {
			m := block.FindStringSubmatch(whole)
			if m[1] == "" {
				t.Fatalf("%s: a console block names no machine:\n%s", page, whole)
			}
			return strings.Replace(whole, m[3], replay(t, machine(t, m[1]), folder, m[3], m[2] != ""), 1)
		})
		if *update {
			check(t, os.WriteFile(page, []byte(rewritten), 0o644))
		} else if rewritten != string(content) {
			t.Errorf("%s shows output that is not real:\n%s", page, firstDifference(outcome{stdout: string(content)}, outcome{stdout: rewritten}))
		}
	}
}

// replay returns a session with the real output in place of any that is wrong.
func replay(t *testing.T, env rig.Env, folder, session string, varies bool) string {
	firstWords := func(s string) string { return strings.Join(strings.Fields(strings.SplitN(s, "\n", 2)[0]), " ") }
	var replayed strings.Builder
	for _, exchange := range regexp.MustCompile(`(?m)^\$ `).Split(session, -1)[1:] {
		line, shown, _ := strings.Cut(exchange, "\n")
		actual, _ := inTerminal(t, env, folder, line)
		if varies && firstWords(shown) != firstWords(actual) || !varies && (shown == "" || !strings.Contains("\n"+actual, "\n"+shown)) {
			shown = actual
		}
		replayed.WriteString("$ " + line + "\n" + shown)
	}
	return replayed.String()
}
