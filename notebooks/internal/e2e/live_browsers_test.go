package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"golang.org/x/net/websocket"

	"queenslab/internal/process"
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

// startWebKit returns a function that sends a command of WebDriver to a new session, and decodes its value.
func startWebKit(t *testing.T, u *User) func(command string, params map[string]any, value any) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Check(t, err)
	address := listener.Addr().(*net.TCPAddr)
	Check(t, listener.Close())
	driver := u.Exec(Need(t, "xvfb-run"), "-a", Need(t, "WebKitWebDriver"), fmt.Sprint("--port=", address.Port))
	driver.Dir = ""
	driver.Env = append(driver.Env, "HOME="+u.Path("home"), "TMPDIR="+t.TempDir())
	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- process.Run(ctx, driver) }()
	t.Cleanup(func() {
		stop()
		<-ended
	})
	url := fmt.Sprintf("http://%s/session", address)
	Eventually(t, "WebKit's driver to listen", func() bool {
		conn, err := net.Dial("tcp", address.String())
		return err == nil && conn.Close() == nil
	})
	send := func(command string, params map[string]any, value any) {
		t.Helper()
		body, _ := json.Marshal(params)
		response, err := http.Post(url+command, "application/json", bytes.NewReader(body))
		Check(t, err)
		reply, err := io.ReadAll(response.Body)
		Check(t, errors.Join(err, response.Body.Close()))
		if response.StatusCode != http.StatusOK {
			t.Fatalf("%s: %s", command, reply)
		}
		Check(t, json.Unmarshal(reply, &struct{ Value any }{value}))
	}
	var session struct{ SessionID string }
	timeouts := map[string]any{"script": 300_000}
	send("", map[string]any{"capabilities": map[string]any{"alwaysMatch": map[string]any{"timeouts": timeouts}}}, &session)
	url += "/" + session.SessionID
	return send
}

// journey runs a whole lesson and then a cell of the reader's own, which uses the clock and a file.
// It gives the lesson's download, or else what went wrong.
const journey = `(async () => {
	const until = async holds => { while (!holds()) await new Promise(done => setTimeout(done, 100)) }
	const run = document.querySelector('.toolbar .run'), link = document.querySelector('.download')
	run.click()
	await until(() => run.textContent != 'Stop')
	if ([...document.querySelectorAll('.cell.code')].some(c => !/Done|Failed/.test(c.innerText))) return document.querySelector('.notices').innerText
	link.dispatchEvent(new Event('pointerdown'))
	const notebook = await (await fetch(link.href)).text()

	const cell = document.querySelector('.code.editable'), area = cell.querySelector('textarea')
	area.value = '%%\nos.WriteFile("a", fmt.Append(nil, time.Now().UnixNano() < time.Now().UnixNano()), 0o644)\nb, _ := os.ReadFile("a")\nfmt.Print(string(b))'
	area.dispatchEvent(new Event('input'))
	cell.querySelector('.run').click()
	await until(() => run.textContent != 'Stop')
	const output = cell.querySelector('.outputs:not([hidden])').textContent
	if (output != 'true') return output
	return JSON.stringify(localStorage).includes('os.WriteFile') ? notebook : 'the work is not stored'
})()`

func wantJourney(t *testing.T, u *User, browser, lesson, result string) {
	t.Helper()
	if !json.Valid([]byte(result)) {
		t.Fatalf("in %s: %s", browser, result)
	}
	u.Write(filepath.Base(lesson), result)
	wantStoredText(t, u, browser, lesson)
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
	send("script.evaluate", map[string]any{"target": map[string]any{"context": tab.Context}, "awaitPromise": true, "expression": journey}, &evaluated)
	wantJourney(t, u, "Firefox", lesson, evaluated.Result.Value)
}

func TestLiveLessonInWebKit(t *testing.T) {
	t.Parallel()
	u, lesson := NewUser(t), Lessons(t)[0]
	send := startWebKit(t, u)
	Must(t, u.Queenslab("render", "--live", "--no-run", "--trust", lesson))
	server := httptest.NewServer(http.FileServer(http.Dir(u.Path("site"))))
	defer server.Close()
	send("/url", map[string]any{"url": server.URL + "/" + filepath.Base(lessonPage(u, lesson))}, nil)
	var result string
	send("/execute/sync", map[string]any{"script": "return " + journey, "args": []any{}}, &result)
	wantJourney(t, u, "WebKit", lesson, result)
}
