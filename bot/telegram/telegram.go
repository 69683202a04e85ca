// Package telegram connects lull to the Telegram Bot API by long polling.
package telegram

import (
	"cmp"
	"log/slog"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"lull/bot"
	"lull/internal/wire"
)

// Options configures a Platform.
type Options struct {
	Token    string
	APIURL   string       // scheme and host; empty for Telegram's own service
	SendRate float64      // sends a second over all chats; 0 turns all pacing off
	Drafts   bool         // show replies in private chats while they are written
	Log      *slog.Logger // nil for the default logger
}

// Platform is one Telegram bot. It is a bot.Platform, Pacer, Streamer, Uploader,
// Remover, Editor, Namer, Doorkeeper, Listener, Typist,
// Drafter, Discarder, Linker and Checker.
type Platform struct {
	api       tgbotapi.BotAPI // each call copies it and adds a client
	filesURL  string
	transport *http.Transport
	log       *slog.Logger
	pacer     *pacer // nil if pacing is off
	drafts    drafts
	sealer    sealer
	me        atomic.Pointer[user]

	// Only Listen uses these.
	offset         int64
	translator     translator
	menusSettled   bool
	webhookWarning sync.Once
	privacyWarning sync.Once
}

// New returns a Platform without touching the network.
func New(options Options) *Platform {
	base := strings.TrimRight(cmp.Or(options.APIURL, "https://api.telegram.org"), "/")
	// The token is escaped so that a mangled one still makes a URL, and Telegram then refuses it as a token.
	token := url.PathEscape(strings.TrimSpace(options.Token))
	p := &Platform{
		api:        tgbotapi.BotAPI{Token: token}, // the library's constructors call getMe
		filesURL:   base + "/file/bot" + token + "/",
		transport:  wire.NewTransport(),
		log:        cmp.Or(options.Log, slog.Default()),
		drafts:     drafts{enabled: options.Drafts, shown: map[bot.Chat]time.Time{}},
		translator: translator{topics: topicNames{}, sealer: sealer{token}},
		sealer:     sealer{token},
	}
	p.api.SetAPIEndpoint(strings.ReplaceAll(base, "%", "%%") + "/bot%s/%s")
	if options.SendRate > 0 {
		p.pacer = newPacer(options.SendRate)
	}
	return p
}

// Identity names the bot by the number that starts its token.
func (p *Platform) Identity() bot.Identity {
	prefix, _, _ := strings.Cut(p.api.Token, ":")
	id, _ := strconv.ParseInt(prefix, 10, 64) // Listen reports a malformed token
	return bot.Identity{Platform: "telegram", Bot: decimal(id)}
}

// PrivateChat returns user, because a private chat has the ID of its person.
func (p *Platform) PrivateChat(user string) string { return user }

// BotName returns both names that people see, as in "Lull (@lull_bot)", since
// a mention shows only the second.
func (p *Platform) BotName() string {
	me := p.me.Load()
	return me.name() + " (@" + me.Username + ")"
}

// StartLink returns a link that opens the bot's chat and sends "/start CODE".
func (p *Platform) StartLink(code string) string {
	return "https://t.me/" + p.me.Load().Username + "?start=" + url.QueryEscape(code)
}

func decimal(id int64) string { return strconv.FormatInt(id, 10) }
