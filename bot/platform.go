package bot

import (
	"context"
	"errors"
	"io"
	"time"
)

// Platform is a chat service. The core treats every ID as an opaque string.
//
// Methods other than Listen are called concurrently, and also in processes
// that never listen. Errors carry a class from package failure and hold
// no secret. Nothing that a platform posts, edits or drafts has a link preview,
// because the service would fetch an address that the model made up.
type Platform interface {
	// Identity needs no network and is the same in every process.
	Identity() Identity

	// Listen connects once and feeds the inbox, in order, until ctx ends or the
	// connection fails. The core calls it again, with backoff, unless the error
	// is Fatal. Nothing may be acknowledged to the service before Inbox.Receive
	// has returned nil for it. One process at a time listens.
	Listen(ctx context.Context, inbox Inbox) error

	// Render turns Markdown into messages that the service accepts. It returns
	// none only if the text has nothing to show.
	Render(markdown string) []Part

	// Send makes one try and returns the ID of the posted message, if it
	// learned one. An error without a class counts as Unsure. After an Adjust
	// error the core tries once more with Outgoing.Plain set.
	Send(ctx context.Context, out Outgoing) (id string, err error)

	// PrivateChat is a chat ID at which Send reaches a user. It needs no network.
	PrivateChat(user string) string
}

// Identity names one bot on one service.
type Identity struct {
	Platform string // lower case, such as "telegram"
	Bot      string // tells two bots of a platform apart; no secret
}

// Part is one message of a rendered reply.
type Part struct {
	Text   string
	Format string // whatever else the platform needs to send it; opaque to the core
}

// Outgoing is one try at sending a part.
type Outgoing struct {
	Part
	Chat    Chat
	Key     string // unique, at most 25 characters, and the same in every try
	ReplyTo string // the message to attach it to, if any
	Plain   bool   // leave out the formatting and ReplyTo, which were refused

	// Buttons go under the message, where the service has them.
	Buttons []Button

	// Ping is the ID of the one person whom Send names and notifies in a group,
	// even with Plain. PingName is for a service that does not supply the name.
	Ping     string
	PingName string

	// File is for Upload and Find. A message with a file has no text and no ping.
	File *Upload
}

// MovedError is what Send returns when the chat has a new ID. Nothing was sent.
type MovedError struct{ To string }

func (e *MovedError) Error() string { return "the chat has moved to " + e.To }

// Pacer is a Platform that limits how fast the bot may send.
type Pacer interface {
	// Pace returns zero and counts one send, or says how long to wait before
	// asking again and counts nothing. It does not block.
	Pace(chat Chat) time.Duration
}

// Finder is a Platform that can settle an unsure send by reading the chat.
type Finder interface {
	// Find looks for out among the bot's own messages that are newer than the
	// message after (which may be empty) and not listed in known. It returns
	// the message's ID, or "" if it is certainly absent.
	Find(ctx context.Context, out Outgoing, after string, known []string) (id string, err error)
}

// Streamer is a Platform whose messages can carry files.
type Streamer interface {
	// Stream writes a file's content to w, possibly days after it was sent. It
	// returns ErrTooLarge rather than write more than limit bytes.
	Stream(ctx context.Context, file File, limit int64, w io.Writer) error
}

// Uploader is a Platform on which the bot can send files.
type Uploader interface {
	// UploadLimit is the most bytes that a file of that kind may have. It needs no network.
	UploadLimit(kind FileKind) int64

	// Upload is Send for out.File, and can take minutes. A try that was cut off before the
	// file's end is Retryable. A Permanent error may wrap ErrTooLarge or ErrForbiddenKind.
	// With Plain, a photo or a voice note may go as an ordinary file.
	Upload(ctx context.Context, out Outgoing) (id string, err error)
}

// Remover is a Platform that can take a message of the bot's back.
type Remover interface {
	// Remove makes one try, and may be repeated. A message that is gone already
	// is no error. An error without a class counts as Retryable.
	Remove(ctx context.Context, chat Chat, id string) error
}

// Editor is a Platform that can change a message of the bot's.
type Editor interface {
	// Edit makes one try, and may be repeated. It pings nobody. It returns
	// ErrGone if the message no longer exists, and otherwise errors as Send does.
	Edit(ctx context.Context, id string, out Outgoing) error
}

// draftEditor is a Platform on which a draft can be a real message.
type draftEditor interface {
	Finder
	Editor
	Remover
}

// ErrGone is what Editor returns for a message that has been deleted.
var ErrGone = errors.New("the message is gone")

// Namer is a Platform on which the bot has a name.
type Namer interface {
	// BotName is what people call the bot. It is called only once Listen has called Inbox.Connected.
	BotName() string
}

// Scoper is a Platform on which a person's Scopes, such as their roles, can change without an event.
type Scoper interface {
	// Scopes returns what a message of the person's in that group would carry now.
	// Someone who has left has none. After an error, the core goes by their newest message.
	Scopes(ctx context.Context, chat Chat, person string) ([]string, error)
}

// Doorkeeper is a Platform that can tell who is in a group now.
type Doorkeeper interface {
	// IsMember reports whether the service shows the person as a member of the
	// group who can see that chat. After an error it is not known.
	IsMember(ctx context.Context, chat Chat, person string) (bool, error)
}

// Listener is a Platform that may keep from the bot a group's messages that are not addressed to it.
type Listener interface {
	// HearsAll asks the service, and is false only if that says that it keeps them back.
	HearsAll(ctx context.Context, chat Chat) bool
}

// Typist is a Platform that can show the bot as typing.
type Typist interface {
	// Typing returns when to call it again. An error ends the calls for that turn.
	Typing(ctx context.Context, chat Chat) (again time.Duration, err error)
}

// Drafter is a Platform that can show a reply while it is being written.
type Drafter interface {
	// Draft is called about once a second with all the Markdown so far. An
	// error, such as errors.ErrUnsupported, ends the calls for that turn.
	Draft(ctx context.Context, chat Chat, markdown string) error
}

// Discarder is a Platform that wants to know when a reply in the making is given up.
type Discarder interface {
	// Discarded takes back whatever the chat was shown of the reply.
	Discarded(ctx context.Context, chat Chat)
}

// Linker is a Platform on which a link can send "/start CODE".
type Linker interface {
	// StartLink is called only after Inbox.Connected.
	StartLink(code string) string
}

// Checker is a Platform that can examine its own set-up.
type Checker interface {
	// Check must not disturb a process that is listening.
	Check(ctx context.Context) []Finding
}

// Finding is the result of one check.
type Finding struct {
	Subject string // such as "telegram token"
	Detail  string // what was seen
	Fix     string // empty if the check passed
	Failed  bool   // lull cannot work until the fix is made; otherwise Fix is advice
}
