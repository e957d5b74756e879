package tex

import (
	"bufio"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/wyatt915/treeblood"
)

// The converter prints warnings, even of a sound formula such as [0, 1), has no
// setting for that, and can loop for ever. So it runs in a second copy of this
// program, which the variable starts. Its value marks the lines that are answers.
const (
	converterVariable = "QUEENSLAB_TEX_CONVERTER"
	convertLimit      = 10 * time.Second
)

type request struct {
	Formula string
	Display bool
}

func init() {
	if mark := os.Getenv(converterVariable); mark != "" {
		serve(mark)
		os.Exit(0)
	}
}

// serve answers requests until its parent ends. A failure is an empty answer.
func serve(mark string) {
	requests := json.NewDecoder(os.Stdin)
	for r := (request{}); requests.Decode(&r) == nil; {
		limit := time.AfterFunc(convertLimit, func() { os.Exit(1) })
		converter := treeblood.NewPitziil()
		converter.PrintOneLine = true
		style := converter.TextStyle
		if r.Display {
			style = converter.DisplayStyle
		}
		mathML, err := style(r.Formula)
		if err != nil {
			mathML = ""
		}
		limit.Stop()
		answer, _ := json.Marshal(mathML) // a string always encodes
		fmt.Printf("\n%s%s\n", mark, answer)
	}
}

// A converter is the parent's side. It starts when it is first needed.
type converter struct {
	mu       sync.Mutex
	cmd      *exec.Cmd
	mark     string
	requests io.Writer
	output   *bufio.Reader
}

var shared converter

func (c *converter) start() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self)
	c.mark = rand.Text()
	cmd.Env = append(os.Environ(), converterVariable+"="+c.mark)
	requests, inErr := cmd.StdinPipe()
	output, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return err
	}
	c.cmd, c.requests, c.output = cmd, requests, bufio.NewReader(output)
	return nil
}

func (c *converter) convert(r request) (mathML string, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.cmd == nil {
		if err := c.start(); err != nil {
			return "", fmt.Errorf("the converter did not start: %w", err)
		}
	}
	for err = json.NewEncoder(c.requests).Encode(r); err == nil; {
		var line string
		line, err = c.output.ReadString('\n')
		if answer, ok := strings.CutPrefix(line, c.mark); ok && json.Unmarshal([]byte(answer), &mathML) == nil {
			if mathML == "" {
				return "", errUnmatched
			}
			return mathML, nil
		}
	}
	_ = c.cmd.Wait() // it has failed, and the next formula starts another
	c.cmd = nil
	return "", fmt.Errorf("the converter crashed on it, or passed the limit of %v", convertLimit)
}
