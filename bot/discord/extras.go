package discord

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bwmarrin/discordgo"
)

// extras are all that a message can show besides its text and its files.
type extras struct {
	Embeds     []embed
	Components []component
	Stickers   []struct{ Name string } `json:"sticker_items"`
	Poll       *poll
	Reactions  []struct {
		Emoji emoji
		Count int
	}
	Activity    *struct{}
	Application struct{ Name string }
	Theme       *struct{}              `json:"shared_client_theme"`
	Thread      *struct{ Name string } // made from the message
	Channels    []channelInfo          `json:"mention_channels"` // of another server, in a crosspost
}

// lines puts the extras into words. They may still hold mentions.
func (e extras) lines() []string {
	var lines []string
	for _, sticker := range e.Stickers {
		lines = append(lines, note("sticker", sticker.Name))
	}
	if e.Poll != nil {
		lines = append(lines, e.Poll.line())
	}
	for _, embed := range e.Embeds {
		lines = append(lines, embed.lines()...)
	}
	for _, component := range e.Components {
		lines = append(lines, component.lines()...)
	}
	if e.Activity != nil {
		lines = append(lines, note("invitation to an activity", e.Application.Name))
	}
	if e.Theme != nil {
		lines = append(lines, note("colour theme, not read"))
	}
	return lines
}

// aftermath words the reactions and the thread that others have added. Only a cited
// message shows them, because otherwise each reaction would look like an edit.
func (e extras) aftermath() []string {
	var lines, counts []string
	for _, reaction := range e.Reactions {
		counts = append(counts, fmt.Sprint(reaction.Emoji, " ", reaction.Count))
	}
	if counts != nil {
		lines = append(lines, note("reactions", counts...))
	}
	if e.Thread != nil {
		lines = append(lines, note("thread", e.Thread.Name))
	}
	return lines
}

// note words something that is not text, as in "[poll: Tea? | Yes | No]".
func note(kind string, details ...string) string {
	detail := join(" | ", details...)
	return "[" + join(": ", kind, detail) + "]"
}

// join leaves out the parts that are empty.
func join(separator string, parts ...string) string {
	parts = slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" })
	return strings.Join(parts, separator)
}

type emoji struct{ ID, Name string }

func (e emoji) String() string {
	if e.ID != "" {
		return ":" + e.Name + ":"
	}
	return e.Name
}

type poll struct {
	Question struct{ Text string }
	Answers  []struct {
		ID    int `json:"answer_id"`
		Media struct {
			Text  string
			Emoji emoji
		} `json:"poll_media"`
	}
	Multiple bool `json:"allow_multiselect"`
	Results  struct {
		Closed bool                      `json:"is_finalized"`
		Counts []struct{ ID, Count int } `json:"answer_counts"`
	}
}

func (p *poll) line() string {
	kind := "poll"
	if p.Results.Closed {
		kind = "closed poll"
	}
	if p.Multiple {
		kind += ", several answers allowed"
	}
	terms := []string{p.Question.Text}
	for _, answer := range p.Answers {
		terms = append(terms, join(" ", answer.Media.Emoji.String(), answer.Media.Text, p.votes(answer.ID)))
	}
	return note(kind, terms...)
}

// votes returns "" for an answer that Discord gives no count for.
func (p *poll) votes(answerID int) string {
	for _, votes := range p.Results.Counts {
		if votes.ID == answerID {
			return fmt.Sprintf("(votes: %d)", votes.Count)
		}
	}
	return ""
}

// media is a picture or a video that is only linked to.
type media struct{ URL, Description string }

// embed is a link's preview, or a card that a bot or a feed wrote.
type embed struct {
	Type, Title, Description, URL, Timestamp string

	Provider, Author        struct{ Name string }
	Fields                  []struct{ Name, Value string }
	Footer                  struct{ Text string }
	Image, Thumbnail, Video *media
}

func (e embed) lines() []string {
	kind, link := "link preview", "" // the text has the link already
	if e.Type == "rich" || e.Type == "" || e.Type == "poll_result" {
		kind, link = "embed", e.URL
	}
	details := []string{e.Provider.Name, e.Author.Name, e.Title, link, e.Description}
	for _, field := range e.Fields {
		details = append(details, join(": ", field.Name, field.Value))
	}
	details = append(details, e.Footer.Text, e.Timestamp)

	var lines []string
	if join("", details...) != "" {
		lines = append(lines, note(kind, details...))
	}
	switch picture := cmp.Or(e.Image, e.Thumbnail); {
	case e.Type == "gifv":
		lines = append(lines, note("GIF, not read"))
	case e.Video != nil:
		lines = append(lines, note("video, not read", e.Video.Description))
	case picture != nil:
		lines = append(lines, note("picture, not read", picture.Description))
	}
	return lines
}

// The component types that the library does not know.
const (
	sectionComponent   = 9
	textComponent      = 10
	thumbnailComponent = 11
	galleryComponent   = 12
	fileComponent      = 13
	separatorComponent = 14
	containerComponent = 17
)

// component is a piece of a bot's layout.
type component struct {
	Type discordgo.ComponentType

	Content, Label, URL, Placeholder, Description, Name string

	Emoji      emoji
	Options    []struct{ Label string }
	Items      []struct{ Description string }
	Components []component
	Accessory  *component
}

func (c component) lines() []string {
	lines := []string{c.line()}
	for _, child := range c.Components {
		lines = append(lines, child.lines()...)
	}
	if c.Accessory != nil {
		lines = append(lines, c.Accessory.lines()...)
	}
	return lines
}

// line words the component without its children.
func (c component) line() string {
	switch c.Type {
	case discordgo.ActionsRowComponent, sectionComponent, separatorComponent, containerComponent:
		return ""
	case textComponent:
		return c.Content
	case discordgo.ButtonComponent:
		return note("button", join(" ", c.Emoji.String(), c.Label), c.URL)
	case discordgo.SelectMenuComponent, discordgo.UserSelectMenuComponent, discordgo.RoleSelectMenuComponent,
		discordgo.MentionableSelectMenuComponent, discordgo.ChannelSelectMenuComponent:
		choices := []string{c.Placeholder}
		for _, option := range c.Options {
			choices = append(choices, option.Label)
		}
		return note("menu", choices...)
	case thumbnailComponent:
		return note("picture, not read", c.Description)
	case galleryComponent:
		var descriptions []string
		for _, item := range c.Items {
			descriptions = append(descriptions, item.Description)
		}
		return note("pictures or videos, not read", descriptions...)
	case fileComponent:
		return note("file, not read", c.Name)
	default:
		return note("element of an unknown kind, not read", c.Label, c.Content)
	}
}
