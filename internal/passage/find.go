package passage

import (
	"slices"
	"strings"

	"lull/internal/clip"
	"lull/internal/rank"
)

const blockBytes = 200

// Passage is a stretch of one page. If it begins within a table, the table's header row comes first.
type Passage struct {
	Document int // its index among the texts
	Page     int // counted from 1, as for Page
	Text     string
}

// block is a few lines of a page, which are scored and shown together.
type block struct {
	document, page int
	text           string
	header         string // of the table in which it begins
}

// Find returns the passages that match a query best, in reading order. Their texts together have at most room bytes.
// There are none unless a word matches that is more than grammar or courtesy.
func Find(query string, texts []string, room int) []Passage {
	search := rank.New(query)
	if !search.Telling() || room <= 0 {
		return nil
	}
	var blocks []block
	for document, text := range texts {
		blocks = appendBlocks(blocks, document, text)
		blocks = append(blocks, block{}) // so that no neighbour is from another document
	}
	for _, b := range blocks {
		search.Add(b.text)
	}
	var chosen []int
	left := room
	for _, i := range search.InContext(4*room/blockBytes + 1) {
		at, _ := slices.BinarySearch(chosen, i)
		cost := len(blocks[i].text) + len(blocks[i].header)
		if at > 0 && chosen[at-1] == i-1 && continues(blocks, i) {
			cost -= len(blocks[i].header)
		}
		if at < len(chosen) && chosen[at] == i+1 && continues(blocks, i+1) {
			cost -= len(blocks[i+1].header)
		}
		if cost <= left {
			chosen, left = slices.Insert(chosen, at, i), left-cost
		} else if len(chosen) == 0 {
			b := blocks[i]
			start := max(search.Focus(b.text, room/2)-room/4, 0)
			return []Passage{{b.document, b.page, clip.End(b.text[start:], room)}}
		}
	}
	return join(blocks, chosen)
}

func appendBlocks(blocks []block, document int, text string) []block {
	var t table
	for p := range pages(text) {
		rest := p.text
		for piece := range pieces(p.text, blockBytes) {
			b := block{document: document, page: p.number, text: piece}
			header := t.header
			for line := range strings.Lines(piece) {
				rest = rest[len(line):]
				if t.read(line, rest) && t.header == header {
					b.header = header
				}
			}
			blocks = append(blocks, b)
		}
	}
	return blocks
}

// continues reports whether a block is on the same page as the one before it.
func continues(blocks []block, i int) bool {
	return blocks[i-1].document == blocks[i].document && blocks[i-1].page == blocks[i].page
}

// join makes one passage of adjacent blocks.
func join(blocks []block, chosen []int) (passages []Passage) {
	for n, i := range chosen {
		b := blocks[i]
		if n == 0 || chosen[n-1] != i-1 || !continues(blocks, i) {
			passages = append(passages, Passage{b.document, b.page, b.header})
		}
		passages[len(passages)-1].Text += b.text
	}
	for i := range passages {
		passages[i].Text = strings.Trim(passages[i].Text, "\n")
	}
	return slices.DeleteFunc(passages, func(p Passage) bool { return strings.TrimSpace(p.Text) == "" })
}
