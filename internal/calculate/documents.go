package calculate

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.starlark.net/starlark"
	"golang.org/x/text/unicode/norm"

	"lull/bot/contract"
	"lull/internal/calculate/table"
)

func foldName(name string) string { return norm.NFC.String(strings.ToLower(strings.TrimSpace(name))) }

// document returns the text of a document, which must be whole unless a part will do.
func (r *run) document(name string, partial bool) (string, error) {
	all := slices.Clone(r.Documents)
	for _, document := range r.Documents {
		all = append(all, attachments(document.Text)...)
	}
	i := slices.IndexFunc(all, func(d Document) bool { return foldName(d.Name) == foldName(name) })
	switch {
	case len(all) == 0:
		return "", errors.New("this chat has no documents")
	case i < 0:
		return "", fmt.Errorf("there is no document %q, only %s", shorten(name, 60), quoteNames(all))
	case all[i].Text == "":
		return "", fmt.Errorf("%q is not loaded; write its name out in the script, and read fewer documents at once", name)
	case all[i].Cut && !partial:
		return "", fmt.Errorf("%q was cut short, so a result would miss its end; ask for a smaller file, or pass partial=True and say so", name)
	}
	r.noteNamesakes(name)
	text := all[i].Text
	if all[i].Cut {
		r.note(fmt.Sprintf("this covers only the beginning of %q.", name))
		if end := strings.LastIndex(text, "\n"); end > 0 {
			text = text[:end] // the last line may end within a number
		}
	}
	return text, nil
}

func quoteNames(documents []Document) string {
	var names []string
	for _, document := range documents {
		names = append(names, strconv.Quote(document.Name))
	}
	return strings.Join(names, ", ")
}

// noteNamesakes tells of an earlier file that the script leaves out, since a bank calls every month's export the same.
func (r *run) noteNamesakes(name string) {
	for _, other := range r.Documents {
		if strings.HasPrefix(foldName(other.Name), foldName(name)+contract.EarlierMark) && !strings.Contains(foldName(r.Code), foldName(other.Name)) {
			r.note(fmt.Sprintf("an earlier file of that name is %q.", other.Name))
			return
		}
	}
}

// attachments finds them in the text of a mail, by the lines that its reader put around each.
func attachments(text string) (found []Document) {
	for {
		_, text, _ = strings.Cut(text, "\n[attachment ")
		if text == "" {
			return found
		}
		quoted, _ := strconv.QuotedPrefix(text)
		name, err := strconv.Unquote(quoted)
		if rest, wasRead := strings.CutPrefix(text, quoted+"]\n"); wasRead && err == nil {
			content, _, isWhole := strings.Cut(rest, "\n[end of "+quoted+"]")
			content, _, isCut := strings.Cut(content, "\n[not all of "+quoted)
			found = append(found, Document{Name: name, Text: content, Cut: isCut || !isWhole})
		}
	}
}

func (r *run) note(text string) {
	const maxNotes = 5
	if len(r.notes) < maxNotes && !slices.Contains(r.notes, text) {
		r.notes = append(r.notes, text)
	}
}

func (r *run) text(c call) (starlark.Value, error) {
	var name string
	var partial bool
	if err := c.unpack("name", &name, "partial?", &partial); err != nil {
		return nil, err
	}
	text, err := r.document(name, partial)
	return starlark.String(text), err
}

type tableRequest struct {
	table.Options
	partial bool
}

func (r *run) rows(c call) (starlark.Value, error) {
	const maxListCells = 50_000 // as lists, cells take about ten times their size
	var request tableRequest
	var sheet starlark.Value = starlark.String("")
	if err := c.unpack("name", &request.Name, "sheet??", &sheet, "decimal?", &request.Decimal, "partial?", &request.partial); err != nil {
		return nil, err
	}
	request.Sheet = show(sheet)
	found := r.tables[request]
	if found == nil {
		var err error
		if found, err = r.readTable(request); err != nil {
			return nil, err
		}
		r.tables[request] = found
	}
	rows := sequence{kind: "rows", length: found.Len(), at: func(i int) starlark.Value {
		row := found.Row(i)
		cells := make([]starlark.Value, len(row))
		for column, cell := range row {
			cells[column] = starlark.String(cell)
		}
		return starlark.NewList(cells)
	}}
	if found.Len() > maxListCells/found.Width {
		return rows, nil
	}
	return starlark.NewList(slices.Collect(starlark.Elements(rows))), nil
}

func (r *run) readTable(request tableRequest) (*table.Table, error) {
	text, err := r.document(request.Name, request.partial)
	if err != nil {
		return nil, err
	}
	if attached := attachments(text); attached != nil {
		return nil, fmt.Errorf("%s is a mail, so name one of its attachments: %s", request.Name, quoteNames(attached))
	}
	found, err := table.Read(text, request.Options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", request.Name, err)
	}
	// A model that has seen 1.234,50 in the file tends to drop the points, which would now multiply by 100.
	code := strings.NewReplacer(" ", "", "'", `"`).Replace(r.Code)
	if found.DecimalCommas && strings.Contains(code, `.replace(".","")`) {
		return nil, errors.New("rows gives numbers as 1234.50, however the file writes them; use float(cell) without replace")
	}
	for _, note := range found.Notes {
		r.note(request.Name + ": " + note)
	}
	return found, nil
}
