package practice

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"queenslab/internal/atomicfile"
	"queenslab/internal/text"
	"queenslab/repl/internal/store"
	"queenslab/repl/scope/drill"
)

const format = 1

// A progressFile is drills.json, beside the prompt's history.
type progressFile struct {
	Format int            `json:"format"`
	Ideas  drill.Progress `json:"ideas"`
}

func filePath() (string, error) {
	dir, err := store.Dir()
	return filepath.Join(dir, "drills.json"), err
}

func load(progress *drill.Progress) error {
	path, err := filePath()
	if err != nil {
		return err
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	stored := progressFile{Ideas: drill.Progress{}}
	data, _ = text.Decode(data) // what is not text is no JSON either
	err = json.Unmarshal(data, &stored)
	switch {
	case stored.Format > format:
		return fmt.Errorf("%s is from a newer queenslab", path)
	case err != nil || stored.Ideas == nil:
		return fmt.Errorf("%s is damaged; delete it to start again", path)
	}
	*progress = stored.Ideas
	return nil
}

func save(progress drill.Progress) error {
	path, err := filePath()
	if err != nil {
		return err
	}
	data, _ := json.MarshalIndent(progressFile{format, progress}, "", "  ") // numbers and strings always encode
	return atomicfile.Write(path, append(data, '\n'))
}
