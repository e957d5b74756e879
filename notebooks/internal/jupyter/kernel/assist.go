package kernel

import (
	"encoding/json"
	"strings"
	"unicode/utf8"

	"queenslab/notebooks/internal/jupyter/wire"
	"queenslab/repl/notebook"
	"queenslab/repl/source"
)

// offset returns the cursor in bytes.
func (r request) offset() int {
	characters := []rune(r.Code)
	return len(string(characters[:max(0, min(r.Cursor, len(characters)))]))
}

func (k *kernel) complete(r request) wire.Fields {
	word, candidates := k.runner.Complete("", r.Code, r.offset())
	if len(candidates) == 0 && k.gonb != nil {
		candidates = k.gonb.assist(r).Matches
	}
	return wire.Fields{
		"matches": append([]string{}, candidates...), "metadata": wire.Fields{},
		"cursor_start": r.Cursor - utf8.RuneCountInString(word), "cursor_end": r.Cursor,
	}
}

func (k *kernel) inspect(r request) wire.Fields {
	data := wire.Fields{}
	if page, err := k.runner.Document("", r.Code, r.offset()); err == nil {
		data["text/plain"] = page
	} else if k.gonb != nil {
		// GoNB words its own troubles as plain text.
		if answer := k.gonb.assist(r).Data; answer["text/markdown"] != nil {
			data = answer
		}
	}
	return wire.Fields{"found": len(data) > 0, "data": data, "metadata": wire.Fields{}}
}

// isComplete tells a console whether Enter should run what was typed, or start another line.
func isComplete(m wire.Message) wire.Fields {
	var typed struct{ Code string }
	_ = json.Unmarshal(m.Content, &typed)
	c := notebook.Read(&source.Source{Text: typed.Code})
	switch {
	case source.Incomplete(c.Source.Text) || strings.HasSuffix("\n"+typed.Code, "\n%%"):
		return wire.Fields{"status": "incomplete", "indent": ""}
	case c.Err != nil:
		return wire.Fields{"status": "invalid"}
	}
	return wire.Fields{"status": "complete"}
}
