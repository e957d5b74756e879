package cli

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/alecthomas/kong"
	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"queenslab": func() {
		command := kong.Parse(&struct{}{}, append(Commands(), kong.BindTo(context.Background(), (*context.Context)(nil)))...)
		if err := command.Run(); err != nil {
			fmt.Fprintln(os.Stderr, "queenslab:", err)
			os.Exit(1)
		}
	}})
}

func TestScripts(t *testing.T) { testscript.Run(t, testscript.Params{Dir: "testdata"}) }

func TestMeterEstimatesTheTimeLeft(t *testing.T) {
	var screen strings.Builder
	m := &meter{label: "counting", out: &screen, start: time.Now()}
	if got := m.text(3 * time.Second); !strings.Contains(got, "3 s so far") {
		t.Error(got)
	}
	m.share, m.shareAt = 0.25, 10*time.Minute
	if got := m.text(12 * time.Minute); !strings.Contains(got, "25.0%, about 28 min left") {
		t.Error(got)
	}
	m.draw()
	m.stop()
	if m.draw() || !strings.HasSuffix(screen.String(), "  \r") {
		t.Errorf("the meter was not wiped: %q", screen.String())
	}
}
