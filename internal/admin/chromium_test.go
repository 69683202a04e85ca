package admin

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"testing"
)

// browser drives one tab of headless Chromium through the DevTools protocol, on a pair of pipes.
type browser struct {
	t        *testing.T
	commands *os.File
	messages *bufio.Reader
	session  string
	lastID   int
	loads    int
	faults   []string // exceptions, and what the page's policy blocked
}

type devToolsMessage struct {
	ID            int
	Method        string
	Params, Error json.RawMessage
	Result        struct {
		TargetID, SessionID string
		Data                []byte
		Result              struct{ Value json.RawMessage }
		ExceptionDetails    json.RawMessage
	}
}

func newBrowser(t *testing.T) *browser {
	t.Helper()
	chromium := exec.Command(needTool(t, "chromium"), "--headless", "--hide-scrollbars", "--remote-debugging-pipe", "--user-data-dir="+t.TempDir(),
		"--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync")
	if os.Geteuid() == 0 {
		chromium.Args = append(chromium.Args, "--no-sandbox") // it will not start as root otherwise
	}
	input, commands, err := os.Pipe()
	check(t, err)
	messages, output, err := os.Pipe()
	check(t, err)
	chromium.ExtraFiles = []*os.File{input, output}
	chromium.Stderr = new(bytes.Buffer) // makes Wait outlast the helper processes, which write to the profile
	check(t, errors.Join(chromium.Start(), input.Close(), output.Close()))
	t.Cleanup(func() { check(t, errors.Join(commands.Close(), chromium.Wait(), messages.Close())) })

	b := &browser{t: t, commands: commands, messages: bufio.NewReader(messages)}
	target := b.call("Target.createTarget", `{"url":"about:blank"}`).Result.TargetID
	b.session = b.call("Target.attachToTarget", fmt.Sprintf(`{"targetId":%q,"flatten":true}`, target)).Result.SessionID
	for _, domain := range []string{"Page", "Runtime", "Log"} {
		b.call(domain+".enable", "{}")
	}
	return b
}

func (b *browser) read() (message devToolsMessage) {
	b.t.Helper()
	text, err := b.messages.ReadBytes(0)
	check(b.t, err)
	check(b.t, json.Unmarshal(text[:len(text)-1], &message))
	switch message.Method {
	case "Page.loadEventFired":
		b.loads++
	case "Runtime.exceptionThrown", "Log.entryAdded":
		b.faults = append(b.faults, string(message.Params))
	}
	return message
}

func (b *browser) call(method, params string) devToolsMessage {
	b.t.Helper()
	b.lastID++
	_, err := fmt.Fprintf(b.commands, `{"id":%d,"sessionId":%q,"method":%q,"params":%s}`+"\x00", b.lastID, b.session, method, params)
	check(b.t, err)
	for {
		if message := b.read(); message.ID == b.lastID {
			if message.Error != nil || message.Result.ExceptionDetails != nil {
				b.t.Fatalf("%s %s: %s%s", method, params, message.Error, message.Result.ExceptionDetails)
			}
			return message
		}
	}
}

// load runs something that leads to a new page, and waits for that.
func (b *browser) load(leave func()) {
	before := b.loads
	for leave(); b.loads == before; {
		b.read()
	}
}

func (b *browser) open(address string, width, height int, scheme string) {
	b.call("Emulation.setDeviceMetricsOverride", fmt.Sprintf(`{"width":%d,"height":%d,"deviceScaleFactor":1,"mobile":false}`, width, height))
	b.call("Emulation.setEmulatedMedia", fmt.Sprintf(`{"features":[{"name":"prefers-color-scheme","value":%q}]}`, scheme))
	b.load(func() { b.call("Page.navigate", fmt.Sprintf(`{"url":%q}`, address)) })
}

// eval returns the value of a JavaScript expression as JSON.
func (b *browser) eval(expression string) string {
	b.t.Helper()
	return string(b.call("Runtime.evaluate", fmt.Sprintf(`{"expression":%q,"awaitPromise":true,"returnByValue":true}`, expression)).Result.Result.Value)
}

func (b *browser) want(expression string) {
	b.t.Helper()
	if b.eval(expression) != "true" {
		b.t.Fatalf("%s is not true of:\n%s", expression, b.eval("document.body.innerText"))
	}
}

// centre returns where an element is in the window, as the members of a JSON object.
func (b *browser) centre(selector string) string {
	point := b.eval(fmt.Sprintf(`{ const box = document.querySelector(%q).getBoundingClientRect(); ({x: box.x + box.width/2, y: box.y + box.height/2}) }`, selector))
	return point[1 : len(point)-1]
}

// press clicks so many times in quick succession, where the element was at first.
func (b *browser) press(selector string, times int) {
	b.t.Helper()
	b.eval(fmt.Sprintf(`{ const element = document.querySelector(%q), box = element.getBoundingClientRect();
		if (!element.contains(document.elementFromPoint(box.x + box.width/2, box.y + box.height/2))) element.scrollIntoView({block: "center"}) }`, selector))
	point := b.centre(selector)
	for count := 1; count <= times; count++ {
		for _, kind := range []string{"mousePressed", "mouseReleased"} {
			b.call("Input.dispatchMouseEvent", fmt.Sprintf(`{"type":%q,"button":"left","clickCount":%d,%s}`, kind, count, point))
		}
		b.settle()
	}
}

func (b *browser) click(selector string) { b.t.Helper(); b.press(selector, 1) }

// settle waits until the page has no request under way.
func (b *browser) settle() {
	b.eval(`new Promise(function check(done) { latest ? setTimeout(check, 5, done) : done() })`)
}

func (b *browser) refresh() {
	b.eval("refresh()")
	b.settle()
}

// sees fails unless the element shows each text.
func (b *browser) sees(selector string, texts ...string) {
	b.t.Helper()
	for _, text := range texts {
		b.want(fmt.Sprintf(`document.querySelector(%q).innerText.includes(%q)`, selector, text))
	}
}
