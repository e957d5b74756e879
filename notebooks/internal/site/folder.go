package site

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"queenslab/internal/atomicfile"
	"queenslab/notebooks/internal/ipynb"
)

// A page starts with a seal: a hash of the rest of it. So we know a page as ours
// and unedited with no other file to keep. Later releases must accept this form.
const (
	sealStart = "<!doctype html><!-- queenslab render 1 "
	sealSize  = len(sealStart) + 16 + len(" -->")
)

func seal(rest []byte) []byte {
	hash := sha256.New()
	for part := range bytes.SplitSeq(rest, []byte("\r")) { // Git may change the line ends
		hash.Write(part)
	}
	return fmt.Appendf(nil, "%s%x -->", sealStart, hash.Sum(nil)[:8])
}

// scriptComment makes a comment of the seal that starts a script.
const scriptComment = "// "

func sealedScript(script []byte) []byte {
	rest := append([]byte("\n"), script...)
	return slices.Concat([]byte(scriptComment), seal(rest), rest)
}

// CheckFolder says why files of these names cannot be written to a folder, if so.
func CheckFolder(dir string, names []string) error {
	for parent := dir; ; parent = filepath.Dir(parent) {
		info, err := os.Stat(parent)
		if err == nil && !info.IsDir() {
			return fmt.Errorf("cannot put the pages in %s: %s is not a folder", dir, parent)
		}
		if err == nil || parent == filepath.Dir(parent) {
			break
		}
	}
	for _, name := range names {
		path := filepath.Join(dir, name)
		if why := whyKeep(path); why != "" {
			return fmt.Errorf("will not write over %s: %s; move it, or name another folder with -o", path, why)
		}
	}
	return nil
}

func whyKeep(path string) string {
	const foreign = "queenslab render did not write it"
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return ""
	case err != nil:
		return errors.Unwrap(err).Error()
	case !info.Mode().IsRegular() || info.Size() > 2*MaxPage:
		return foreign
	case info.Mode().Perm()&0o200 == 0:
		return "it is read-only"
	}
	content, err := os.ReadFile(path)
	content = bytes.TrimPrefix(content, []byte(scriptComment))
	switch {
	case err != nil:
		return errors.Unwrap(err).Error()
	case len(content) < sealSize || !bytes.HasPrefix(content, []byte(sealStart)):
		return foreign
	case !bytes.HasPrefix(content, seal(content[sealSize:])):
		return "it was edited after it was rendered"
	}
	return ""
}

// Write puts the files in a folder, which it makes if need be. It replaces only pages
// of ours, each atomically, and none unless it may replace them all.
func Write(dir string, files []File) error {
	var names []string
	for _, file := range files {
		names = append(names, file.Name)
	}
	if err := CheckFolder(dir, names); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return fmt.Errorf("cannot make the folder %s: %w", dir, errors.Unwrap(err))
	}
	for _, file := range files {
		if err := atomicfile.Write(filepath.Join(dir, file.Name), file.Content); err != nil {
			return err
		}
	}
	return nil
}

// A Leftover is a page in a folder from an earlier render.
type Leftover struct {
	Path     string
	Notebook *ipynb.Notebook // the one that it offers for download
	IsEdited bool
}

// Leftovers returns the pages of ours in a folder that files of these names would not replace.
func Leftovers(dir string, names []string) (pages []Leftover) {
	entries, _ := os.ReadDir(dir) // a folder that is not there yet has none
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".html" || !entry.Type().IsRegular() || slices.Contains(names, entry.Name()) {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		content, _ := os.ReadFile(path)
		const download = `href="data:application/x-ipynb+json;base64,`
		at := bytes.LastIndex(content, []byte(download))
		if at < 0 || !bytes.HasPrefix(content, []byte(sealStart)) {
			continue
		}
		encoded, _, _ := bytes.Cut(content[at+len(download):], []byte(`"`))
		data, _ := base64.StdEncoding.AppendDecode(nil, encoded) // Parse refuses what is damaged
		if nb, err := ipynb.Parse(data); err == nil {
			pages = append(pages, Leftover{path, nb, whyKeep(path) != ""})
		}
	}
	return pages
}
