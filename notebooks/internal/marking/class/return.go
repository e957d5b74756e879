package class

import (
	"archive/zip"
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// returnedComment tells an archive that may be written again from one of students' work.
const returnedComment = "queenslab feedback, format 1"

func isReturnedArchive(path string) bool {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return false
	}
	defer func() { _ = archive.Close() }() // it was only read
	return archive.Comment == returnedComment
}

// archiveToReturn has each student's feedback, named as their platform takes it back.
func archiveToReturn(rows []*row, plainNames []string, remark func(string, ...any)) []byte {
	var data bytes.Buffer
	archive := zip.NewWriter(&data) // a Buffer takes everything
	var leftOut []string
	rowsNamed := map[string]int{}
	namesOf := make([][]string, len(rows))
	for i, r := range rows {
		namesOf[i] = []string{filepath.ToSlash(plainNames[i])}
		if r.platform != nil {
			namesOf[i] = r.platform.returnAs(r.submission)
		}
		for _, name := range namesOf[i] {
			rowsNamed[name]++
		}
	}
	for i, r := range rows {
		if namesOf[i] == nil || r.Has(notCertain, twoLines) || slices.ContainsFunc(namesOf[i], func(name string) bool { return rowsNamed[name] > 1 }) {
			leftOut = append(leftOut, oneLine(r.path))
			continue
		}
		for _, name := range namesOf[i] {
			w, _ := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()})
			_, _ = w.Write(r.feedback())
		}
	}
	if leftOut != nil {
		remark("No feedback goes back for these, since it is not certain to whom, or the platform has nowhere to put it:\n    %s", strings.Join(leftOut, "\n    "))
	}
	if rows[0].platform == blackboard {
		remark("Blackboard takes no archive back. It takes the feedback with the gradebook, if you download just this column, with its comments.")
	}
	_ = archive.SetComment(returnedComment)
	_ = archive.Close()
	return data.Bytes()
}
