package document

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/jpeg"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"lull/bot/contract"
	"lull/internal/document/extract"
	"lull/internal/document/fault"
	"lull/internal/document/picture"
)

const (
	popplerMemory = 64 << 20
	maxListing    = 1 << 20 // of pdfinfo and pdfimages
)

// MissingPDFPrograms lists those of poppler's programs that a PDF needs and the PATH lacks.
func MissingPDFPrograms() []string {
	return slices.DeleteFunc([]string{"pdfinfo", "pdftotext", "pdfimages", "pdftoppm"}, func(program string) bool {
		_, err := exec.LookPath(program)
		return err == nil
	})
}

// poppler asks poppler's programs about one file.
type poppler struct {
	file     *os.File
	cpuLeft  *time.Duration   // for all runs together; nil if only the deadline counts
	comments extract.Comments // poppler shows none, so the child has read them
}

func (p poppler) run(ctx context.Context, maxOutput int, program string, arguments ...string) (outcome, error) {
	result, err := p.runInTime(ctx, process{path: program, arguments: arguments, memory: popplerMemory, maxOutput: maxOutput})
	complaints := strings.ToLower(result.complaints)
	switch {
	case err != nil:
		return result, err
	case !result.failed():
		return result, nil
	case result.usedUpCPU():
		return result, fault.TooSlow
	case strings.Contains(complaints, "incorrect password"):
		return result, fault.Locked
	case strings.Contains(complaints, "not allowed"), strings.Contains(complaints, "security handler"):
		return result, fault.Protected
	case result.signal() == syscall.SIGABRT, result.signal() == syscall.SIGKILL, strings.Contains(complaints, "out of memory"):
		return result, fault.TooLarge
	}
	return result, fault.Damaged
}

func (p poppler) runInTime(ctx context.Context, program process) (outcome, error) {
	if p.cpuLeft == nil {
		return program.run(ctx, p.file)
	}
	program.cpu = *p.cpuLeft
	if program.cpu < time.Second {
		return outcome{}, fault.TooSlow
	}
	result, err := program.run(ctx, p.file)
	if err == nil {
		*p.cpuLeft -= result.state.UserTime() + result.state.SystemTime()
	}
	return result, err
}

func (p poppler) countPages(ctx context.Context) (int, error) {
	result, err := p.run(ctx, maxListing, "pdfinfo", standardInputPath)
	if err != nil {
		return 0, err
	}
	count := 0
	for line := range strings.Lines(string(result.output)) {
		// The last matching line counts, because the document's title comes earlier and could imitate it.
		if number, ok := strings.CutPrefix(line, "Pages:"); ok {
			count, _ = strconv.Atoi(strings.TrimSpace(number))
		}
	}
	if count <= 0 {
		return 0, fault.Damaged
	}
	return count, nil
}

// text returns the pages from the first to the last, unless it is cut at maxBytes or by the limit on CPU.
func (p poppler) text(ctx context.Context, first, last, maxBytes int, options ...string) (pages []string, cut bool, err error) {
	const pageEnd = "\f"
	options = append(options, "-enc", "UTF-8", "-eol", "unix", "-f", strconv.Itoa(first), "-l", strconv.Itoa(last), standardInputPath, "-")
	result, err := p.run(ctx, maxBytes, "pdftotext", options...)
	if whole := bytes.LastIndex(result.output, []byte(pageEnd)); errors.Is(err, fault.TooSlow) && whole > 0 {
		result.output, result.overflowed, err = result.output[:whole], true, nil // a slow machine gets the first pages
	}
	if err != nil {
		return nil, false, err
	}
	pages = strings.SplitN(strings.TrimSuffix(string(result.output), pageEnd), pageEnd, last-first+1)
	return pages, result.overflowed, nil
}

// picturedPages finds the pages whose pictures are large enough to be scans, whole or in strips.
func (p poppler) picturedPages(ctx context.Context, last int) (map[int]bool, error) {
	const minPixels = 300 * 300
	const pageColumn, widthColumn, heightColumn = 0, 3, 4
	result, err := p.run(ctx, maxListing, "pdfimages", "-list", "-l", strconv.Itoa(last), standardInputPath)
	pixels := map[int]int64{}
	pictured := map[int]bool{}
	for line := range strings.Lines(string(result.output)) {
		columns := strings.Fields(line)
		if len(columns) <= heightColumn {
			continue
		}
		page, _ := strconv.Atoi(columns[pageColumn]) // the heading becomes page 0
		width, _ := strconv.ParseInt(columns[widthColumn], 10, 32)
		height, _ := strconv.ParseInt(columns[heightColumn], 10, 32)
		pixels[page] += width * height
		pictured[page] = pixels[page] >= minPixels
	}
	return pictured, err
}

// render draws a page as well as MaxPictureBytes allows. A blank one gives fault.NoText.
func (p poppler) render(ctx context.Context, page int) (contract.Image, error) {
	number := strconv.Itoa(page)
	for _, try := range []struct{ side, quality int }{{picture.MaxSide, 80}, {picture.MaxSide, 45}, {picture.MaxSide / 2, 45}} {
		// One pixel less, as poppler rounds up.
		result, err := p.run(ctx, MaxPictureBytes, "pdftoppm", "-f", number, "-l", number, "-cropbox", "-scale-to", strconv.Itoa(try.side-1),
			"-jpeg", "-jpegopt", "quality="+strconv.Itoa(try.quality), standardInputPath)
		if err != nil {
			return contract.Image{}, err
		}
		config, err := jpeg.DecodeConfig(bytes.NewReader(result.output))
		if err != nil {
			return contract.Image{}, fault.Damaged
		}
		if !result.overflowed && isBlank(config, len(result.output)) {
			return contract.Image{}, fault.NoText
		}
		if !result.overflowed {
			return contract.Image{MediaType: "image/jpeg", Data: result.output}, nil
		}
	}
	return contract.Image{}, fault.TooLarge
}

// isBlank recognises a JPEG of one colour by its size, which is the smallest that the standard codes allow.
func isBlank(config image.Config, size int) bool {
	const unitSide, unitBytes, headerBytes = 16, 4, 640
	units := ((config.Width + unitSide - 1) / unitSide) * ((config.Height + unitSide - 1) / unitSide)
	return size <= headerBytes+units*unitBytes
}
