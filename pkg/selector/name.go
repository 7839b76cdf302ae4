package selector

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sycltool/pkg/inventory"
	"sycltool/pkg/problem"
	"sycltool/pkg/property"
	"sycltool/pkg/text"
)

// Name is a DEVICE or FILTER argument, as people paste them.
type Name struct {
	input string
	// backend and deviceType are those that it can match, if there is only one.
	backend, deviceType string
	// key is a property that matching needs.
	key   string
	roots func([]*inventory.Device) []*inventory.Device
	path  []step
}

// Names are the DEVICE arguments of one command.
type Names []Name

// ParseNames parses each argument.
func ParseNames(inputs []string) (Names, error) {
	names := make(Names, len(inputs))
	for i, input := range inputs {
		var err error
		if names[i], err = parseName(input); err != nil {
			return nil, err
		}
	}
	return names, nil
}

func parseName(input string) (Name, error) {
	name, word := Name{input: input}, tidy(input)
	if word == "" {
		return name, problem.Usage(input, "a device name is empty").WithFix("`sycltool list` shows each device's id")
	}
	if name.readLabel(word) || name.readIdentifier(word) {
		return name, nil
	}
	if root, sub, dotted := strings.Cut(word, "."); dotted {
		var t target
		if t.setDevice(token{"0." + sub, 0}) == nil && strings.Trim(sub, "0123456789.*") == "" {
			word, name.path = root, t.path[1:]
		}
	}
	if strings.Contains(word, inventory.StandInMark) {
		name.roots = matching(func(d *inventory.Device) bool { return d.ID == word })
		return name, nil
	}
	filter, err := parsePastedFilter(word)
	if err != nil {
		err.Corrected = correctFilter(input)
		return name, err.Problem("device name")
	}
	name.roots = filter.Union
	name.backend = shared(filter, func(c clause) string { return c.backend })
	name.deviceType = shared(filter, func(c clause) string { return c.deviceType })
	return name, nil
}

// shared returns the value that every item has, or "".
func shared[T any](items []T, value func(T) string) string {
	if len(items) == 0 || slices.ContainsFunc(items, func(item T) bool { return value(item) != value(items[0]) }) {
		return ""
	}
	return value(items[0])
}

// parsePastedFilter also takes the words and wildcards of ONEAPI_DEVICE_SELECTOR.
func parsePastedFilter(word string) (Filter, *SyntaxError) {
	var clauses []string
	for term := range strings.SplitSeq(word, ";") {
		backend, _, _ := strings.Cut(term, ":")
		for i, part := range strings.Split(term, ",") {
			if i > 0 && allDigits(part) && strings.Count(term, ":") == 1 {
				part = backend + ":" + part // opencl:0,1 means two OpenCL devices
			}
			tokens := strings.Split(part, ":")
			for j, t := range tokens {
				switch t {
				case "*":
					tokens[j] = ":"
				case "fpga", "acc":
					tokens[j] = "accelerator"
				}
			}
			clauses = append(clauses, strings.Join(tokens, ":"))
		}
	}
	word = strings.Join(clauses, ",")
	filter, err := parseFilter(word, append([]string{"native_cpu", "offload"}, filterBackends...), append([]string{"custom"}, filterTypes...))
	if err != nil {
		err.Input = word
	}
	return filter, err
}

func matching(keep func(*inventory.Device) bool) func([]*inventory.Device) []*inventory.Device {
	return func(roots []*inventory.Device) []*inventory.Device { return inventory.Filter(roots, keep) }
}

// readLabel takes a line of sycl-ls: [opencl:gpu][opencl:2], the older
// [opencl:gpu:2], or [opencl:gpu]. Both numbers count within the backend.
func (n *Name) readLabel(word string) bool {
	if !strings.HasPrefix(word, "[") {
		return false
	}
	m := regexp.MustCompile(`^\[(\w+):([a-z]+)(?::(\d+))?\](?:\[\w+:(\d+)\])?`).FindStringSubmatch(word)
	if m == nil {
		return false
	}
	backend, deviceType, number := m[1], strings.Replace(m[2], "acc", "fpga", 1), m[3]+m[4]
	n.backend, n.key = backend, "selector"
	n.roots = matching(func(d *inventory.Device) bool {
		return d.Backend == backend && envType(d.Type) == deviceType &&
			(number == "" || d.Text("selector") == backend+":"+number)
	})
	return true
}

// readIdentifier takes a UUID or a PCI address.
func (n *Name) readIdentifier(word string) bool {
	value := PCIAddress(word)
	n.key = "pci_address"
	if hex := strings.ReplaceAll(strings.Trim(strings.TrimPrefix(word, "gpu-"), "{}"), "-", ""); len(hex) == 32 && isHex(hex) {
		n.key, value = "uuid", strings.Join([]string{hex[:8], hex[8:12], hex[12:16], hex[16:20], hex[20:]}, "-")
	}
	if value == "" {
		n.key = ""
		return false
	}
	key := n.key
	n.roots = matching(func(d *inventory.Device) bool { return d.Text(key) == value })
	return true
}

func isHex(s string) bool { return s != "" && strings.Trim(s, "0123456789abcdef") == "" }

// PCIAddress returns an address as sysfs writes it, or "" if s is not one.
func PCIAddress(s string) string {
	rest, function, _ := strings.Cut(strings.ToLower(s), ".")
	parts := append(strings.Split(rest, ":"), function)
	if len(parts) == 3 {
		parts = append([]string{"0"}, parts...)
	}
	var fields []any
	for _, part := range parts {
		field, err := strconv.ParseUint(part, 16, 32)
		if err != nil || len(parts) != 4 || part == "acc" {
			return ""
		}
		fields = append(fields, field)
	}
	return fmt.Sprintf("%04x:%02x:%02x.%x", fields...)
}

// Query says what a Source must list for these names to be resolved.
func (names Names) Query() inventory.Query {
	query := inventory.Query{
		Backend: shared(names, func(n Name) string { return n.backend }),
		Type:    shared(names, func(n Name) string { return n.deviceType }),
	}
	for _, name := range names {
		if name.key != "" {
			query.Keys = append(query.Keys, name.key)
		}
	}
	return query
}

// Roots returns the root devices that the name fits, or whose sub-devices it names.
func (n Name) Roots(roots []*inventory.Device) []*inventory.Device { return n.roots(roots) }

// Admits reports whether the name fits a device that has no id. A number never does.
func (n Name) Admits(backend, deviceType, pciAddress string) bool {
	twin := func() *inventory.Device {
		return &inventory.Device{Backend: backend, Type: deviceType, Properties: property.Values{"pci_address": property.Text(pciAddress)}}
	}
	return len(n.roots([]*inventory.Device{twin(), twin()})) == 2
}

// Matches returns every device that the name fits.
func (n Name) Matches(source inventory.Source, roots []*inventory.Device) []*inventory.Device {
	matched := n.roots(roots)
	if len(n.path) == 0 {
		return matched
	}
	source.Expand(matched)
	var subDevices []*inventory.Device
	for _, root := range matched {
		subDevices = append(subDevices, descend(root, n.path)...)
	}
	return subDevices
}

// All returns every device that any of the names fits. Each must fit one.
func (names Names) All(source inventory.Source, roots []*inventory.Device) ([]*inventory.Device, error) {
	var devices []*inventory.Device
	for _, name := range names {
		matched := name.Matches(source, roots)
		if len(matched) == 0 {
			return nil, name.unmatched(roots)
		}
		devices = append(devices, matched...)
	}
	return inventory.Unique(devices), nil
}

// Each returns the one device that each name fits.
func (names Names) Each(source inventory.Source, roots []*inventory.Device) ([]*inventory.Device, error) {
	var devices []*inventory.Device
	for _, name := range names {
		matched, err := Names{name}.All(source, roots)
		if err != nil {
			return nil, err
		}
		if len(matched) > 1 {
			return nil, problem.New(problem.BadInput, "ambiguous-device", name.input,
				"%q fits %d devices", name.input, len(matched)).WithFix("name one of %s", candidates(matched))
		}
		devices = append(devices, matched[0])
	}
	return inventory.Unique(devices), nil
}

// NoMatchCode is the code of the problem that a name fits no device.
const NoMatchCode = "no-match"

func (n Name) unmatched(roots []*inventory.Device) error {
	p := problem.New(problem.No, NoMatchCode, n.input, "no device matches %q", n.input)
	if parents := n.roots(roots); len(parents) > 0 {
		if subDevices := inventory.Flatten(parents)[1:]; len(subDevices) > 0 {
			return p.WithFix("choose from %s", text.Some(inventory.IDs(subDevices), 12))
		}
		return p.WithFix("%s has no sub-devices by affinity domain", parents[0].ID)
	}
	if len(roots) == 0 {
		return p.WithFix("`sycltool doctor` says why a device is missing")
	}
	return p.WithFix("choose from %s", candidates(roots))
}

func candidates(devices []*inventory.Device) string {
	titles := make([]string, len(devices))
	for i, d := range devices {
		titles[i] = d.Title()
	}
	return text.Some(titles, 8)
}
