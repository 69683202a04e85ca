package e2e

import (
	"net"
	"path/filepath"
	"testing"
	"time"

	"lull/internal/testkit/faketelegram"
)

func TestSystemdIsNotified(t *testing.T) {
	w := newWorld(t).withTelegram()
	w.telegram.Script("getMe", faketelegram.Outcome{Stall: true}) // being ready must not wait for the network
	path := filepath.Join(w.home, "notify")
	socket, err := net.ListenPacket("unixgram", path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = socket.Close() }()
	next := func() string {
		t.Helper()
		if err := socket.SetReadDeadline(time.Now().Add(patience)); err != nil {
			t.Fatal(err)
		}
		buffer := make([]byte, 256)
		n, _, err := socket.ReadFrom(buffer)
		if err != nil {
			t.Fatal(err)
		}
		return string(buffer[:n])
	}

	w.environment = append(w.environment, "NOTIFY_SOCKET="+path, "WATCHDOG_USEC=60000000")
	lull := w.command("run")
	for _, want := range []string{"READY=1", "WATCHDOG=1", "WATCHDOG=1"} {
		if got := next(); got != want {
			t.Fatalf("got %q; want %q", got, want)
		}
	}
	lull.stop()
	got := next()
	for got == "WATCHDOG=1" {
		got = next()
	}
	if got != "STOPPING=1" {
		t.Errorf("got %q; want STOPPING=1", got)
	}
}
