package calculate

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.starlark.net/starlark"
	"golang.org/x/text/unicode/norm"

	"lull/internal/calculate/table"
)

// Needed returns the script with the text of only those documents that it may read, so
// that they fit the child's memory. Those that the code names come first, and then the newest.
func (s Script) Needed() Script {
	const roomForNamed, roomForAll = 16 << 20, 6 << 20
	code := foldName(s.Code)
	reads := strings.Contains(code, "rows") || strings.Contains(code, "text")
	documents := slices.Clone(s.Documents)
	used := 0
	for _, room := range []int{roomForNamed, roomForAll} {
		for i, document := range slices.Backward(s.Documents) {
			if strings.Contains(code, foldName(document.Name)) != (room == roomForNamed) {
				continue
			}
			if reads && used+len(document.Text) <= room {
				used += len(document.Text)
			} else {
				documents[i].Text = ""
			}
		}
	}
	s.Documents = documents
	return s
}

func foldName(name string) string { return norm.NFC.String(strings.ToLower(strings.TrimSpace(name))) }

// document returns the text of a document, which must be whole unless a part will do.
func (r *run) document(name string, partial bool) (string, error) {
	var names []string
	for _, document := range slices.Backward(r.Documents) {
		switch {
		case foldName(document.Name) != foldName(name):
			names = append(names, strconv.Quote(document.Name))
			continue
		case document.Text == "":
			return "", fmt.Errorf("%q is not loaded; write its name out in the script, and read fewer documents at once", name)
		case document.Cut && !partial:
			return "", fmt.Errorf("%q was cut short, so a result would miss its end; ask for a smaller file, or pass partial=True and say so", name)
		case document.Cut:
			r.note(fmt.Sprintf("this covers only the beginning of %q.", name))
			if end := strings.LastIndex(document.Text, "\n"); end > 0 {
				return document.Text[:end], nil // the last line may end within a number
			}
		}
		return document.Text, nil
	}
	if names == nil {
		return "", errors.New("this chat has no documents")
	}
	return "", fmt.Errorf("there is no document %q, only %s", shorten(name, 60), strings.Join(names, ", "))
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
