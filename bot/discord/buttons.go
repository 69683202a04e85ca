package discord

import (
	"github.com/bwmarrin/discordgo"

	"lull/bot"
	"lull/internal/clip"
)

const maxLabel = 80

// block is a row of buttons, or a text.
type block struct {
	Type    discordgo.ComponentType `json:"type"`
	Buttons []button                `json:"components,omitempty"`
	Content string                  `json:"content,omitempty"`
}

type button struct {
	Type     discordgo.ComponentType `json:"type"`
	Style    discordgo.ButtonStyle   `json:"style"`
	Label    string                  `json:"label"`
	CustomID string                  `json:"custom_id"`
}

// buttonRows returns one row, or an empty list if there is no button. In an edit, that takes the buttons away.
func buttonRows(buttons []bot.Button) []block {
	if len(buttons) == 0 {
		return []block{}
	}
	row := block{Type: discordgo.ActionsRowComponent}
	for _, b := range buttons {
		row.Buttons = append(row.Buttons, button{
			Type:     discordgo.ButtonComponent,
			Style:    discordgo.SecondaryButton,
			Label:    clip.Chars(b.Label, maxLabel),
			CustomID: b.Command,
		})
	}
	return []block{row}
}
