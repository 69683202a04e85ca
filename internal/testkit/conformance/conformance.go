// Package conformance tests an adapter against the contract of bot.Platform.
package conformance

import (
	"context"
	"testing"
	"time"

	"lull/bot"
	"lull/internal/crash"
)

// patience bounds each wait, so that a broken adapter fails instead of hanging.
const patience = 30 * time.Second

// Harness is an adapter and the far side of it. A check that needs an optional
// ability, of the harness or of the platform, is skipped without it.
type Harness interface {
	// Platform returns the same adapter each time.
	Platform() bot.Platform
	// Say has one person write in a private chat. It is called only after Connected.
	Say(text string)
	// Posts returns the text of the bot's messages as they stand now, oldest first.
	Posts() []string
}

// Groups is a Harness whose platform has groups and other bots.
type Groups interface {
	// SayInGroup has a person write in a group, after a mention of the bot if asked.
	SayInGroup(text string, mention bool)
	// SayAsBot has another bot write in that group, after a mention of the bot.
	SayAsBot(text string)
}

// Members is a Groups whose platform knows who is in a group.
type Members interface {
	// ShareInGroup has the person of SayInGroup send a document there, without a mention.
	ShareInGroup(name string, content []byte)
	// LeaveGroup has that person leave.
	LeaveGroup()
	// WithholdTalk has the service say that it gives the bot only what is addressed to it.
	WithholdTalk()
}

// Pings is a Groups whose platform can notify a person.
type Pings interface {
	// Notified returns the IDs of the people whom a message of the bot's mentions with a notification.
	Notified(id string) []string
}

// Remote is a Harness whose platform is a service across a network.
type Remote interface {
	// Secret is the token, which no error may show.
	Secret() string
	// MaxLength is the most characters that a message may have.
	MaxLength() int
	// FailNextSend applies to the next message that the bot posts, and no other.
	FailNextSend(Fault)
	// Previews counts the sends and edits for which the service would have fetched an address.
	Previews() int
	// GoOffline refuses connections from now on. Nothing has connected yet.
	GoOffline()
	// RevokeToken refuses the token from now on. Nothing has connected yet.
	RevokeToken()
}

// Changes is a Remote whose platform can remove and edit the bot's messages.
type Changes interface {
	// DeleteByHand has a person delete a message of the bot's in the private chat.
	DeleteByHand(id string)
	// FailNextRemoval applies to the next removal that the bot asks for, and no other.
	FailNextRemoval(Fault)
	// FailNextEdit applies to the next edit that the bot asks for, and no other.
	FailNextEdit(Fault)
}

// Buttons is a Harness whose platform shows buttons.
type Buttons interface {
	// Labels returns the buttons under a message of the bot's, in order.
	Labels(id string) []string
	// Press has the person of the private chat press one of those buttons.
	Press(id, label string)
	// Restart returns the adapter of a new process, which knows nothing of what was sent.
	Restart() bot.Platform
}

// Reactions is a Harness whose platform lets people put an emoji on a message.
type Reactions interface {
	// React has the person of the private chat put one on a message of the bot's.
	React(id string)
	// Unreact has them take it off again.
	Unreact(id string)
}

// Files is a Harness whose platform's messages can carry files.
type Files interface {
	// SendFile has the person of the private chat send a document.
	SendFile(name string, content []byte)
}

// Uploads is a Harness whose platform lets the bot send files.
type Uploads interface {
	// Uploaded returns the file of a message of the bot's, as far as the far side knows it.
	Uploaded(id string) bot.Upload
	// FailNextUpload applies to the next document that the bot sends, and no other.
	FailNextUpload(Fault)
	// CutNextUpload hangs up on the next upload without reading its body.
	CutNextUpload()
}

// Forwards is a Harness whose platform lets people pass a message on.
type Forwards interface {
	// Forward has the person of the private chat forward a stranger's text.
	Forward(text string)
}

// Fault is a way for a send, a removal or an edit to go wrong.
type Fault int

// The faults.
const (
	RateLimited      Fault = iota // not done; the service asks for a pause
	Refused                       // not done; the bot is not allowed to
	AcceptThenHangUp              // done, but the connection closes without a response
	BadGateway                    // not done; a proxy answers 502
	TooLarge                      // not done; a proxy answers 413 to an upload
	NoFilesHere                   // not done; the bot may send only text
)

// Run runs each check on a fresh harness.
func Run(t *testing.T, newHarness func(t *testing.T) Harness) {
	for _, check := range []struct {
		name string
		run  func(*testing.T, Harness)
	}{
		{"identity", checkIdentity},
		{"burst keeps its order", checkBurst},
		{"failed receive loses nothing", checkRedelivery},
		{"mentions", checkMentions},
		{"a group's other talk has its files", checkSharedFile},
		{"withheld talk is known of", checkListener},
		{"members are told from those who left", checkDoorkeeper},
		{"bots are dropped", checkBots},
		{"only forwards are marked", checkForwards},
		{"rendered parts can be sent", checkRender},
		{"no link has a preview", checkPreviews},
		{"send verdicts", checkVerdicts},
		{"unsure sends are found", checkFinder},
		{"removal can be repeated", checkRemoval},
		{"removal of a deleted message", checkRemovalOfDeleted},
		{"removal verdicts", checkRemovalVerdicts},
		{"edit can be repeated", checkEdit},
		{"edit of a deleted message", checkEditOfDeleted},
		{"edit verdicts", checkEditVerdicts},
		{"buttons send their commands", checkButtons},
		{"buttons outlast a restart", checkOldButtons},
		{"a ping notifies one person", checkPing},
		{"a press carries only a button's command", checkForeignPress},
		{"reactions keep their order", checkReactions},
		{"failed receive loses no reaction", checkRefusedReaction},
		{"files are streamed", checkStream},
		{"uploads arrive as their kind", checkUpload},
		{"upload verdicts", checkUploadVerdicts},
		{"unsure uploads are found", checkUploadFinder},
		{"the bot has a name", checkName},
		{"offline", checkOffline},
		{"revoked token", checkRevoked},
	} {
		t.Run(check.name, func(t *testing.T) { check.run(t, newHarness(t)) })
	}
}

// Listen runs the platform's Listen and waits until it has connected. The
// function returned, which also runs when the test ends, cancels it and waits.
func Listen(t *testing.T, platform bot.Platform, inbox *Inbox) (stop func()) {
	t.Helper()
	return ListenThrough(t, platform, inbox, inbox)
}

// ListenThrough is Listen for an inbox that the platform sees through a wrapper.
func ListenThrough(t *testing.T, platform bot.Platform, wrapper bot.Inbox, inbox *Inbox) (stop func()) {
	t.Helper()
	before := inbox.Connections()
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan struct{})
	go crash.Guarded(func() {
		defer close(ended)
		if err := platform.Listen(ctx, wrapper); ctx.Err() == nil {
			t.Logf("Listen ended: %v", err)
		}
	})()
	stop = func() {
		cancel()
		select {
		case <-ended:
		case <-time.After(patience):
			t.Fatal("Listen outlived its context")
		}
	}
	t.Cleanup(stop)
	inbox.await(t, "Connected", func() bool { return inbox.connections > before })
	return stop
}

func need[Ability any](t *testing.T, from any) Ability {
	t.Helper()
	ability, ok := from.(Ability)
	if !ok {
		t.Skip("does not apply to this platform")
	}
	return ability
}
