//go:build unix

package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"testing"
)

func TestWriteKeepsLinkAndPermissions(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.WriteFile("file", []byte("old"), 0o600), os.Symlink("file", "link"), os.Link("file", "before"), Write("link", []byte("new"))); err != nil {
		t.Fatal(err)
	}
	info, _ := os.Stat("file")
	entries, _ := os.ReadDir(".")
	if read("file") != "new" || info.Mode() != 0o600 || len(entries) != 3 {
		t.Errorf("got %q with mode %v, among %v", read("file"), info.Mode(), entries)
	}
	if read("before") != "old" {
		t.Error("the file was written in place")
	}
	if err := errors.Join(os.Chmod("file", 0o400), Write("file", nil)); err == nil || read("file") != "new" {
		t.Error("a read-only file was replaced")
	}
}

func TestCreateNeverReplaces(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(Create("file", []byte("first")), os.Symlink("nowhere", "link")); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"file", "link"} {
		if err := Create(name, []byte("second")); !errors.Is(err, fs.ErrExist) || read(name) == "second" {
			t.Errorf("%s: got %v and %q", name, err, read(name))
		}
	}
}

func read(name string) string {
	data, _ := os.ReadFile(name)
	return string(data)
}
