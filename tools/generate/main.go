// Command generate writes the files that are made from the command tree and
// the property table: man/, completions/ and docs/properties.md.
package main

import (
	"bytes"
	"errors"
	"log"
	"os"
	"path/filepath"

	"sycltool/cmd"
)

// ownedFolders hold nothing but generated files.
var ownedFolders = []string{"man", "completions"}

func main() {
	files, err := generate()
	for _, folder := range ownedFolders {
		err = errors.Join(err, os.RemoveAll(folder), os.Mkdir(folder, 0o755))
	}
	for path, content := range files {
		err = errors.Join(err, os.WriteFile(filepath.FromSlash(path), content, 0o644))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func generate() (map[string][]byte, error) {
	root := cmd.NewRoot()
	var bash, zsh, fish bytes.Buffer
	err := errors.Join(root.GenBashCompletionV2(&bash, true), root.GenZshCompletion(&zsh), root.GenFishCompletion(&fish, true))
	files := map[string][]byte{
		"completions/sycltool.bash": bash.Bytes(),
		"completions/_sycltool":     zsh.Bytes(),
		"completions/sycltool.fish": fish.Bytes(),
		"docs/properties.md":        propertyReference(),
	}
	return files, errors.Join(err, addManPages(files, root))
}
