// Command sycltool lists, describes and tests the SYCL devices of a machine.
package main

import (
	"os"

	"sycltool/cmd"
)

func main() { os.Exit(int(cmd.Execute(os.Args[1:]))) }
