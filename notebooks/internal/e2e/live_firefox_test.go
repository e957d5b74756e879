package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"golang.org/x/net/websocket"

	. "queenslab/notebooks/internal/labtest"
)

// startFirefox returns a function that sends a command of WebDriver BiDi, and decodes its result.
func startFirefox(t *testing.T, u *User) func(method string, params map[string]any, result any) {
	const origin = "http://localhost"
	firefox := u.Exec(Need(t, "firefox-esr", "firefox"), "--headless", "--no-remote", "--profile", u.Path("profile"),
		"--remote-debugging-port=0", "--remote-allow-origins="+origin)
	u.Write("profile/user.js", `user_pref("network.dns.disabled", true);`) // so that it calls nobody
	log, err := os.Create(u.Path("firefox.log"))
	Check(t, err)
	firefox.Dir, firefox.Stderr, firefox.Env = "", log, append(firefox.Env, "HOME="+u.Path("profile"))
	Check(t, firefox.Start())
	t.Cleanup(func() { _, _, _ = firefox.Process.Signal(os.Interrupt), firefox.Wait(), log.Close() })
	var address string
	Eventually(t, "Firefox to listen", func() bool {
		address = regexp.MustCompile(`ws://\S+\n`).FindString(u.Read("firefox.log"))
		return address != ""
	})
	conn, err := websocket.Dial(address[:len(address)-1]+"/session", "", origin)
	Check(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return func(method string, params map[string]any, result any) {
		t.Helper()
		Check(t, websocket.JSON.Send(conn, map[string]any{"id": 1, "method": method, "params": params}))
		reply := struct {
			Error, Message string
			Result         any
		}{Result: result}
		Check(t, websocket.JSON.Receive(conn, &reply))
		if reply.Error != "" {
			t.Fatalf("%s: %s", method, reply.Message)
		}
	}
}

func TestLiveLessonInFirefox(t *testing.T) {
	t.Parallel()
	u, lesson := NewUser(t), Lessons(t)[1]
	send := startFirefox(t, u)
	Must(t, u.Queenslab("render", "--live", "--no-run", "--trust", lesson))
	var tab struct{ Context string }
	send("session.new", map[string]any{"capabilities": map[string]any{}}, nil)
	send("browsingContext.create", map[string]any{"type": "tab"}, &tab)
	send("browsingContext.navigate", map[string]any{"context": tab.Context, "url": "file://" + lessonPage(u, lesson), "wait": "complete"}, nil)
	var evaluated struct{ Result struct{ Value string } }
	send("script.evaluate", map[string]any{"target": map[string]any{"context": tab.Context}, "awaitPromise": true, "expression": `(async () => {
		const run = document.querySelector('.toolbar .run'), link = document.querySelector('.download')
		for (run.click(); run.textContent == 'Stop';) await new Promise(done => setTimeout(done, 100))
		if ([...document.querySelectorAll('.cell.code')].some(c => !/Done|Failed/.test(c.innerText))) return document.querySelector('.notices').innerText
		link.dispatchEvent(new Event('pointerdown'))
		return (await fetch(link.href)).text()
	})()`}, &evaluated)
	u.Write(filepath.Base(lesson), evaluated.Result.Value)
	wantStoredText(t, u, "Firefox", lesson)
}
