package cshim

import (
	"errors"
	"fmt"
	"unsafe"
)

// OpenCLPlatform is a platform of one driver, reached without a loader.
type OpenCLPlatform struct{ handle *icdObject }

// icdObject is how cl_khr_icd lays out the start of every OpenCL object.
type icdObject struct {
	dispatch *struct{ _, getPlatformInfo, getDeviceIDs, getDeviceInfo function }
}

// OpenCLPlatforms starts an OpenCL driver as an ICD loader does. A driver that
// finds no hardware has no platforms, which is no error.
func (l Library) OpenCLPlatforms() ([]OpenCLPlatform, error) {
	const name = "clIcdGetPlatformIDsKHR"
	list := l.function(name)
	if lookup := l.function("clGetExtensionFunctionAddress"); lookup != 0 {
		if found := lookup.call(uintptr(unsafe.Pointer(cString(name)))); found != 0 {
			list = function(found)
		}
	}
	if list == 0 {
		return nil, errors.New("it is not an OpenCL driver: it has no " + name)
	}
	var count uint32
	err := check(list.call(0, 0, uintptr(unsafe.Pointer(&count))))
	if errors.Is(err, platformNotFound) || err == nil && count == 0 {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	platforms := make([]OpenCLPlatform, count)
	if err := check(list.call(uintptr(count), uintptr(unsafe.Pointer(&platforms[0])), 0)); err != nil {
		return nil, err
	}
	return platforms, nil
}

func (p OpenCLPlatform) id() uintptr { return uintptr(unsafe.Pointer(p.handle)) }

// Name returns CL_PLATFORM_NAME.
func (p OpenCLPlatform) Name() (string, error) {
	return p.handle.dispatch.getPlatformInfo.infoText(p.id(), 0x0902)
}

// OpenCLDevice is a device of an OpenCLPlatform.
type OpenCLDevice struct {
	id      uintptr
	getInfo function
}

// Devices returns all of the platform's devices.
func (p OpenCLPlatform) Devices() ([]OpenCLDevice, error) {
	const allTypes = 0xFFFFFFFF
	list := p.handle.dispatch.getDeviceIDs
	var count uint32
	err := check(list.call(p.id(), allTypes, 0, 0, uintptr(unsafe.Pointer(&count))))
	if errors.Is(err, deviceNotFound) || err == nil && count == 0 {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	ids := make([]uintptr, count)
	if err := check(list.call(p.id(), allTypes, uintptr(count), uintptr(unsafe.Pointer(&ids[0])), 0)); err != nil {
		return nil, err
	}
	devices := make([]OpenCLDevice, count)
	for i, id := range ids {
		devices[i] = OpenCLDevice{id, p.handle.dispatch.getDeviceInfo}
	}
	return devices, nil
}

// Name returns CL_DEVICE_NAME.
func (d OpenCLDevice) Name() (string, error) { return d.getInfo.infoText(d.id, 0x102B) }

// Type returns CL_DEVICE_TYPE under its SYCL name.
func (d OpenCLDevice) Type() (string, error) {
	bits, err := d.getInfo.infoNumber(d.id, 0x1000)
	switch {
	case bits&(1<<1) != 0:
		return "cpu", err
	case bits&(1<<2) != 0:
		return "gpu", err
	case bits&(1<<3) != 0:
		return "accelerator", err
	}
	return "custom", err
}

// PCIAddress returns CL_DEVICE_PCI_BUS_INFO_KHR, or "" where the driver lacks it.
func (d OpenCLDevice) PCIAddress() string {
	content, err := d.getInfo.info(d.id, 0x410F)
	if err != nil || len(content) != 16 {
		return ""
	}
	field := (*[4]uint32)(unsafe.Pointer(&content[0]))
	return fmt.Sprintf("%04x:%02x:%02x.%x", field[0], field[1], field[2], field[3])
}
