package cshim

/*
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static void default_fault_signals(void) {
	const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS};
	for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
		signal(faults[i], SIG_DFL);
}
*/
import "C"

// DieOnFaults lets a crash end the process with its own signal, which Go
// would otherwise turn into a traceback and exit status 2.
func DieOnFaults() { C.default_fault_signals() }

// FlushOutput writes out what drivers and kernels have printed through stdio.
func FlushOutput() { C.fflush(nil) }

// Exit ends the process as a C++ program ends, running the drivers' destructors.
func Exit() { C.exit(0) }

// GrowHeapInStrides spares a driver's start-up the system call that glibc
// otherwise makes for each page of a new thread's heap.
func GrowHeapInStrides() { C.mallopt(C.M_TOP_PAD, 16<<20) }
