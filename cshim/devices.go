package cshim

import "slices"

// Device is a sycl::device. Devices that SYCL calls equal are equal here.
type Device struct{ object }

// Device returns the device in a Value of kind Object.
func (v Value) Device() Device { return Device{object(v.Number)} }

// Listed is one entry of sycl::device::get_devices.
type Listed struct {
	Device        Device
	Platform      uint64 // equal for the devices of one platform
	Backend, Type string
}

// Devices returns the root devices in the runtime's order.
func Devices() ([]Listed, error) {
	values, err := call("list_devices")
	var devices []Listed
	for v := range slices.Chunk(values, 4) {
		devices = append(devices, Listed{v[0].Device(), v[1].Number, v[2].Text, v[3].Text})
	}
	return devices, err
}

// Query returns a descriptor's value, or its elements if it is a list.
func (d Device) Query(key string) ([]Value, error) { return call("query_device", d, text(key)) }

// Aspect is a sycl::aspect.
type Aspect struct {
	Name string
	id   number
}

// Aspects returns every aspect in the headers that the shim was built with.
func Aspects() ([]Aspect, error) {
	values, err := call("list_aspects")
	var aspects []Aspect
	for v := range slices.Chunk(values, 2) {
		aspects = append(aspects, Aspect{v[0].Text, number(v[1].Number)})
	}
	return aspects, err
}

// Has reports whether the device has an aspect.
func (d Device) Has(aspect Aspect) (bool, error) {
	values, err := call("has_aspect", d, aspect.id)
	return err == nil && values[0].Number != 0, err
}

// SplitEqually makes sub-devices of so many compute units each.
func (d Device) SplitEqually(units uint64) ([]Device, error) {
	return split("split_equally", d, number(units))
}

// SplitByCounts makes one sub-device for each count.
func (d Device) SplitByCounts(counts []uint64) ([]Device, error) {
	return split("split_by_counts", appendNumbers([]Argument{d}, counts)...)
}

// SplitByAffinity makes one sub-device for each instance of a domain.
func (d Device) SplitByAffinity(domain string) ([]Device, error) {
	return split("split_by_affinity", d, text(domain))
}

// SplitBySlice makes one sub-device for each compute slice.
func (d Device) SplitBySlice() ([]Device, error) { return split("split_by_cslice", d) }

func split(operation string, arguments ...Argument) ([]Device, error) {
	values, err := call(operation, arguments...)
	children := make([]Device, len(values))
	for i, value := range values {
		children[i] = value.Device()
	}
	return children, err
}
