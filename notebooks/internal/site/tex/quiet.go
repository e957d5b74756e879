package tex

import (
	"io"
	"log"
	"os"
	"sync"
	_ "unsafe" // for linkname
)

// The converter logs to standard error, even of a sound formula such as [0, 1), and
// has no setting for that.
//
//go:linkname converterLog github.com/wyatt915/treeblood.logger
var converterLog *log.Logger

var converting sync.Mutex

// quietly converts a formula with nothing printed. The converter prints the panics
// that it recovers from, so nothing else may use standard output meanwhile.
func quietly(convert func(string) (string, error), formula string) (string, error) {
	converting.Lock()
	defer converting.Unlock()
	converterLog.SetOutput(io.Discard)
	defer func(stdout *os.File) { os.Stdout = stdout }(os.Stdout)
	os.Stdout = nil // writes to it fail
	return convert(formula)
}
