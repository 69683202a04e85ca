package telegram

import (
	"cmp"
	"encoding/json"
	"slices"

	"lull/bot"
)

// rich is a rich message, or any piece of one, flattened to the text and
// spans of an ordinary message.
type rich struct {
	formatted
	files    []bot.File
	hasAudio bool // a file, and not a voice note
}

// richNode has the readable fields of every kind of block and span.
type richNode struct {
	marking
	Email       string    `json:"email_address"`
	Phone       string    `json:"phone_number"`
	Label       string    `json:"label"` // of a list's item
	HasCheckbox bool      `json:"has_checkbox"`
	Checked     bool      `json:"is_checked"`
	Summary     rich      `json:"summary"`
	Text        rich      `json:"text"`
	Expression  rich      `json:"expression"`
	Emoji       rich      `json:"alternative_text"`
	Blocks      []rich    `json:"blocks"`
	Items       []rich    `json:"items"`
	Cells       [][]rich  `json:"cells"`
	Location    *location `json:"location"`
	Caption     rich      `json:"caption"`
	Credit      rich      `json:"credit"`
	media
}

// UnmarshalJSON never fails: Telegram keeps adding kinds of block, and one of
// an unknown shape should cost only its own text.
func (r *rich) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"':
		var text string
		_ = json.Unmarshal(data, &text)
		*r = rich{formatted: withEntities(text, nil)}
	case '[':
		var pieces []rich
		_ = json.Unmarshal(data, &pieces)
		*r = joinRich("", pieces...)
	case '{':
		var node richNode
		_ = json.Unmarshal(data, &node)
		*r = node.flatten()
	}
	return nil
}

func (n *richNode) flatten() rich {
	lines := slices.Concat(
		[]rich{n.Summary, n.Text, n.Expression, n.Emoji},
		n.Blocks,
		n.Items,
		n.tableRows(),
		[]rich{untyped(n.describeMedia()), untyped(n.Location.describe()), n.Caption, n.Credit},
	)
	flat := joinRich(" ", untyped(n.Label), untyped(n.checkbox()), joinRich("\n", lines...))
	flat.files = append(flat.files, n.files()...)
	flat.hasAudio = flat.hasAudio || n.Audio != nil
	if flat.text != "" {
		whole := span{to: len(flat.text), marking: n.asEntity()}
		flat.spans = slices.Insert(flat.spans, 0, whole)
		return flat
	}
	mayBeEmpty := []string{"", "paragraph", "divider", "anchor"} // a table's cell has no type
	if len(flat.files) == 0 && !slices.Contains(mayBeEmpty, n.Type) {
		return untyped(unread("a block of the kind " + n.Type))
	}
	return flat
}

func (n *richNode) tableRows() (rows []rich) {
	for _, cells := range n.Cells {
		for i := range cells {
			if cells[i].text == "" { // keeps the later cells in their columns
				cells[i] = untyped("-")
			}
		}
		rows = append(rows, joinRich(" | ", cells...))
	}
	return rows
}

func (n *richNode) checkbox() string {
	if !n.HasCheckbox && !n.Checked {
		return ""
	}
	return checkbox(n.Checked)
}

// asEntity returns the node's marking under the name that an ordinary message has for it.
func (n *richNode) asEntity() marking {
	switch n.Type {
	case "url", "email_address", "phone_number":
		if address := cmp.Or(n.URL, n.Email, n.Phone); address != "" {
			return marking{Type: "text_link", URL: address}
		}
	case "pullquote":
		return marking{Type: "blockquote"}
	}
	return n.marking
}

// untyped is a piece that lull adds to the author's words.
func untyped(text string) rich { return rich{formatted: formatted{text: text}} }

// joinRich puts a separator between the pieces that have text.
func joinRich(separator string, pieces ...rich) (whole rich) {
	var text []byte
	for _, piece := range pieces {
		if len(text) > 0 && piece.text != "" {
			text = append(text, separator...)
		}
		for _, s := range piece.spans {
			s.from += len(text)
			s.to += len(text)
			whole.spans = append(whole.spans, s)
		}
		text = append(text, piece.text...)
		whole.typed += piece.typed
		whole.files = append(whole.files, piece.files...)
		whole.hasAudio = whole.hasAudio || piece.hasAudio
	}
	whole.text = string(text)
	return whole
}
