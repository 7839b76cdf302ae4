// Command buildshim compiles prebuilt shims, one for each runtime, with the
// code that compiles one on first use. Warnings are errors.
//
//	buildshim FOLDER RUNTIME...
package main

import (
	"context"
	"log"
	"os"
	"path/filepath"

	"sycltool/pkg/shimbuild"
	"sycltool/pkg/syclrt"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: buildshim FOLDER RUNTIME...")
	}
	for _, prefix := range os.Args[2:] {
		if err := build(os.Args[1], prefix); err != nil {
			log.Fatalf("%s: %+v", prefix, err)
		}
	}
}

func build(folder, prefix string) error {
	runtime, err := syclrt.Find(prefix)
	if err != nil {
		return err
	}
	if folder, err = filepath.Abs(folder); err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	return shimbuild.Compile(context.Background(), runtime, filepath.Join(folder, shimbuild.PrebuiltName(runtime)), "-Werror")
}
