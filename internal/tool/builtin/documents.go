package builtin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"lull/bot/contract"
	"lull/internal/clip"
	"lull/internal/passage"
	"lull/internal/tool"
	"lull/store"
)

// TextMemoryBytes is how much of the whole texts may be in memory at a time.
const TextMemoryBytes = 2 * contract.MaxWholeText

func (s Scope) documentTool() tool.Tool {
	return tool.Tool{
		ToolSpec: contract.ToolSpec{
			Name: "read_document", Description: "Read a file or long page of this chat: passages that match a query, or one page.",
			Parameters: `{"type":"object","properties":{"name":{"type":"string"},"query":{"type":"string"},"page":{"type":"integer"}},"required":["name"]}`,
		},
		Run: s.readDocument,
	}
}

func (s Scope) texts() (all []contract.WholeText, _ error) {
	err := s.Store.View(func(tx *store.Tx) { all = tx.Texts.All(s.Conversation) })
	return all, err
}

// load waits for memory, and fills in the first texts, as many as fit in it. Each is read by itself, so that no reply waits long.
func (s Scope) load(ctx context.Context, texts []contract.WholeText) (loaded []contract.WholeText, release func(), _ error) {
	size := 0
	for _, t := range texts {
		if size+t.Size <= TextMemoryBytes {
			loaded, size = append(loaded, t), size+t.Size
		}
	}
	release, err := s.TextMemory.Take(ctx, int64(size))
	if err != nil {
		return nil, nil, err
	}
	for i := range loaded {
		if err := s.Store.View(func(tx *store.Tx) { loaded[i].Text = tx.Texts.Read(loaded[i].ID) }); err != nil {
			release()
			return nil, nil, err
		}
	}
	return loaded, release, nil
}

// Passages returns what best matches a query in some texts, within room bytes. If nothing does, a document
// that has just come shows more of its beginning, since the person may want it summed up.
func (s Scope) Passages(ctx context.Context, texts []contract.WholeText, query string, room int) ([]contract.Piece, error) {
	texts, release, err := s.load(ctx, texts)
	if err != nil {
		return nil, err
	}
	defer release()
	pieces := passagesOf(texts, query, room)
	isNew := func(t contract.WholeText) bool {
		return t.Exchange == 0 && t.Abridged && t.Origin == contract.FromDocument
	}
	if i := slices.IndexFunc(texts, isNew); i >= 0 && len(pieces) == 0 {
		beginning := fmt.Sprintf("[more of the beginning of %q]\n%s", texts[i].Name, clip.End(texts[i].Text, room))
		pieces = append(pieces, contract.Piece{Origin: contract.FromDocument, Text: beginning})
	}
	return pieces, nil
}

// passagesOf returns one piece for each text that has any.
func passagesOf(texts []contract.WholeText, query string, room int) (pieces []contract.Piece) {
	const headingShare, nameChars = 16, 120
	var contents []string
	for _, t := range texts {
		contents = append(contents, t.Text)
	}
	last := passage.Passage{Document: -1}
	for _, p := range passage.Find(query, contents, room-room/headingShare) {
		if t := texts[p.Document]; p.Document != last.Document {
			source := strconv.Quote(clip.Line(t.Name, nameChars))
			if t.Origin == contract.FromWeb {
				source += ", as it was when last read"
			}
			pieces = append(pieces, contract.Piece{Origin: t.Origin, Text: "[passages from " + source + "]"})
		}
		pieces[len(pieces)-1].Text += fmt.Sprintf("\n[page %d] %s", p.Page, strings.TrimSpace(p.Text))
		last = p
	}
	return pieces
}

// readDocument never repeats an argument, since an address in its result counts as given.
func (s Scope) readDocument(ctx context.Context, call tool.Call) (tool.Result, error) {
	a, err := decode(call.Arguments)
	if err != nil {
		return tool.Result{}, err
	}
	named, err := s.textNamed(a.Name)
	if err != nil {
		return tool.Result{}, err
	}
	texts, release, err := s.load(ctx, []contract.WholeText{named})
	if err != nil {
		return tool.Result{}, err
	}
	defer release()
	result := tool.Result{Origin: contract.FromWeb} // the model chose the place, so a link there asks as one on a page does
	result.Text, err = readIn(texts[0], a, call.MaxResult)
	return result, err
}

func readIn(t contract.WholeText, a arguments, room int) (string, error) {
	pages := passage.Pages(t.Text)
	if a.Page == 0 && strings.TrimSpace(a.Query) != "" {
		if found := passagesOf([]contract.WholeText{t}, a.Query, room); len(found) > 0 {
			return found[0].Text, nil
		}
		return fmt.Sprintf("No passage has those words. Its %d pages hold:\n%s", pages, passage.Outline(t.Text, room/2)), nil
	}
	number := max(int(a.Page), 1)
	page, exists := passage.Page(t.Text, number)
	if !exists {
		return "", fmt.Errorf("there is no text on such a page; it has %d pages", pages)
	}
	if len(page) > room/2 {
		page = padding().ReplaceAllString(page, "  ")
	}
	heading := fmt.Sprintf("[page %d of %d]\n", number, pages)
	if len(heading)+len(page) > room {
		heading += "[It does not fit. Give a query with the page for the part that is left out.]\n"
		page = cmp.Or(matchingIn(page, a.Query, room-len(heading)), page)
	}
	return heading + page, nil
}

// padding lines up a page's columns, and is the first to go when room is short.
var padding = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(` {3,}`) })

func matchingIn(page, query string, room int) string {
	var parts []string
	for _, p := range passage.Find(query, []string{page}, room) {
		parts = append(parts, p.Text)
	}
	return strings.Join(parts, "\n…\n")
}

func (s Scope) textNamed(name string) (contract.WholeText, error) {
	const listedChars = 600
	texts, err := s.texts()
	if err != nil || len(texts) == 0 {
		return contract.WholeText{}, errors.Join(err, errors.New("this chat has no documents"))
	}
	if i := choose(texts, func(t contract.WholeText) string { return t.Name }, name); i >= 0 {
		return texts[i], nil
	}
	var names []string
	for _, t := range texts {
		names = append(names, t.Name)
	}
	return contract.WholeText{}, errors.New("name must be one of: " + clip.Line(strings.Join(names, ", "), listedChars))
}
