package telegram

import (
	"fmt"
	"strings"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"
)

// cards is what a message can carry that reaches the model as a description.
type cards struct {
	Sticker   *struct{ Emoji string } `json:"sticker"`
	Venue     *venue                  `json:"venue"`
	Location  *location               `json:"location"`
	Contact   *contact                `json:"contact"`
	Dice      *tgbotapi.Dice          `json:"dice"`
	Poll      *poll                   `json:"poll"`
	Checklist *checklist              `json:"checklist"`
	Story     *story                  `json:"story"`
	PaidMedia *paidMedia              `json:"paid_media"`
	Game      *game                   `json:"game"`
	Invoice   *invoice                `json:"invoice"`
	Giveaway  *giveaway               `json:"giveaway"`
	Winners   *giveaway               `json:"giveaway_winners"`
}

func (c *cards) describeCard() string {
	switch {
	case c.Sticker != nil:
		return "[" + joinPresent(" ", "sticker", c.Sticker.Emoji) + "]"
	case c.Venue != nil: // it comes with a location
		return c.Venue.describe()
	case c.Location != nil:
		return c.Location.describe()
	case c.Contact != nil:
		return card("contact", joinPresent(", ", c.Contact.name(), c.Contact.Phone), c.Contact.details())
	case c.Dice != nil:
		return fmt.Sprintf("[dice %s: %d]", c.Dice.Emoji, c.Dice.Value)
	case c.Poll != nil:
		return c.Poll.describe()
	case c.Checklist != nil:
		return c.Checklist.describe()
	case c.Story != nil:
		return c.Story.describe()
	case c.PaidMedia != nil:
		return unread(fmt.Sprintf("photos or videos that cost %d Telegram Stars", c.PaidMedia.Stars))
	case c.Game != nil:
		return c.Game.describe()
	case c.Invoice != nil:
		return card("invoice", c.Invoice.Title, c.Invoice.Description, c.Invoice.price())
	case c.Giveaway != nil:
		return c.Giveaway.describe("giveaway")
	case c.Winners != nil:
		return c.Winners.describe("result of a giveaway")
	}
	return ""
}

// card words one thing and those of its details that are present, as in "[poll: Tea? / yes / no]".
func card(kind string, details ...string) string {
	return "[" + joinPresent(": ", kind, joinPresent(" / ", details...)) + "]"
}

func formatUnixTime(seconds int64) string {
	return time.Unix(seconds, 0).UTC().Format("2006-01-02 15:04 MST")
}

type paidMedia struct {
	Stars int64 `json:"star_count"`
}

type location struct {
	Latitude   float64 `json:"latitude"`
	Longitude  float64 `json:"longitude"`
	LivePeriod int64   `json:"live_period"`
}

func (l *location) describe() string {
	switch {
	case l == nil:
		return ""
	case l.LivePeriod > 0:
		return card("live location", l.coordinates(), unread("where it moves"))
	}
	return card("location", l.coordinates())
}

func (l *location) coordinates() string {
	if l == nil {
		return ""
	}
	return fmt.Sprintf("%.5f, %.5f", l.Latitude, l.Longitude)
}

type venue struct {
	Title    string    `json:"title"`
	Address  string    `json:"address"`
	Location *location `json:"location"`
}

func (v *venue) describe() string {
	return card("place", joinPresent(", ", v.Title, v.Address), v.Location.coordinates())
}

type contact struct {
	user
	Phone string `json:"phone_number"`
	VCard string `json:"vcard"` // at most 2,048 bytes
}

// details returns the vCard, which may hold addresses and further numbers, on one line.
func (c *contact) details() string { return strings.Join(strings.Fields(c.VCard), " ") }

type story struct {
	Poster chat `json:"chat"`
}

func (s *story) describe() string { return unread(joinPresent(" by ", "a story", s.Poster.name())) }

type game struct {
	Title       string   `json:"title"`
	Description string   `json:"description"`
	Text        string   `json:"text"`
	Entities    []entity `json:"text_entities"`
}

func (g *game) describe() string {
	text := withEntities(g.Text, g.Entities).spelledOut()
	return card("game", g.Title, g.Description, text, unread("its picture"))
}

type invoice struct {
	Title       string `json:"title"`
	Description string `json:"description"`
	Currency    string `json:"currency"`
	Amount      int64  `json:"total_amount"`
}

func (i *invoice) price() string {
	if i.Currency == "XTR" {
		return fmt.Sprint(i.Amount, " Telegram Stars")
	}
	return fmt.Sprintf("%d in the smallest unit of %s", i.Amount, i.Currency)
}

// giveaway is one that is announced, or one that has its winners.
type giveaway struct {
	Prize         string   `json:"prize_description"`
	Stars         int64    `json:"prize_star_count"`
	PremiumMonths int      `json:"premium_subscription_month_count"`
	WinnerCount   int      `json:"winner_count"`
	DrawnAt       int64    `json:"winners_selection_date"`
	Chats         []chat   `json:"chats"`
	Countries     []string `json:"country_codes"`
	Winners       []user   `json:"winners"`
}

func (g *giveaway) describe(kind string) string {
	details := []string{g.Prize}
	if g.Stars > 0 {
		details = append(details, fmt.Sprint(g.Stars, " Telegram Stars"))
	}
	if g.PremiumMonths > 0 {
		details = append(details, fmt.Sprint(g.PremiumMonths, " months of Telegram Premium"))
	}
	details = append(details, fmt.Sprint("winners: ", g.WinnerCount), "draw: "+formatUnixTime(g.DrawnAt))
	for _, required := range g.Chats {
		details = append(details, "for members of "+required.name())
	}
	if len(g.Countries) > 0 {
		details = append(details, "only in "+strings.Join(g.Countries, ", "))
	}
	for _, winner := range g.Winners {
		details = append(details, "won by "+winner.name())
	}
	return card(kind, details...)
}
