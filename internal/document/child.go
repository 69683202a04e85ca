package document

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strings"
	"syscall"
	"time"

	"lull/bot/contract"
	"lull/internal/crash"
	"lull/internal/document/extract"
	"lull/internal/document/fault"
	"lull/internal/document/feed"
	"lull/internal/document/ical"
	"lull/internal/document/mail"
	"lull/internal/document/picture"
)

const (
	jobVariable      = "LULL_DOCUMENT_JOB" // marks the child, and holds its job
	emulatorVariable = "LULL_TEST_EMULATOR"
)

// The child's memory, beside its code.
const (
	collectAt   = 40 << 20  // the garbage collector works harder from here
	childMemory = 68 << 20  // the child gives up
	maxMapped   = 256 << 20 // the kernel refuses; this counts untouched pages too
)

// The child's exit statuses, beside 0 with a report and Go's own for a crash.
const (
	exitTooLarge = 3
	exitOrphaned = 4
	exitTooSlow  = 5
)

// job is what lull asks of the child, about the file on its standard input.
type job struct {
	Origin  Origin
	Limits  Limits
	PageCPU time.Duration

	Comments bool // the file is a PDF, and only its comments are wanted
}

// report is what the child writes to its standard output.
type report struct {
	Format      format
	Extension   string // of a sound
	Text        extract.Text
	Links       []Link
	Attachments []mail.Attachment
	Picture     contract.Image
	Refusal     fault.Reason

	Comments extract.Comments
}

func (r report) content() Content {
	if r.Format == photo {
		return Content{Photo: true, Pictures: []contract.Image{r.Picture}}
	}
	content := textContent(r.Text)
	content.Links, content.Audio = r.Links, r.Extension
	return content
}

// run has a child do the job.
func (j job) run(ctx context.Context, file *os.File) (found report, _ error) {
	child, err := j.process()
	if err != nil {
		return found, fault.NoReader
	}
	result, err := child.run(ctx, file)
	switch {
	case err != nil:
		return found, err
	case result.state.ExitCode() == exitTooSlow:
		return found, fault.TooSlow
	case result.usedUpMemory():
		return found, fault.TooLarge
	case result.failed(), json.Unmarshal(result.output, &found) != nil:
		return found, fault.Damaged
	case found.Refusal != "":
		return found, found.Refusal
	}
	return found, nil
}

// usedUpMemory is for lull's own child. At the kernel's limit, its first request to fail may be for a thread's stack.
func (o outcome) usedUpMemory() bool {
	wasRefused := strings.Contains(o.complaints, "out of memory") || strings.Contains(o.complaints, "cannot allocate memory") ||
		strings.Contains(o.complaints, "pthread_create failed")
	return wasRefused || o.state.ExitCode() == exitTooLarge || o.signal() == syscall.SIGKILL
}

func (j job) process() (process, error) {
	const maxReport = 16 << 20 // far more than any model reads
	executable, err := ownExecutable()
	emulator := strings.Fields(os.Getenv(emulatorVariable))
	if len(emulator) > 0 {
		executable, err = os.Executable()
	}
	if err != nil {
		return process{}, err
	}
	encoded, err := json.Marshal(j)
	command := slices.Concat(emulator, []string{executable, "(reading a file)"}) // the argument is for whoever lists processes
	return process{
		path:        command[0],
		arguments:   command[1:],
		environment: []string{jobVariable + "=" + string(encoded), "GOMAXPROCS=2"},
		maxOutput:   maxReport,
	}, err
}

// init makes the child of any program that links this package, a test included.
func init() {
	var job job
	if json.Unmarshal([]byte(os.Getenv(jobVariable)), &job) != nil {
		return
	}
	debug.SetMemoryLimit(collectAt)
	confineSelf(maxMapped)
	go crash.Guarded(watchSelf)()
	report, err := job.do(os.Stdin)
	if err != nil {
		report.Refusal = fault.Of(err)
	}
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(report) // it fails only if lull has gone
	syscall.Exit(0)            // os.Exit would wait a second under the race detector
}

// do leaves a sound, a PDF and a mail's attachments to lull, once it has recognised them.
func (j job) do(file *os.File) (result report, err error) {
	info, err := file.Stat()
	if err != nil {
		return result, fault.NoReader
	}
	source := io.NewSectionReader(file, 0, info.Size())
	if j.Comments {
		limitOwnCPU(j.PageCPU)
		return report{Comments: extract.PDFComments(source, j.Limits.TextBytes)}, nil
	}
	kind, err := identify(source, j.Origin)
	result.Format, result.Extension = kind.format, kind.extension
	if err != nil {
		return result, err
	}
	if kind.format == webPage || kind.format == message || j.Origin.Address != "" {
		limitOwnCPU(j.PageCPU)
	}
	switch kind.format {
	case photo:
		if j.Limits.Pictures <= 0 {
			return result, fault.NoRoom
		}
		result.Picture, err = picture.Prepare(source)
	case plainText:
		result.Text, err = extract.Plain(source, j.Origin, j.Limits.TextBytes)
	case webPage:
		result.Text, result.Links, err = extract.PageShownIn(source, j.Origin, j.Limits.TextBytes, cmp.Or(j.Limits.ShownBytes, j.Limits.TextBytes))
	case zipped:
		result.Text, err = extract.Zipped(source, j.Limits.TextBytes)
	case message:
		result.Text, result.Attachments, err = mail.Read(source, j.Limits.TextBytes)
	case calendar:
		result.Text, err = ical.Calendar(source, j.Origin, j.Limits.localNow(), j.Limits.TextBytes)
	case cards:
		result.Text, err = ical.Cards(source, j.Origin, j.Limits.TextBytes)
	case newsFeed:
		result.Text, err = feed.Read(source, j.Origin, j.Limits.localNow().Location(), j.Limits.TextBytes)
	case pdf, sound:
	}
	return result, err
}

// watchSelf ends the child if it uses too much memory, or if it runs far past its deadline.
func watchSelf() {
	const interval = 2 * time.Millisecond
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for start := time.Now(); time.Since(start) < 2*timeLimit; time.Sleep(interval) {
		metrics.Read(samples)
		if samples[0].Value.Uint64()-samples[1].Value.Uint64() > childMemory {
			os.Exit(exitTooLarge)
		}
	}
	os.Exit(exitOrphaned)
}
