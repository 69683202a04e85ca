package discord

import (
	"github.com/bwmarrin/discordgo"

	"lull/bot"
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
	row := buttonRow{Type: discordgo.ActionsRowComponent}
	for _, b := range buttons {
		if b.Label != "" {
			row.Buttons = append(row.Buttons, button{
				Type:     discordgo.ButtonComponent,
				Style:    discordgo.SecondaryButton,
				Label:    clip(b.Label, maxLabel),
				CustomID: b.Command,
			})
		}
	}
	if row.Buttons == nil {
		return nil
	}
	return []buttonRow{row}
}

// clip shortens text to at most limit characters.
func clip(text string, limit int) string {
	characters := []rune(text)
	if len(characters) <= limit {
		return text
	}
	return string(characters[:limit-1]) + "…"
}
