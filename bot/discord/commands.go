package discord

import (
	"context"
	"net/http"
	"strings"

	"github.com/bwmarrin/discordgo"

	"lull/bot"
)

// interaction is the use of a slash command.
type interaction struct {
	place
	ID     string
	Type   discordgo.InteractionType
	Token  string
	User   user   // in a DM
	Member member // in a server
	Data   struct {
		Name    string
		Options []struct{ Value string }
	}
}

func (i *interaction) caller() user {
	if i.GuildID != "" {
		return i.Member.User
	}
	return i.User
}

// event spells the command out as if it had been typed.
func (i *interaction) event(parent string) bot.Message {
	out := (&message{place: i.place, ID: i.ID, Author: i.caller(), Member: i.Member}).envelope(parent)
	words := []string{"/" + i.Data.Name}
	for _, option := range i.Data.Options {
		words = append(words, option.Value)
	}
	out.Text, out.Addressed = strings.Join(words, " "), true
	return out
}

// acknowledge only stops Discord from showing an error. The answer goes through
// the outbox, which outlasts the interaction's token.
func (p *Platform) acknowledge(ctx context.Context, i *interaction) {
	response := discordgo.InteractionResponse{
		Type: discordgo.InteractionResponseChannelMessageWithSource,
		Data: &discordgo.InteractionResponseData{Content: "Received.", Flags: discordgo.MessageFlagsEphemeral},
	}
	err := p.api.request(ctx, http.MethodPost, "interactions/"+i.ID+"/"+i.Token+"/callback", response, nil)
	if err != nil && ctx.Err() == nil {
		p.log.Warn("could not acknowledge a Discord command", "error", err)
	}
}

// register replaces the application's slash commands.
func (p *Platform) register(ctx context.Context, applicationID string) {
	var menu []discordgo.ApplicationCommand
	for _, c := range bot.Commands() {
		entry := discordgo.ApplicationCommand{Type: discordgo.ChatApplicationCommand, Name: c.Name, Description: c.Description}
		if c.Argument != "" {
			entry.Options = []*discordgo.ApplicationCommandOption{
				{Type: discordgo.ApplicationCommandOptionString, Name: c.Argument, Description: c.Argument},
			}
		}
		menu = append(menu, entry)
	}
	err := p.api.call(ctx, http.MethodPut, "applications/"+applicationID+"/commands", menu, nil)
	p.registered = err == nil || ctx.Err() == nil // if the link dropped meanwhile, the next one tries again
	if err != nil && p.registered {
		p.log.Warn("could not register the Discord commands; they still work as plain text", "error", err)
	}
}
