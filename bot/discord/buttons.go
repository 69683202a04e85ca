package discord

import (
	"slices"
	"strconv"
	"strings"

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

// isButtonCommand accepts what lull's own buttons send, such as "/yes #7".
// A client can claim any custom ID.
func isButtonCommand(customID string) bool {
	command, number, numbered := strings.Cut(customID, " #")
	_, err := strconv.ParseUint(number, 10, 64)
	if numbered && err != nil {
		return false
	}
	return slices.Contains([]string{"/yes", "/no", "/retry", "/resend"}, command)
}

// clip shortens text to at most limit characters.
func clip(text string, limit int) string {
	characters := []rune(text)
	if len(characters) <= limit {
		return text
	}
	return string(characters[:limit-1]) + "…"
}
