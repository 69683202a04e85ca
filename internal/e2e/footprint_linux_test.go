package e2e

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"lull/internal/testkit/fakemodel"
)

// These benchmarks measure the built binary from outside. With LULL_TEST_BINARY they measure another, such as a release.

const usualQuiet = 1500 * time.Millisecond

func benchmarkWorld(b *testing.B) *world {
	w := worldFor(b).withTelegram().with(settings{"log.level": "info", "debounce.quiet": usualQuiet.String(), "lease.ttl": "15s"})
	w.model.Respond(func(fakemodel.Call) fakemodel.Reply { return fakemodel.Reply{Text: "An answer."} })
	return w
}

// counter reads a line such as "VmHWM: 100 kB" from a file about the process in /proc.
func (p *process) counter(file, name string) float64 {
	content, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", p.cmd.Process.Pid, file))
	_, rest, _ := strings.Cut("\n"+string(content), "\n"+name+":")
	if err != nil || rest == "" {
		p.t.Fatalf("%s has no %s: %v", file, name, err)
	}
	value, _ := strconv.ParseFloat(strings.Fields(rest)[0], 64)
	return value
}

func (p *process) residentMiB() float64 { return p.counter("status", "VmRSS") / 1024 }

// privateMiB leaves out the pages of files, such as the executable's code, which the kernel can take back.
func (p *process) privateMiB() float64 { return p.counter("status", "RssAnon") / 1024 }

// BenchmarkIdle watches 15 s that begin 5 s after one exchange.
func BenchmarkIdle(b *testing.B) {
	for b.Loop() {
		w := benchmarkWorld(b)
		lull := w.start()
		w.telegram.Say(person, "hello")
		w.telegram.AwaitPosts(1)
		time.Sleep(5 * time.Second)
		written := lull.counter("io", "write_bytes")
		time.Sleep(15 * time.Second)
		b.ReportMetric(lull.residentMiB(), "resident-MiB")
		b.ReportMetric(lull.privateMiB(), "private-MiB")
		b.ReportMetric(lull.counter("io", "write_bytes")-written, "B-written")
		lull.stop()
	}
}

// BenchmarkLoneReply reports the median time that lull adds to its quiet window, with a model that takes none.
func BenchmarkLoneReply(b *testing.B) {
	const replies, quiet = 60, 200 * time.Millisecond
	for b.Loop() {
		w := benchmarkWorld(b).with(settings{"debounce.quiet": quiet.String()})
		lull := w.start()
		var added []time.Duration
		for n := range replies {
			began := time.Now()
			w.telegram.Say(int64(1+n), "hello")
			w.telegram.AwaitPosts(1 + n)
			added = append(added, time.Since(began)-quiet)
		}
		slices.Sort(added)
		b.ReportMetric(added[replies/2].Seconds()*1000, "ms-added")
		lull.stop()
	}
}

// BenchmarkFlood has 5,000 chats write at once.
func BenchmarkFlood(b *testing.B) {
	const chats = 5000
	for b.Loop() {
		w := benchmarkWorld(b).with(settings{"model.concurrency": "64"})
		lull := w.start()
		for n := range chats {
			w.telegram.Say(int64(1+n), "hello")
		}
		for len(w.telegram.Posts()) < chats { // waking for each post would cost more than lull does
			time.Sleep(100 * time.Millisecond)
		}
		b.ReportMetric(lull.counter("status", "VmHWM")/1024, "peak-MiB")
		b.ReportMetric(lull.privateMiB(), "end-private-MiB")
		lull.stop()
		used := lull.cmd.ProcessState.UserTime() + lull.cmd.ProcessState.SystemTime()
		b.ReportMetric(used.Seconds()*1000/chats, "CPU-ms/reply")
	}
}
