package discord

import (
	"github.com/bwmarrin/discordgo"

	"lull/bot"
	"lull/internal/clip"
)

const maxLabel = 80

type buttonRow struct {
	Type    discordgo.ComponentType `json:"type"`
	Buttons []button                `json:"components"`
}

type button struct {
	Type     discordgo.ComponentType `json:"type"`
	Style    discordgo.ButtonStyle   `json:"style"`
	Label    string                  `json:"label"`
	CustomID string                  `json:"custom_id"`
}

// buttonRows returns nil if there is no button.
func buttonRows(buttons []bot.Button) []buttonRow {
	if len(buttons) == 0 {
		return nil
	}
	row := buttonRow{Type: discordgo.ActionsRowComponent}
	for _, b := range buttons {
		row.Buttons = append(row.Buttons, button{
			Type:     discordgo.ButtonComponent,
			Style:    discordgo.SecondaryButton,
			Label:    clip.Chars(b.Label, maxLabel),
			CustomID: b.Command,
		})
	}
	return []buttonRow{row}
}
