package setup

import "regexp"

// Advice names the cause of a failed step on a line of its own, if the failure shows
// it. The go command and installers report in text alone, so that is what it reads.
func Advice(err error) string {
	for _, cause := range [][2]string{
		{`no space left|quota exceeded|not enough space`, "The disk is full: free some space, then try again"},
		{`read-only file system|permission denied|access is denied`, "A folder that is named above cannot be written: mend its rights, or choose another with QUEENSLAB_CACHE, GOCACHE, GOMODCACHE or TMPDIR"},
		{`dial tcp|https?://|GOPROXY|no such host`, `The first set-up downloads what it needs: check the network and "go env GOPROXY", then try again`},
	} {
		if regexp.MustCompile("(?i)" + cause[0]).MatchString(err.Error()) {
			return "\n" + cause[1]
		}
	}
	return ""
}
