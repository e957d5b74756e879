package stdlib

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"queenslab/queens/draw"
	"queenslab/queens/draw/figure"
	"queenslab/repl/internal/eval/rt"
)

// A folder is the whole file system of a sealed session: its working folder, and its temporary one.
// Every path goes to [os.Root], which refuses one that leads out, even by a link.
//
// It is also an [fs.FS] that takes paths as package os does, so that package fs can walk it.
type folder struct{ root *os.Root }

// local returns a path as the root takes it. An absolute path is welcome if it is inside.
func (f *folder) local(path string) string {
	if inside, err := filepath.Rel(f.root.Name(), path); err == nil && filepath.IsAbs(path) {
		return inside
	}
	return path
}

// reworded makes a failure of the root read as that of the function of package os that was called.
func reworded(err error, op, path string) error {
	failure, ok := errors.AsType[*fs.PathError](err)
	if !ok {
		return err
	}
	if failure.Op == "read" || failure.Op == "write" {
		op = failure.Op
	}
	return &fs.PathError{Op: op, Path: path, Err: failure.Err}
}

func (f *folder) openFile(path string, flag int, perm fs.FileMode) (*os.File, error) {
	file, err := f.root.OpenFile(f.local(path), flag, perm)
	return file, reworded(err, "open", path)
}

func (f *folder) Open(path string) (fs.File, error) {
	file, err := f.openFile(path, os.O_RDONLY, 0)
	if err != nil {
		return nil, err
	}
	return file, nil
}

func (f *folder) Stat(path string) (fs.FileInfo, error) {
	info, err := f.root.Stat(f.local(path))
	return info, reworded(err, "stat", path)
}

func (f *folder) writeFile(path string, data []byte, perm fs.FileMode) error {
	return reworded(f.root.WriteFile(f.local(path), data, perm), "open", path)
}

func (f *folder) mkdir(path string, perm fs.FileMode) error {
	return reworded(f.root.Mkdir(f.local(path), perm), "mkdir", path)
}

func (f *folder) walkDir(start string, visit fs.WalkDirFunc) error {
	return fs.WalkDir(f, start, func(path string, entry fs.DirEntry, err error) error {
		return visit(filepath.FromSlash(path), entry, err)
	})
}

func (f *folder) walk(start string, visit filepath.WalkFunc) error {
	return f.walkDir(start, func(path string, entry fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil {
			info, err = entry.Info()
		}
		return visit(path, info, err)
	})
}

// temporaryName fills in a pattern as os.CreateTemp does.
func temporaryName(dir, pattern string) string {
	before, after := pattern, ""
	if star := strings.LastIndexByte(pattern, '*'); star >= 0 {
		before, after = pattern[:star], pattern[star+1:]
	}
	return filepath.Join(dir, before+rand.Text()+after)
}

// A subfolder is the result of os.DirFS.
type subfolder struct {
	folder *folder
	dir    string
}

func (s subfolder) Open(name string) (fs.File, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	file, err := s.folder.Open(filepath.Join(s.dir, name))
	return file, reworded(err, "open", name)
}

func (f *folder) replacement(name string) any {
	switch name {
	case "os.Open":
		return func(_ rt.Call, path string) (*os.File, error) { return f.openFile(path, os.O_RDONLY, 0) }
	case "os.Create":
		return func(_ rt.Call, path string) (*os.File, error) {
			return f.openFile(path, os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o666)
		}
	case "os.OpenFile":
		return func(_ rt.Call, path string, flag int, perm fs.FileMode) (*os.File, error) {
			return f.openFile(path, flag, perm)
		}
	case "os.CreateTemp":
		return func(_ rt.Call, dir, pattern string) (*os.File, error) {
			return f.openFile(temporaryName(dir, pattern), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
		}
	case "os.File.Name":
		return func(_ rt.Call, file *os.File) string { return f.local(file.Name()) }
	case "os.ReadFile":
		return func(_ rt.Call, path string) ([]byte, error) {
			data, err := f.root.ReadFile(f.local(path))
			return data, reworded(err, "open", path)
		}
	case "os.WriteFile":
		return func(_ rt.Call, path string, data []byte, perm fs.FileMode) error {
			return f.writeFile(path, data, perm)
		}
	case "os.ReadDir":
		return func(_ rt.Call, path string) ([]fs.DirEntry, error) { return fs.ReadDir(f, path) }
	case "os.Stat":
		return func(_ rt.Call, path string) (fs.FileInfo, error) { return f.Stat(path) }
	case "os.Lstat":
		return func(_ rt.Call, path string) (fs.FileInfo, error) {
			info, err := f.root.Lstat(f.local(path))
			return info, reworded(err, "lstat", path)
		}
	case "os.Mkdir":
		return func(_ rt.Call, path string, perm fs.FileMode) error { return f.mkdir(path, perm) }
	case "os.MkdirAll":
		return func(_ rt.Call, path string, perm fs.FileMode) error {
			return reworded(f.root.MkdirAll(f.local(path), perm), "mkdir", path)
		}
	case "os.MkdirTemp":
		return func(_ rt.Call, dir, pattern string) (string, error) {
			path := temporaryName(dir, pattern)
			return path, f.mkdir(path, 0o700)
		}
	case "os.Remove":
		return func(_ rt.Call, path string) error { return reworded(f.root.Remove(f.local(path)), "remove", path) }
	case "os.RemoveAll":
		return func(_ rt.Call, path string) error { return f.root.RemoveAll(f.local(path)) }
	case "os.Rename":
		return func(_ rt.Call, from, to string) error { return f.root.Rename(f.local(from), f.local(to)) }
	case "os.Getwd":
		return func(rt.Call) (string, error) { return f.root.Name(), nil }
	case "os.TempDir":
		return func(rt.Call) string { return f.root.Name() }
	case "os.DirFS":
		return func(_ rt.Call, dir string) fs.FS { return subfolder{f, dir} }
	case "path/filepath.Abs":
		return func(_ rt.Call, path string) (string, error) { return filepath.Join(f.root.Name(), f.local(path)), nil }
	case "path/filepath.Glob":
		return func(_ rt.Call, pattern string) ([]string, error) { return fs.Glob(f, filepath.ToSlash(pattern)) }
	case "path/filepath.WalkDir":
		return func(_ rt.Call, start string, visit fs.WalkDirFunc) error { return f.walkDir(start, visit) }
	case "path/filepath.Walk":
		return func(_ rt.Call, start string, visit filepath.WalkFunc) error { return f.walk(start, visit) }
	case "queenslab/queens/draw.SaveCSV":
		return func(_ rt.Call, path string, table draw.Picture) error {
			text, err := table.CSV()
			if err != nil || !strings.EqualFold(filepath.Ext(path), ".csv") {
				return draw.SaveCSV(path, table) // it says what is wrong, and writes nothing
			}
			return f.writeFile(path, []byte(text), 0o666)
		}
	case "queenslab/queens/draw.SaveSVG":
		return func(_ rt.Call, path string, picture interface{ HTML() string }) error {
			if !strings.EqualFold(filepath.Ext(path), ".svg") {
				return fmt.Errorf("draw.SaveSVG: the name %q does not end in .svg", path)
			}
			return f.writeFile(path, []byte(figure.SVG(picture.HTML())), 0o666)
		}
	}
	return nil
}
