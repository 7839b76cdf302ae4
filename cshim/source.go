package cshim

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io/fs"
	"sync"
)

//go:embed src
var embedded embed.FS

// MainSource is the one translation unit in Source.
const MainSource = "shim.cpp"

// Source holds the shim's C++.
func Source() fs.FS {
	source, _ := fs.Sub(embedded, "src") // fails only on a malformed name
	return source
}

// SourceDigest identifies Source. A shim built from other source is refused.
var SourceDigest = sync.OnceValue(func() string {
	hash := sha256.New()
	files, _ := embedded.ReadDir("src")
	for _, file := range files {
		content, _ := embedded.ReadFile("src/" + file.Name())
		hash.Write(content)
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
})
