package bot

import (
	"cmp"
	"log/slog"
	"maps"
	"time"

	"lull/bot/contract"
	"lull/internal/answer"
	"lull/internal/command"
	"lull/internal/schedule"
	"lull/internal/tool"
	"lull/store"
)

// Options configure a Bot. The rules for windows and leases belong to the Store.
type Options struct {
	Store       *store.Store
	Attachments []Attachment

	Model       Model
	Fallbacks   []Model              // tried in turn when a model fails
	Choices     []Model              // offered by /model, beside the others
	Transcriber contract.Transcriber // nil if voice notes cannot be read
	Speaker     contract.Speaker     // nil if answers cannot be spoken
	Tools       *tool.Kit            // for lull's own command line; nil offers none

	SystemPrompt string
	PromptTokens int // the size that history is trimmed to fit; 0 means 3,072
	ReplyTokens  int // unless 0, a Model that is a contract.Sizer gets prompts that leave so much of its context free, whatever PromptTokens is
	GroupContext int // how many recent group messages the model may overhear
	Concurrency  int // model calls at a time; 0 means 1
	Limits       contract.Limits
	Crossed      Crossed

	// Zone is the time zone of people who have set none. Nil means the machine's.
	Zone *time.Location

	// Language is that of lull's own sentences, for people who have chosen none
	// and whose platform gives no hint. Empty means English.
	Language string

	RetrySchedule   []time.Duration
	ShutdownTimeout time.Duration
	Retention       time.Duration // how long history is kept; 0 means for ever

	Log       *slog.Logger // nil means slog.Default
	Heartbeat func()       // unless nil, called about once a second while the ticker loop is alive

	// Health, unless nil, gives the first lines of /status in a language.
	Health func(language string) []string

	// Reload, unless nil, is what /reload does. It returns the settings that must wait for a restart.
	Reload func() (needRestart []string, err error)
}

// Crossed says what follows from a message that was begun before the last reply appeared.
// In a group, the model may answer such a message although it has no mention.
type Crossed int

// The choices.
const (
	// ReplaceCrossed lets the model take the reply back in a private chat, if the
	// platform is a Remover, and answer the whole burst again.
	ReplaceCrossed Crossed = iota

	// KeepCrossed lets the reply stand.
	KeepCrossed
)

// Attachment is a Platform and the rules that hold on it.
type Attachment struct {
	Platform Platform
	Allow    []string // IDs of users, chats or a Message's Scopes, or "everyone"
	Owners   []string // user IDs

	// ResendUnsure sends an answer again when it may not have arrived and the
	// platform is no Finder. Otherwise that makes a dead letter.
	ResendUnsure bool

	// EditDrafts shows a slow answer as a message that is edited while it grows.
	// The platform must be a Finder, an Editor and a Remover.
	EditDrafts bool
}

// setup is one snapshot of the options. A turn, a delivery or a batch of events
// keeps the one that it began with, whatever is reloaded meanwhile.
type setup struct {
	Options
	answerer    *answer.Answerer
	attachments map[Identity]Attachment
}

const defaultPromptTokens = 3072

func (o Options) tools() *tool.Kit { return cmp.Or(o.Tools, &tool.Kit{}) }

// newSetup adds the options' attachments to those given, or replaces them.
func (b *Bot) newSetup(options Options, attachments map[Identity]Attachment) *setup {
	s := &setup{Options: options, attachments: attachments}
	s.Tools, s.Zone = options.tools(), cmp.Or(options.Zone, time.Local)
	for _, attachment := range options.Attachments {
		s.attachments[attachment.Platform.Identity()] = attachment
	}
	s.answerer = &answer.Answerer{
		Models: b.models.NewSet(s.Model, s.Fallbacks, s.Choices), Transcriber: s.Transcriber, Resources: b.resources,
		PromptBytes: cmp.Or(s.PromptTokens, defaultPromptTokens) * contract.BytesPerToken, ReplyTokens: s.ReplyTokens, FileBytes: s.Limits.FileBytes,
		MaxSteps: s.Tools.MaxSteps, ToolTimeout: s.Tools.Timeout,
		Warn: b.warn, Retried: b.stats.Retried,
	}
	return s
}

// Reconfigure replaces the options of a Bot that may be running. Running turns
// go on with the old ones. What is known of each model stays. So do the Store, the Log
// and the platforms themselves, each of which takes its rules from the Attachment that has its Identity.
func (b *Bot) Reconfigure(options Options) {
	b.current.Store(b.newSetup(options, maps.Clone(b.setup().attachments)))
	b.accessChanged.Store(true)
	b.turns.setSlots(options.Concurrency)
	b.ticker.Wake()
}

func (b *Bot) setup() *setup { return b.current.Load() }

func (s *setup) zoneOf(p store.Person) *time.Location {
	if p.Zone == "" {
		return s.Zone
	}
	zone, _ := schedule.Zone(p.Zone)
	return cmp.Or(zone, s.Zone)
}

// Commands lists the chat commands.
func Commands() []Command { return command.Menu() }
