package snapshot

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/renameio/v2"

	"sycltool/pkg/inventory"
	"sycltool/pkg/problem"
	"sycltool/pkg/property"
)

// rankVariables are set by Open MPI, PMIx, MPICH and Intel MPI, PALS and Slurm.
// Slurm's comes last, since mpirun inside a Slurm job inherits a stale one.
var rankVariables = []string{"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "PALS_RANKID", "SLURM_PROCID"}

func launcherRank() *int {
	for _, name := range rankVariables {
		if rank, err := strconv.Atoi(os.Getenv(name)); err == nil {
			return &rank
		}
	}
	return nil
}

// ExpandPath fills in {host} and {rank}.
func ExpandPath(pattern string) (string, error) {
	var failure error
	path := regexp.MustCompile(`\{[^{}/]*\}`).ReplaceAllStringFunc(pattern, func(field string) string {
		switch strings.ToLower(field) {
		case "{host}":
			host, err := os.Hostname()
			failure = errors.Join(failure, err)
			return host
		case "{rank}":
			if rank := launcherRank(); rank != nil {
				return strconv.Itoa(*rank)
			}
			failure = problem.Usage(pattern, "{rank} needs a parallel launcher").WithFix("run under srun or mpirun, or use only {host}")
		default:
			failure = problem.Usage(pattern, "%s is not a field", field).WithFix("use {host} or {rank}")
		}
		return ""
	})
	return path, failure
}

// WriteFile replaces the file in one step, so that a reader never sees half of it.
func WriteFile(path string, content []byte) error {
	if len(content) > MaxSize {
		return problem.Usage(path, "this snapshot could not be read back: %v", errTooLarge).WithFix("narrow it with ONEAPI_DEVICE_SELECTOR")
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	var err error
	if info, statErr := os.Stat(path); statErr == nil && !info.Mode().IsRegular() {
		err = os.WriteFile(path, content, 0o666) // a pipe or a device must not be replaced
	} else if err = os.MkdirAll(filepath.Dir(path), 0o777); err == nil {
		err = renameio.WriteFile(path, content, 0o666, renameio.WithTempDir(filepath.Dir(path)))
	}
	if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
		err = pathErr.Err
	}
	if err != nil {
		return problem.Usage(path, "cannot write %s: %v", path, err)
	}
	return nil
}

// Anonymize drops the host's name, serial identifiers, and the folders of
// paths, which often hold a user's name.
func (s *Snapshot) Anonymize() {
	folders := regexp.MustCompile(`/[^\s,:]*/`)
	uuids := regexp.MustCompile(`(GPU|MIG)-[0-9a-fA-F-]{8,}`)
	scrub := func(texts ...*string) {
		for _, t := range texts {
			*t = uuids.ReplaceAllString(folders.ReplaceAllString(*t, ""), "$1-UUID")
		}
	}
	s.Host = nil
	s.Runtime.Library = filepath.Base(s.Runtime.Library)
	for i := range s.Settings {
		scrub(&s.Settings[i].Value, &s.Settings[i].File)
	}
	for _, p := range s.Problems {
		scrub(&p.Subject, &p.Message, &p.Fix)
		p.Evidence = nil
	}
	serial := slices.DeleteFunc(property.Keys(), func(key string) bool { return !property.ByKey(key).Is(property.Serial) })
	for _, d := range inventory.Flatten(s.Devices) {
		for _, key := range serial {
			if _, known := d.Properties[key]; known {
				delete(d.Properties, key)
				d.Unavailable[key] = "left out by --anonymize"
			}
		}
	}
}
