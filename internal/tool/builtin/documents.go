package builtin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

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

// Passages returns what best matches a query in some texts, within room bytes.
func (s Scope) Passages(ctx context.Context, texts []contract.WholeText, query string, room int) ([]contract.Piece, error) {
	texts, release, err := s.load(ctx, texts)
	if err != nil {
		return nil, err
	}
	defer release()
	return passagesOf(texts, query, room), nil
}

// passagesOf returns one piece for each text that has any.
func passagesOf(texts []contract.WholeText, query string, room int) (pieces []contract.Piece) {
	const headingShare = 16
	var contents []string
	for _, t := range texts {
		contents = append(contents, t.Text)
	}
	last := passage.Passage{Document: -1}
	for _, p := range passage.Find(query, contents, room-room/headingShare) {
		if t := texts[p.Document]; p.Document != last.Document {
			pieces = append(pieces, contract.Piece{Origin: t.Origin, Text: fmt.Sprintf("[passages from %q]", t.Name)})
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
	result := tool.Result{Origin: named.Origin}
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
	return fmt.Sprintf("[page %d of %d]\n%s", number, pages, page), nil
}

// textNamed takes the newest of that name.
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
	return contract.WholeText{}, errors.New("name must be one of: " + clip.Line(strings.Join(slices.Compact(names), ", "), listedChars))
}
