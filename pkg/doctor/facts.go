// Package doctor walks the chain from hardware to a working queue, and says
// where each device drops out. Facts are gathered once; rules only read them.
package doctor

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"sycltool/cshim"
	"sycltool/pkg/hidden"
	"sycltool/pkg/host"
	"sycltool/pkg/inventory"
	"sycltool/pkg/ldso"
	"sycltool/pkg/probe"
	"sycltool/pkg/problem"
	"sycltool/pkg/queue"
	"sycltool/pkg/syclrt"
	"sycltool/pkg/worker"
)

// Facts are everything that rules may look at.
type Facts struct {
	hidden.Survey
	Settings []inventory.Setting
	// OtherRuntimes are the other runtimes that are active in this environment.
	OtherRuntimes []*syclrt.Runtime
	// Libraries holds the result of loading each library of interest, by file name.
	Libraries map[string]Library

	// ListErr says why SYCL gave no listing. Without one, what follows is empty.
	ListErr error
	Visible []*inventory.Device
	// Everything is what SYCL lists with no filter in force.
	Everything []*inventory.Device
	Hidden     []hidden.Device
	Queues     []*queue.Result
	// DriverFaults were met while listing and testing, Teardown while ending.
	DriverFaults []*problem.Problem
	Teardown     []*problem.Problem

	redactor redactor
}

// Library is what happened when a library was loaded after libsycl.
type Library struct {
	// Path is its real path, or "" if there is no such library.
	Path string
	// Error is the dynamic loader's, for one that is there and does not load.
	Error string
	// Companions are the real paths of the shared libraries that came with it.
	Companions map[string]string
}

const (
	libsycl       = "libsycl"
	levelZero     = "libze_loader.so.1"
	intelGPU      = "libze_intel_gpu.so.1"
	libstdcxx     = "libstdc++.so.6"
	unifiedLoader = "libur_loader.so.0"
)

var deviceKeys = slices.Concat(hidden.Keys, []string{"selector", "integrated", "aspects", "extensions", "driver_version"})

// Gather looks at the machine. runtimeErr is why runtime is nil, if it is.
func Gather(workers *probe.Workers, runtime *syclrt.Runtime, runtimeErr error) *Facts {
	f := &Facts{ListErr: runtimeErr, redactor: newRedactor()}
	var machine *probe.Machine
	if runtime != nil {
		if machine, f.ListErr = workers.Machine(runtime); f.ListErr != nil {
			machine = nil
		}
	}
	surveyed := hidden.Start(workers, runtime, machine)
	var loading sync.WaitGroup
	loading.Go(func() { f.Libraries = loadLibraries(workers, runtime) })
	if machine != nil {
		f.probe(machine)
	}
	loading.Wait()
	f.Survey = surveyed()
	f.Everything = f.Ladder.Everything(f.Visible)
	if runtime == nil {
		return f
	}
	f.Settings = runtime.Settings(f.Env)
	if f.ListErr == nil {
		f.Hidden = f.Find(f.Visible)
	}
	for other := range syclrt.Active() {
		same := func(r *syclrt.Runtime) bool { return realPath(r.Library) == realPath(other.Library) }
		if !same(runtime) && !slices.ContainsFunc(f.OtherRuntimes, same) {
			f.OtherRuntimes = append(f.OtherRuntimes, other)
		}
	}
	return f
}

func (f *Facts) probe(machine *probe.Machine) {
	session := machine.Session(machine.Env)
	if f.Visible, f.ListErr = session.List(inventory.Query{Keys: deviceKeys}); f.ListErr != nil {
		return
	}
	f.Queues, _ = queue.Test(session, f.Visible, queue.Options{}) // only a shared context can be refused
	f.Teardown = session.Finish()
	f.DriverFaults = session.Problems()
}

type loadRequest struct{ Libsycl, Path string }

var loadOp = worker.Define("load", func(request loadRequest) (Library, error) {
	worker.Mark(worker.Step{Subject: request.Path, Action: "loading"})
	if request.Libsycl != "" && request.Libsycl != request.Path {
		_ = cshim.LoadRuntime(request.Libsycl) // its own failure is found apart
	}
	result := Library{Companions: map[string]string{}}
	// Only an adapter is held to its every symbol: that is how a loader too old for
	// it shows. Intel's maths libraries, under libsycl, crash when bound so.
	open := cshim.Open
	if strings.HasPrefix(filepath.Base(request.Path), "libur_adapter") {
		open = cshim.OpenStrictly
	}
	if _, err := open(request.Path); err != nil {
		result.Error = err.Error()
	}
	for _, name := range []string{libstdcxx, unifiedLoader} {
		if companion, loaded := cshim.Loaded(name); loaded {
			result.Companions[name] = realPath(companion.Path())
		}
	}
	return result, nil
})

func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func loadLibraries(workers *probe.Workers, runtime *syclrt.Runtime) map[string]Library {
	env, paths := syclrt.UserEnviron(), map[string]string{}
	search := ldso.Folders(env["LD_LIBRARY_PATH"])
	if runtime != nil {
		env, paths[libsycl] = runtime.Environ(), runtime.Library
		search = runtime.SearchPath(env)
	}
	paths[intelGPU] = ldso.Find(intelGPU, search)
	for _, backend := range syclrt.Backends {
		if len(backend.Loaders) > 0 {
			paths[backend.Loaders[0]] = backend.FindLoader(search)
		}
		if runtime == nil {
			continue
		}
		if adapters := runtime.Adapters(backend.Name, env.Without(syclrt.ForceLoadVariable)); len(adapters) > 0 {
			paths[syclrt.AdapterName(backend.Name)] = adapters[0]
		}
	}
	libraries := map[string]Library{}
	for _, name := range compilerLibraries { // large, and only their presence matters
		libraries[name] = Library{Path: ldso.Find(name, search)}
	}
	var mutex sync.Mutex
	var loading sync.WaitGroup
	for name, path := range paths {
		if path == "" {
			continue
		}
		loading.Go(func() {
			library, _, err := probe.Once(workers, env, loadOp, loadRequest{paths[libsycl], path})
			if library.Path = realPath(path); err != nil {
				library.Error = path + " " + err.Error()
			}
			mutex.Lock()
			defer mutex.Unlock()
			libraries[name] = library
		})
	}
	loading.Wait()
	return libraries
}

func (f *Facts) hasBackend(backend string) bool {
	return slices.ContainsFunc(f.Everything, func(d *inventory.Device) bool { return d.Backend == backend })
}

func (f *Facts) hasIntelCard() bool {
	return slices.ContainsFunc(f.System.GPUs, func(g host.GPU) bool { return g.Vendor == host.Intel })
}

func (f *Facts) visibleGPUs() []*inventory.Device {
	return inventory.Filter(f.Visible, func(d *inventory.Device) bool { return d.Type == "gpu" })
}
