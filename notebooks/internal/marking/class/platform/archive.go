package platform

import (
	"archive/zip"
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"queenslab/internal/text"
)

// An Attachment is a file in the archive of feedback.
type Attachment struct {
	Name    string
	Content []byte
}

// archiveComment tells an archive of feedback, which may be overwritten, from one of students' work.
const archiveComment = "queenslab feedback, format 1"

// IsFeedbackArchive reports whether [FeedbackArchive] made the file.
func IsFeedbackArchive(path string) bool {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return false
	}
	defer func() { _ = archive.Close() }() // it was only read
	return archive.Comment == archiveComment
}

// FeedbackArchive returns a zip archive of each student's feedback, named as their platform takes it back.
func FeedbackArchive(grades []Grade, remark func(string, ...any)) []byte {
	attachments := make([][]Attachment, len(grades))
	uses := map[string]int{}
	for i, g := range grades {
		attachments[i] = []Attachment{{filepath.ToSlash(g.FeedbackName), g.Feedback}}
		if !g.isPlain() {
			attachments[i] = g.platform.feedbackFiles(g.Submission, g.Feedback)
		}
		for _, a := range attachments[i] {
			uses[a.Name]++
		}
	}
	var entries []Attachment
	var leftOut []string
	for i, g := range grades {
		sharesName := slices.ContainsFunc(attachments[i], func(a Attachment) bool { return uses[a.Name] > 1 })
		if attachments[i] == nil || g.Withheld || sharesName {
			leftOut = append(leftOut, text.OneLine(g.Path))
		} else {
			entries = append(entries, attachments[i]...)
		}
	}
	if leftOut != nil {
		remark("No feedback goes back for these, since it is not certain to whom, or the platform has nowhere to put it:\n    %s", strings.Join(leftOut, "\n    "))
	}
	return zipped(entries, archiveComment)
}

func zipped(entries []Attachment, comment string) []byte {
	var data bytes.Buffer
	archive := zip.NewWriter(&data) // a Buffer takes everything, so nothing below can fail
	for _, entry := range entries {
		w, _ := archive.CreateHeader(&zip.FileHeader{Name: entry.Name, Method: zip.Deflate, Modified: time.Now()})
		_, _ = w.Write(entry.Content)
	}
	_ = archive.SetComment(comment)
	_ = archive.Close()
	return data.Bytes()
}
