package nbfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

const keyPattern = `[\pL_.][\pL\pN_.-]*`

var (
	optionKey = regexp.MustCompile(`^(` + keyPattern + `)(\s*=|\s|$)`)
	plainKey  = regexp.MustCompile(`^` + keyPattern + `$`)
)

// parseOptions reads a cell's metadata from its first line: key=value pairs whose values are JSON, or one JSON object.
func parseOptions(options string) (map[string]any, error) {
	metadata := map[string]any{}
	for rest := strings.TrimSpace(options); rest != ""; rest = strings.TrimSpace(rest) {
		var err error
		switch key := optionKey.FindStringSubmatch(rest); {
		case rest[0] == '{':
			rest, err = decodeFirst(rest, &metadata)
		case key == nil:
			err = errors.New("no key")
		case strings.HasSuffix(key[2], "="):
			var value any
			rest, err = decodeFirst(rest[len(key[0]):], &value)
			metadata[key[1]] = value
		default:
			metadata[key[1]], rest = nil, rest[len(key[0]):]
		}
		if err != nil {
			return nil, fmt.Errorf(`cannot read the options %.80s; write them as in tags=["hide-input"], with double quotes`, strings.TrimSpace(options))
		}
	}
	if tags, ok := metadata["tags"]; ok {
		list, isList := tags.([]any)
		if !isList || slices.ContainsFunc(list, func(tag any) bool { _, isText := tag.(string); return !isText }) {
			return nil, errors.New(`tags must be a list of words, as in tags=["hide-input"]`)
		}
	}
	// What a misplaced tag was meant to hide would be published.
	for key, value := range metadata {
		if value == nil && (strings.HasPrefix(key, "remove-") || strings.HasPrefix(key, "hide-")) {
			return nil, fmt.Errorf(`%s is a tag, so write it as tags=[%[1]q]`, key)
		}
	}
	return metadata, nil
}

// decodeFirst decodes the JSON value that text starts with, and returns the rest.
func decodeFirst(text string, value any) (rest string, err error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(value)
	return text[decoder.InputOffset():], err
}

// formatOptions is the inverse of parseOptions. Unless the result is empty, it starts with a space.
func formatOptions(metadata map[string]any) string {
	// Neither a backtick nor the end of a comment can stand on a cell's first line.
	encode := func(value any) string {
		text, _ := compactJSON(value) // it was decoded from JSON
		return strings.NewReplacer("`", `\u0060`, "-->", `--\u003e`).Replace(text)
	}
	var options strings.Builder
	for _, key := range slices.Sorted(maps.Keys(metadata)) {
		if !plainKey.MatchString(key) {
			return " " + encode(metadata)
		}
		options.WriteString(" " + key + "=" + encode(metadata[key]))
	}
	return options.String()
}
