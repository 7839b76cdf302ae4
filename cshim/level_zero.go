package cshim

import (
	"fmt"
	"unsafe"
)

// InitLevelZero initialises a Level Zero driver as the loader does. A driver
// that finds no GPU is no error. The numbers are those of ze_api.h and ze_ddi.h.
func (l Library) InitLevelZero() error {
	const version1_0, gpuOnly, uninitialized = 1 << 16, 1, 0x78000001
	var table [8]function // ze_global_dditable_t, with room to grow; zeInit is first
	fill := l.function("zeGetGlobalProcAddrTable")
	// A driver that will not speak this version has not failed.
	if fill == 0 || uint32(fill.call(version1_0, uintptr(unsafe.Pointer(&table)))) != 0 || table[0] == 0 {
		return nil
	}
	if result := uint32(table[0].call(gpuOnly)); result != 0 && result != uninitialized {
		return fmt.Errorf("zeInit returned %#x", result)
	}
	return nil
}
