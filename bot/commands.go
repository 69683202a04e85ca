package bot

import (
	"context"
	"fmt"
	"time"

	"lull/internal/command"
	"lull/internal/pause"
	"lull/internal/tell"
	"lull/store"
)

// unfinishedCommand is what is left of a command that needs the network, or the database unlocked.
type unfinishedCommand struct {
	to    tell.Audience
	later func(context.Context) command.Outcome
}

// obey carries a command out in the transaction that stores its message's key, so that a repeat does nothing.
func (in *intake) obey(named *command.Command, argument string, m Message) {
	tx, a := in.tx, in.account
	conversation := in.open(m.Chat)
	if !tx.Messages.KeepKey(conversation, m.stored()) {
		return
	}
	in.meet(m)
	tx.Replies.EndCrossing(conversation)
	person := tx.People.Get(a.id, m.Author)
	scope := a.scope(tx, in.setup, store.Work{Conversation: conversation, Chat: m.Chat}, tx.Conversations.Place(conversation), person, m.stored())
	outcome := named.Run(command.Request{
		Scope: scope, Setup: in.bot.commandSetup(in.setup), Tx: tx, Chat: m.Chat,
		Message: m.stored(), Argument: argument, Language: a.teller().LanguageOf(person), StartLink: a.startLink,
		Listening: a.listening(tx, in.setup, conversation, m.Parent),
		HearsAll:  func(ctx context.Context) bool { return a.hearsAll(ctx, m.Chat) },
	})
	to := a.teller().Audience(tx, conversation, m.Author) // after the command, which may have changed the language
	a.report(tx, to, outcome)
	if outcome.Later != nil {
		in.unfinished = append(in.unfinished, unfinishedCommand{to, outcome.Later})
	}
	a.held.dropFor(named, m)
	in.obeyed = true
	in.checkTurn(conversation)
}

func (a *account) report(tx *store.Tx, to tell.Audience, outcome command.Outcome) {
	if outcome.Private != nil {
		a.teller().InPrivate(tx, to.Person).Tell(tx, outcome.Private)
	}
	to.Tell(tx, outcome.Reply)
}

func (b *Bot) commandSetup(s *setup) command.Setup {
	health := s.Health
	if health == nil {
		health = b.platformStates
	}
	return command.Setup{
		Models: s.answerer.Models, Tools: s.Tools, Limits: s.Limits, SystemPrompt: s.SystemPrompt, PromptBytes: s.answerer.PromptBytes,
		Speaks: s.Speaker != nil, DefaultZone: s.Zone, Health: health, Reload: s.Reload,
	}
}

func (b *Bot) platformStates(string) (lines []string) {
	for _, p := range b.Stats().Platforms {
		lines = append(lines, fmt.Sprintf("%s: %s", p.Platform, p.State))
	}
	return lines
}

// finishCommands waits briefly, so that a quick command takes effect before the
// next message, while a server that hangs does not stop the listening.
func (in *inbox) finishCommands(unfinished []unfinishedCommand) {
	const brief, longest = 500 * time.Millisecond, 20 * time.Second
	if len(unfinished) == 0 {
		return
	}
	b := in.bot
	ctx, done := context.WithTimeout(b.serving, longest)
	b.spawn(func() {
		defer done()
		for _, c := range unfinished {
			outcome := c.later(ctx)
			b.persist(b.serving, func(tx *store.Tx) { in.account.report(tx, c.to, outcome) })
			b.ticker.Wake()
		}
	})
	pause.Sleep(ctx, brief)
}
