package test

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestASnapshotAnswersAsItsMachineDid(t *testing.T) {
	t.Parallel()
	commands := []string{
		"list", "list --tree", "list gpu --physical", "list --count --where integrated", "info", "info --all", "info gpu:0.1",
		"info 0000:19:00.0 --all -p id,uuid", "info cuda", "filter gpu cpu:1 CPU", "subgroups", "check gpu --physical --min 3 --aspect fp64",
	}
	for _, name := range []string{"mixed", "aurora-composite", "hostile"} {
		for _, file := range []string{"node.json", "node.yaml"} {
			env, path := machine(t, name), filepath.Join(t.TempDir(), file)
			run(t, env, "snapshot", "--file", path)
			for _, command := range commands {
				for _, format := range []string{"table", "json", "yaml", "name"} {
					arguments := append(strings.Fields(command), "-o", format)
					live := run(t, env, arguments...)
					recorded := run(t, env.With("SYCLTOOL_RUNTIME=/nonexistent"), append(arguments, "--from", path)...)
					if live != recorded {
						t.Errorf("%s, %s: %v differs:\n%s", name, file, arguments, firstDifference(live, recorded))
					}
				}
			}
		}
	}
}

func firstDifference(a, b outcome) string {
	left, right := strings.Split(a.stdout+a.stderr, "\n"), strings.Split(b.stdout+b.stderr, "\n")
	for i := range min(len(left), len(right)) {
		if left[i] != right[i] {
			return left[i] + "\n" + right[i]
		}
	}
	return "in length or status"
}
