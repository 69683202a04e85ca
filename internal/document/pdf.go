package document

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"lull/bot/contract"
	"lull/internal/document/extract"
	"lull/internal/document/fault"
	"lull/internal/notice"
)

const maxPages = 2000

// pdfPage is a page's text, and whether it must be seen to be read.
type pdfPage struct {
	text     string
	pictured bool // known only if it has hardly any text
	scanned  bool
}

func readPDF(ctx context.Context, p poppler, limits Limits) (Content, error) {
	if len(MissingPDFPrograms()) > 0 {
		return Content{}, fault.NoPoppler
	}
	count, err := p.countPages(ctx)
	if err != nil {
		return Content{}, err
	}
	if count > maxPages {
		return Content{}, fault.TooManyPages
	}
	texts, cut, err := p.pageTexts(ctx, count, limits.TextBytes)
	if err != nil {
		return Content{}, err
	}
	pages, err := p.findScans(ctx, texts)
	if err != nil {
		return Content{}, err
	}

	reading := pdfReading{poppler: p, count: count, maxPictures: limits.Pictures, text: extract.NewBuffer(limits.TextBytes)}
	if p.comments.Unread {
		reading.text.Line("[This file may have comments, which were not read.]")
	}
	for i, page := range pages {
		page.text = strings.TrimLeft(page.text+p.comments.OnPage[i+1], "\n")
		reading.add(ctx, page)
		if reading.text.Full() && page.text != "" {
			cut = true
			break
		}
	}
	return reading.finish(cut)
}

// pageTexts reads ever larger batches of pages, so that a long file gives its beginning if time or memory runs out.
func (p poppler) pageTexts(ctx context.Context, count, textBytes int) (pages []string, cut bool, err error) {
	const firstBatch, largestBatch = 16, 256
	hurried, cancel := leavingTime(ctx)
	defer cancel()
	for size := 0; len(pages) < count && !cut; ctx = hurried {
		last := min(len(pages)+min(max(len(pages), firstBatch), largestBatch), count)
		batch, batchCut, err := p.batchTexts(ctx, len(pages)+1, last, textBytes-size)
		if err != nil && len(pages) == 0 {
			return nil, false, err
		}
		for _, page := range batch {
			size += len(page)
		}
		pages = append(pages, batch...)
		cut = batchCut || len(pages) < last || size > textBytes && last < count
	}
	return pages, cut, nil
}

// leavingTime ends when a third of the time is left, which the scanned pages need.
func leavingTime(ctx context.Context) (context.Context, context.CancelFunc) {
	deadline, ok := ctx.Deadline()
	if !ok {
		return context.WithCancel(ctx)
	}
	return context.WithDeadline(ctx, deadline.Add(-time.Until(deadline)/3))
}

// batchTexts keeps each page's layout, which holds tables and forms together,
// unless that would interleave columns of prose.
func (p poppler) batchTexts(ctx context.Context, first, last, textBytes int) (pages []string, cut bool, err error) {
	const padding, slack, most = 4, 64 << 10, 1 << 20 // a layout is largely spaces
	maxBytes := padding*min(max(textBytes, 0), most) + slack
	pages, cut, err = p.text(ctx, first, last, maxBytes, "-layout")
	if err != nil {
		return nil, false, err
	}
	var flowing []string
	if slices.ContainsFunc(pages, hasProseColumns) {
		flowing, _, err = p.text(ctx, first, first+len(pages)-1, maxBytes, "-raw") // as written, which is column by column
	}
	for i, page := range pages {
		if i < len(flowing) && hasProseColumns(page) && keepsWords(flowing[i], page) {
			pages[i] = joinHyphenated(strings.TrimSpace(flowing[i]))
		} else {
			pages[i] = joinHyphenated(tighten(page))
		}
	}
	return pages, cut, unlessSpent(err)
}

// unlessSpent lets a pass that only improves the text be left out when time or memory runs out.
func unlessSpent(err error) error {
	if errors.Is(err, fault.TooSlow) || errors.Is(err, fault.TooLarge) {
		return nil
	}
	return err
}

// findScans marks the pages that have a picture and hardly any text, such as a
// scanner's stamp. If there is no text at all, the letters may be drawn, so it marks all.
func (p poppler) findScans(ctx context.Context, texts []string) ([]pdfPage, error) {
	const maxStampBytes = 200
	sparse := func(text string) bool { return len(text)-strings.Count(text, " ") <= maxStampBytes }
	textless := !slices.ContainsFunc(texts, func(text string) bool { return text != "" })
	var pictured map[int]bool
	var err error
	if slices.ContainsFunc(texts, sparse) {
		pictured, err = p.picturedPages(ctx, len(texts))
	}
	pages := make([]pdfPage, len(texts))
	for i, text := range texts {
		pages[i] = pdfPage{text: text, pictured: pictured[i+1], scanned: textless || sparse(text) && (pictured[i+1] || err != nil)}
	}
	return pages, unlessSpent(err)
}

// pdfReading gathers a PDF's content, page by page.
type pdfReading struct {
	poppler
	count, maxPictures int

	page      int // the last that was added
	text      *extract.Buffer
	hasText   bool
	content   Content
	unseen    []int // scanned pages that gave no picture
	whyUnseen error
	tries     int // at a picture
}

func (r *pdfReading) add(ctx context.Context, page pdfPage) {
	r.page++
	if page.scanned {
		r.addScan(ctx, page)
	} else if r.count > 1 && page.text != "" {
		r.text.Line(fmt.Sprintf("[page %d]", r.page))
	}
	if page.text != "" {
		r.hasText = true
		r.text.Line(page.text)
	}
}

func (r *pdfReading) addScan(ctx context.Context, page pdfPage) {
	var picture contract.Image
	var err error = fault.ScanNoRoom
	if r.tries < r.maxPictures {
		picture, err = r.render(ctx, r.page)
	}
	if errors.Is(err, fault.NoText) {
		if !page.pictured {
			return // an empty page
		}
		err = fault.TooLarge // poppler silently leaves out a picture that its memory cannot hold
	}
	r.tries++
	if err == nil {
		r.content.Pictures = append(r.content.Pictures, picture)
		r.text.Line(fmt.Sprintf("[page %d: shown as a picture]", r.page))
		return
	}
	if !slices.Contains(r.unseen, r.page-1) {
		r.text.Line(fmt.Sprintf("[from page %d: scanned, and not read]", r.page))
	}
	r.unseen = append(r.unseen, r.page)
	r.whyUnseen = cmp.Or(r.whyUnseen, err)
}

func (r *pdfReading) finish(cut bool) (Content, error) {
	text, err := r.text.Result()
	switch {
	case len(r.content.Pictures) > 0:
	case !r.hasText:
		return Content{}, cmp.Or(r.whyUnseen, error(fault.NoText))
	case err != nil:
		return Content{}, err
	}
	r.content.Text = text.Text
	if cut {
		r.content.Partial = notice.DocumentStoppedOnPage.With(r.page, r.count)
	}
	if len(r.unseen) > 0 {
		r.content.Partial = r.content.Partial.Then(notice.DocumentScansUnseen.With(len(r.unseen), r.unseen[0]))
	}
	return r.content, nil
}
