package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestGeneratedFilesAreFresh(t *testing.T) {
	t.Chdir("../..")
	files, err := generate()
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range files {
		if got, _ := os.ReadFile(path); !bytes.Equal(got, want) {
			t.Errorf("%s is stale; run make generate", path)
		}
	}
	for _, folder := range ownedFolders {
		present, _ := filepath.Glob(folder + "/*")
		for _, path := range present {
			if files[path] == nil {
				t.Errorf("%s is left over; run make generate", path)
			}
		}
	}
}
