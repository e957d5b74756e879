package ipynb

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// An Output is something that a code cell produced. The kernel's messages have
// the same fields, so they decode into it too.
type Output struct {
	Type string `json:"output_type"` // "stream", "display_data", "execute_result" or "error"

	Stream string `json:"name"` // "stdout" or "stderr"
	Text   Text   `json:"text"`

	Data     Bundle                     `json:"data"`
	Metadata map[string]json.RawMessage `json:"metadata"`
	Count    int                        `json:"execution_count"`

	ErrorName  string   `json:"ename"`
	ErrorValue string   `json:"evalue"`
	Traceback  []string `json:"traceback"`
}

// MarshalJSON writes exactly the fields that the format allows for the type.
func (o Output) MarshalJSON() ([]byte, error) {
	fields := map[string]any{"output_type": o.Type}
	switch o.Type {
	case "stream":
		fields["name"], fields["text"] = o.Stream, o.Text
	case "error":
		fields["ename"], fields["evalue"] = o.ErrorName, o.ErrorValue
		fields["traceback"] = append([]string{}, o.Traceback...)
	case "execute_result":
		fields["execution_count"] = executionCount(o.Count)
		fallthrough
	default:
		data := map[string]any{}
		for mime, raw := range o.Data {
			data[mime] = raw
			if isList(raw) || !strings.HasPrefix(mime, "text/") && mime != "image/svg+xml" {
				continue
			}
			if text, ok := o.Data.Text(mime); ok {
				data[mime] = Text(text)
			}
		}
		fields["data"], fields["metadata"] = data, o.Metadata
		if o.Metadata == nil {
			fields["metadata"] = object{}
		}
	}
	return encode(fields, ""), nil
}

func executionCount(n int) *int {
	if n == 0 {
		return nil
	}
	return &n
}

// A Bundle holds the forms of one display, by MIME type.
type Bundle map[string]json.RawMessage

// Text returns one form, if it is there and is text. Images are base64 text.
func (b Bundle) Text(mime string) (string, bool) {
	var text Text
	err := text.UnmarshalJSON(b[mime]) // json.Unmarshal would scan a large picture twice more
	return string(text), err == nil
}

// Text is a string that a notebook may store whole or as a list of lines.
type Text string

// UnmarshalJSON accepts both forms.
func (t *Text) UnmarshalJSON(data []byte) error {
	if !isList(data) {
		return json.Unmarshal(data, (*string)(t))
	}
	var lines []string
	err := json.Unmarshal(data, &lines)
	*t = Text(strings.Join(lines, ""))
	return err
}

func isList(data []byte) bool { return bytes.HasPrefix(data, []byte("[")) }

// MarshalJSON writes a list of lines, which suits version control.
func (t Text) MarshalJSON() ([]byte, error) {
	return encode(slices.AppendSeq([]string{}, strings.Lines(string(t))), ""), nil
}
