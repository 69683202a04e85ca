package telegram

import (
	"encoding/json"
	"unicode/utf16"

	"lull/bot"
)

// rich is a rich message, or any piece of one, flattened to the text and
// entities of an ordinary message.
type rich struct {
	text     string
	length   int // in UTF-16 units
	entities []entity
	files    []bot.File
}

// richNode has the readable fields of every kind of block and span.
type richNode struct {
	Type       string   `json:"type"`
	URL        string   `json:"url"`
	User       *user    `json:"user"`
	Label      rich     `json:"label"`
	Checked    bool     `json:"is_checked"`
	Summary    rich     `json:"summary"`
	Text       rich     `json:"text"`
	Expression rich     `json:"expression"`
	Emoji      rich     `json:"alternative_text"`
	Blocks     []rich   `json:"blocks"`
	Items      []rich   `json:"items"`
	Cells      [][]rich `json:"cells"`
	Caption    rich     `json:"caption"`
	Credit     rich     `json:"credit"`
	media
}

// UnmarshalJSON never fails: Telegram keeps adding kinds of block, and one of
// an unknown shape should cost only its own text.
func (r *rich) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"':
		var text string
		_ = json.Unmarshal(data, &text)
		*r = plain(text)
	case '[':
		var spans []rich
		_ = json.Unmarshal(data, &spans)
		*r = join("", spans...)
	case '{':
		var node richNode
		_ = json.Unmarshal(data, &node)
		*r = node.flatten()
	}
	return nil
}

func (n *richNode) flatten() rich {
	lines := append([]rich{n.Summary, n.Text, n.Expression, n.Emoji}, n.Blocks...)
	lines = append(lines, n.Items...)
	for _, row := range n.Cells {
		for i := range row {
			if row[i].text == "" { // keeps the later cells in their columns
				row[i] = plain("-")
			}
		}
		lines = append(lines, join(" | ", row...))
	}
	if n.Checked {
		n.Label = join(" ", n.Label, plain("[x]"))
	}
	flat := join(" ", n.Label, join("\n", append(lines, n.Caption, n.Credit)...))
	flat.files = append(flat.files, n.files()...)
	switch n.Type {
	case "url":
		flat.entities = []entity{{Type: "text_link", Length: flat.length, URL: n.URL}}
	case "mention", "text_mention", "bot_command":
		flat.entities = []entity{{Type: n.Type, Length: flat.length, User: n.User}}
	}
	return flat
}

func plain(text string) rich { return rich{text: text, length: len(utf16.Encode([]rune(text)))} }

// join puts an ASCII separator between the pieces that have text.
func join(separator string, pieces ...rich) (whole rich) {
	var text []byte
	for _, piece := range pieces {
		if len(text) > 0 && piece.text != "" {
			text = append(text, separator...)
			whole.length += len(separator)
		}
		for _, e := range piece.entities {
			e.Offset += whole.length
			whole.entities = append(whole.entities, e)
		}
		text = append(text, piece.text...)
		whole.length += piece.length
		whole.files = append(whole.files, piece.files...)
	}
	whole.text = string(text)
	return whole
}
