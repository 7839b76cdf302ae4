package rig

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// Machine is a file of test/machines.
type Machine struct {
	// Real names real OpenCL drivers: intel, pocl.
	Real    []string
	Drivers []Driver
	Env     map[string]string
}

// Driver is one copy of a scripted driver.
type Driver struct {
	Name string
	// Backend is opencl or level_zero.
	Backend   string
	StartMS   int `yaml:"start_ms"`
	Platforms []Platform
}

// Platform is a scripted platform.
type Platform struct {
	Name    string
	Devices []Fields
}

// Fields describe a device to a scripted driver. count repeats it, with card
// going up by one and # in its name replaced by its place.
type Fields map[string]string

// Load reads a machine description by name.
func Load(name string) (*Machine, error) {
	content, err := os.ReadFile(filepath.Join(Root, "test", "machines", name+".yaml"))
	if err != nil {
		return nil, err
	}
	decoder := yaml.NewDecoder(bytes.NewReader(content))
	decoder.KnownFields(true)
	var m Machine
	return &m, decoder.Decode(&m)
}

// Install lays out a machine's drivers in a folder, and returns the variables
// that make the given runtime release see those drivers and no others.
func Install(name, folder, release string) (Env, error) {
	m, err := Load(name)
	if err != nil {
		return nil, err
	}
	return m.Install(folder, release)
}

// Install is the function of that name, for a machine already loaded.
func (m *Machine) Install(folder, release string) (Env, error) {
	vendors := filepath.Join(folder, "vendors")
	if err := os.MkdirAll(vendors, 0o755); err != nil {
		return nil, err
	}
	openCL := map[string]string{}
	for _, name := range m.Real {
		prefix := map[string]string{"intel": Runtime(release), "pocl": Dependency("pocl")}[name]
		registrations, _ := filepath.Glob(filepath.Join(prefix, "etc", "OpenCL", "vendors", "*.icd"))
		if len(registrations) == 0 {
			return nil, fmt.Errorf("the %s driver is not installed; run make fixtures", name)
		}
		library, err := os.ReadFile(registrations[0])
		if err != nil {
			return nil, err
		}
		openCL[name] = strings.TrimSpace(string(library))
	}
	var levelZero []string
	for _, driver := range m.Drivers {
		library, err := driver.install(folder)
		if err != nil {
			return nil, err
		}
		if driver.Backend == "level_zero" {
			levelZero = append(levelZero, library)
		} else {
			openCL[driver.Name] = library
		}
	}
	for name, library := range openCL {
		if err := os.WriteFile(filepath.Join(vendors, name+".icd"), []byte(library+"\n"), 0o644); err != nil {
			return nil, err
		}
	}
	env := Env{"SYCLTOOL_RUNTIME=" + Runtime(release), "OCL_ICD_VENDORS=" + vendors}
	if len(levelZero) > 0 {
		loader := filepath.Join(folder, "loader")
		if err := linkLevelZeroLoader(loader); err != nil {
			return nil, err
		}
		env = append(env, "LD_LIBRARY_PATH="+loader, "ZE_ENABLE_ALT_DRIVERS="+strings.Join(levelZero, ","))
	}
	for name, value := range m.Env {
		env = append(env, name+"="+value)
	}
	return env, nil
}

// linkLevelZeroLoader fills a folder with the real loader and its layers. Their
// own folder would put its libstdc++ on the library path too.
func linkLevelZeroLoader(folder string) error {
	libraries, _ := filepath.Glob(Dependency("level-zero", "lib", "libze_*.so.1"))
	if len(libraries) == 0 {
		return errors.New("the Level Zero loader is not installed; run make fixtures")
	}
	if err := errors.Join(os.RemoveAll(folder), os.Mkdir(folder, 0o755)); err != nil {
		return err
	}
	for _, library := range libraries {
		if err := os.Symlink(library, filepath.Join(folder, filepath.Base(library))); err != nil {
			return err
		}
	}
	return nil
}

func (d Driver) install(folder string) (library string, err error) {
	image, err := os.ReadFile(Built("test", "scripted-"+d.Backend+".so"))
	if err != nil {
		return "", err
	}
	library = filepath.Join(folder, "lib"+d.Name+".so")
	if err := os.WriteFile(library, image, 0o644); err != nil {
		return "", err
	}
	var conf strings.Builder
	Fields{"name": d.Name, "start_ms": strconv.Itoa(d.StartMS)}.write(&conf, "driver")
	for _, platform := range d.Platforms {
		Fields{"name": platform.Name}.write(&conf, "platform")
		for _, device := range platform.Devices {
			count, _ := strconv.Atoi(device["count"])
			for i := range max(count, 1) {
				one := maps.Clone(device)
				one["name"] = strings.ReplaceAll(one["name"], "#", strconv.Itoa(i))
				if card, err := strconv.Atoi(one["card"]); err == nil {
					one["card"] = strconv.Itoa(card + i)
				}
				one.write(&conf, "device")
			}
		}
	}
	return library, os.WriteFile(library+".conf", []byte(conf.String()), 0o644)
}

func (f Fields) write(conf *strings.Builder, kind string) {
	conf.WriteString(kind)
	for _, key := range slices.Sorted(maps.Keys(f)) {
		conf.WriteString("\t" + key + "=" + f[key])
	}
	conf.WriteString("\n")
}
