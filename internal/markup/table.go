package markup

import (
	"bytes"
	"strings"

	"github.com/rivo/uniseg"
	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
)

const (
	maxColumn  = 48 // keeps one long cell from padding every row to its width
	maxPadding = 8  // how many times its own size a table may grow by being aligned
	separator  = " | "
)

// oneLine puts a cell on one line. It also replaces the tag with which models break a line in a cell.
var oneLine = strings.NewReplacer("\t", " ", "\n", " ", "<br>", " ", "<br/>", " ", "<br />", " ")

// table lays a table out for a fixed-width font, since neither platform draws one.
func (w *writer) table(table *extast.Table) string {
	var rows [][]string
	size := 0
	widths := make([]int, len(table.Alignments))
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		var cells []string
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			text, column := oneLine.Replace(w.plain(cell)), len(cells)
			widths[column] = max(widths[column], min(uniseg.StringWidth(text), maxColumn))
			cells = append(cells, text)
			if cell.Lines().Len() > 0 { // not one that fills a short row
				size += len(text) + 1
			}
		}
		rows = append(rows, append(cells, w.surplus(row.LastChild())))
	}
	rowWidth := 0
	for _, width := range widths {
		rowWidth += width + len(separator)
	}
	if rowWidth > maxPadding*size/len(rows) {
		return unaligned(rows)
	}
	return aligned(rows, widths, table.Alignments)
}

func unaligned(rows [][]string) string {
	var out strings.Builder
	for _, cells := range rows {
		for len(cells) > 0 && cells[len(cells)-1] == "" {
			cells = cells[:len(cells)-1]
		}
		out.WriteString(strings.Join(cells, separator) + "\n")
	}
	return out.String()
}

func aligned(rows [][]string, widths []int, alignments []extast.Alignment) string {
	var out []byte
	for i, cells := range rows {
		for column, width := range widths {
			if column > 0 {
				out = append(out, separator...)
			}
			out = append(out, pad(cells[column], width, alignments[column])...)
		}
		if surplus := cells[len(widths)]; surplus != "" {
			out = append(out, separator+surplus...)
		}
		out = append(bytes.TrimRight(out, " "), '\n')
		if i == 0 {
			dashes := make([]string, len(widths))
			for column, width := range widths {
				dashes[column] = strings.Repeat("-", width)
			}
			out = append(out, strings.Join(dashes, "-+-")+"\n"...)
		}
	}
	return string(out)
}

// surplus is what follows a row's last cell: goldmark drops cells that have no header.
func (w *writer) surplus(last ast.Node) string {
	if last.Lines().Len() == 0 {
		return ""
	}
	rest, _, _ := bytes.Cut(w.source[last.Lines().At(0).Stop:], []byte("\n"))
	inner := writer{literals: w.literals}
	inner.prose(string(bytes.Trim(rest, "| \t")), style{format: pre})
	return string(inner.text)
}

func pad(text string, width int, alignment extast.Alignment) string {
	room, left := max(width-uniseg.StringWidth(text), 0), 0
	switch alignment {
	case extast.AlignRight:
		left = room
	case extast.AlignCenter:
		left = room / 2
	}
	return strings.Repeat(" ", left) + text + strings.Repeat(" ", room-left)
}
