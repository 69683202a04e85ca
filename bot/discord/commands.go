package discord

import (
	"context"
	"net/http"

	"github.com/bwmarrin/discordgo"

	"lull/bot"
	"lull/internal/clip"
	"lull/internal/notice"
)

const maxDescription = 100

// locales returns Discord's names for one of lull's languages. Any other name would spoil the whole menu.
func locales(language string) []discordgo.Locale {
	switch language {
	case "es":
		return []discordgo.Locale{discordgo.SpanishES, discordgo.SpanishLATAM}
	case "pt":
		return []discordgo.Locale{discordgo.PortugueseBR}
	case "zh":
		return []discordgo.Locale{discordgo.ChineseCN, discordgo.ChineseTW}
	case "fr", "de", "ru", "uk", "hi", "id":
		return []discordgo.Locale{discordgo.Locale(language)}
	default:
		return nil
	}
}

// translatedMenus returns each locale's descriptions, by the command's name.
func translatedMenus() map[discordgo.Locale]map[string]string {
	menus := map[discordgo.Locale]map[string]string{}
	for _, language := range notice.Languages {
		for _, locale := range locales(language.Code) {
			menus[locale] = notice.MenuIn(language.Code)
		}
	}
	return menus
}

// menuEntry translates only descriptions: notices and /help name the commands in English.
func menuEntry(c bot.Command, menus map[discordgo.Locale]map[string]string) discordgo.ApplicationCommand {
	translations := map[discordgo.Locale]string{}
	for locale, descriptions := range menus {
		translations[locale] = clip.Chars(descriptions[c.Name], maxDescription)
	}
	entry := discordgo.ApplicationCommand{
		Type:                     discordgo.ChatApplicationCommand,
		Name:                     c.Name,
		Description:              clip.Chars(c.Description, maxDescription),
		DescriptionLocalizations: &translations,
	}
	if c.Argument != "" {
		entry.Options = []*discordgo.ApplicationCommandOption{{
			Type:                     discordgo.ApplicationCommandOptionString,
			Name:                     c.Argument,
			Description:              entry.Description,
			DescriptionLocalizations: translations,
		}}
	}
	return entry
}

// register replaces the application's slash commands.
func (p *Platform) register(ctx context.Context, applicationID string) {
	var menu []discordgo.ApplicationCommand
	translated := translatedMenus()
	for _, c := range bot.Commands() {
		menu = append(menu, menuEntry(c, translated))
	}
	err := p.api.call(ctx, http.MethodPut, "applications/"+applicationID+"/commands", menu, nil)
	if err != nil && ctx.Err() != nil {
		return // the link dropped, and the next one tries again
	}
	p.registered = true
	if err != nil {
		p.log.Warn("could not register the Discord commands; they still work as plain text", "error", err)
	}
}
