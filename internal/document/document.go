// Package document turns a file's bytes into text or upright pictures. A file
// is known by its content, never by its name.
//
// Every file is parsed in a child process, one at a time, under a deadline and
// a memory cap, so that no file can take the bot down. The child is this
// executable again, which this package's init takes over before main or a test
// can start. If it finds a PDF, poppler's programs take its place.
//
// Under qemu-user without binfmt_misc, the kernel cannot start that executable.
// Name the emulator in LULL_TEST_EMULATOR, and the child is started through it:
//
//	export LULL_TEST_EMULATOR="qemu-arm -cpu arm1176"
//	GOARCH=arm GOARM=6 go test -exec "$LULL_TEST_EMULATOR" ./internal/document
package document

import (
	"context"
	"errors"
	"os"
	"time"

	"lull/bot/contract"
	"lull/internal/document/extract"
	"lull/internal/document/fault"
	"lull/internal/document/picture"
	"lull/internal/notice"
	"lull/internal/schedule"
	"lull/internal/share"
)

// MaxPictureBytes is the size of the largest picture that Read returns.
const MaxPictureBytes = picture.MaxBytes

const (
	timeLimit = 30 * time.Second // for one file, once its turn has come
	pageCPU   = 3 * time.Second  // for HTML, and for anything from the web; the kernel may let up to a second more pass

	beginningBytes = 256 << 10 // what is read of a file whose whole text takes too much time or memory

	diskRoom      = 60 << 20 // for all temporary files; a person's third holds the largest
	leastFileRoom = 1 << 20  // what a smaller file counts as, which bounds their number
)

// Reader keeps and reads files, and shares its disk room and its one child out. It is safe for concurrent use.
type Reader struct {
	child, disk *share.Pool
	timeLimit   time.Duration
	pageCPU     time.Duration
}

// NewReader returns a Reader, which holds nothing that needs closing.
func NewReader() *Reader {
	return &Reader{child: share.NewPool(1), disk: share.NewPool(diskRoom), timeLimit: timeLimit, pageCPU: pageCPU}
}

// TempFile waits for room for a file of at most size bytes, and makes it in dir, or with ""
// in the system's temporary folder. The file is private, and outlives neither remove nor a crash.
func (r *Reader) TempFile(ctx context.Context, dir string, size int64) (_ *os.File, remove func(), _ error) {
	release, err := r.disk.Take(ctx, max(size, leastFileRoom))
	if err != nil {
		return nil, nil, err
	}
	file, err := namelessFile(dir)
	if err != nil {
		release()
		return nil, nil, err
	}
	return file, func() {
		_ = file.Close() // its content is no longer wanted
		release()
	}, nil
}

// Limits says how much of a file to read at most.
type Limits struct {
	TextBytes int
	Pictures  int // a photo is one, and so is each page of a scan

	ShownBytes int // how much of a web page's text the model sees at first; zero means all

	Now  time.Time // a calendar begins with this day; zero means now
	Zone string    // the IANA name of the zone for a calendar's and a feed's times; empty means the machine's
}

// settled fills in the time and the zone, since the child does not get the variable TZ.
func (l Limits) settled() Limits {
	if l.Now.IsZero() {
		l.Now = time.Now()
	}
	if _, known := schedule.Zone(l.Zone); !known {
		l.Zone = schedule.MachineZone().String()
	}
	return l
}

func (l Limits) localNow() time.Time {
	if zone, known := schedule.Zone(l.Zone); known {
		return l.Now.In(zone)
	}
	return l.Now.Local()
}

// Content is what a file holds.
type Content struct {
	Text     string           // valid UTF-8 with \n line ends, at most Limits.TextBytes
	Pictures []contract.Image // upright JPEG or PNG, at most 1,568 pixels a side and MaxPictureBytes each
	Audio    string           // only for a sound file: its usual extension, such as "ogg"
	Photo    bool             // the file itself is a picture
	Partial  notice.Text      // tells the person how much was read; nil if all was
	Assumed  notice.Text      // tells the person that the text was taken for Windows-1252; nil if its encoding is known
	Links    []Link           // only of a page from the web
}

// Origin is what is known of a file from the web, beside its bytes.
type Origin = extract.Origin

// Link leads from a page to another.
type Link = extract.Link

// Read returns what a file holds. The name is only for the notices, and may be
// empty. An error is an *Unreadable, or else ctx's.
func (r *Reader) Read(ctx context.Context, file *os.File, name string, limits Limits) (Content, error) {
	return r.read(ctx, file, name, Origin{}, limits)
}

// ReadFromWeb is Read for a download. It believes the server's charset, and that a text is HTML.
func (r *Reader) ReadFromWeb(ctx context.Context, file *os.File, origin Origin, limits Limits) (Content, error) {
	return r.read(ctx, file, "", origin, limits)
}

func (r *Reader) read(ctx context.Context, file *os.File, name string, origin Origin, limits Limits) (Content, error) {
	found, content, err := r.open(ctx, file, origin, limits)
	isLongDownload := found == pdf && origin.Address != "" && errors.Is(err, fault.TooSlow) // it has only a page's CPU
	if found != photo && limits.TextBytes > beginningBytes && (errors.Is(err, fault.TooLarge) || isLongDownload) {
		limits.TextBytes = beginningBytes
		found, content, err = r.open(ctx, file, origin, limits)
	}
	if ctx.Err() != nil {
		return Content{}, ctx.Err()
	}
	if err != nil {
		return Content{}, refusal(name, found, fault.Of(err))
	}
	if content.Partial != nil {
		content.Partial = aboutFile(name, notice.DocumentPartly, notice.DocumentPartlyUnnamed).Then(content.Partial)
	}
	if content.Assumed != nil {
		content.Assumed = aboutFile(name, notice.DocumentNotUTF8, notice.DocumentNotUTF8Unnamed).Then(content.Assumed)
	}
	return content, nil
}

// open waits for the child's turn, and has it read the file.
func (r *Reader) open(ctx context.Context, file *os.File, origin Origin, limits Limits) (format, Content, error) {
	release, err := r.child.Take(ctx, 1)
	if err != nil {
		return "", Content{}, err
	}
	defer release()
	ctx, cancel := context.WithTimeout(ctx, r.timeLimit)
	defer cancel()
	return (&opening{pageCPU: r.pageCPU}).read(ctx, file, origin, limits.settled())
}

func (o *opening) read(ctx context.Context, file *os.File, origin Origin, limits Limits) (format, Content, error) {
	found, err := job{Origin: origin, Limits: limits, PageCPU: o.pageCPU}.run(ctx, file)
	if err == nil && len(found.Attachments) > 0 {
		if origin.Address != "" { // together they get no more than a page does
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, o.pageCPU)
			defer cancel()
		}
		return message, o.addAttachments(ctx, file, found, limits), nil
	}
	if err != nil || found.Format != pdf {
		return found.Format, found.content(), err
	}
	programs := poppler{file: file, comments: o.comments(ctx, file, limits)}
	if origin.Address != "" {
		programs.cpuLeft = new(o.pageCPU + time.Second/2) // limits are whole seconds, and the quick programs come first
	}
	content, err := readPDF(ctx, programs, limits)
	return pdf, content, err
}

// comments has a child of its own read a PDF's comments, so that its failure does not cost the pages.
func (o *opening) comments(ctx context.Context, file *os.File, limits Limits) extract.Comments {
	found, err := job{Limits: limits, PageCPU: o.pageCPU, Comments: true}.run(ctx, file)
	found.Comments.Unread = found.Comments.Unread || err != nil
	return found.Comments
}
