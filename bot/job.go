package bot

import (
	"context"

	"lull/bot/contract"
	"lull/internal/access"
	"lull/internal/answer"
	"lull/internal/prompt"
	"lull/internal/tool"
	"lull/internal/tool/builtin"
	"lull/store"
)

// scope is what a person's tools and commands can reach. The message is their latest.
func (a *account) scope(tx *store.Tx, s *setup, where store.Work, place store.Place, person store.Person, m contract.Message) builtin.Scope {
	const factShare = 3 // of the prompt
	who := access.Who{Person: person.ID, Chat: where.Chat, Parent: place.Parent}
	if where.Chat.Group {
		who.Scopes = tx.People.Scopes(where.Conversation, person.ID)
	}
	var uploadLimit int64
	if uploader, uploads := a.Platform.(Uploader); uploads {
		uploadLimit = uploader.UploadLimit(contract.Document)
	}
	return builtin.Scope{
		UploadLimit: uploadLimit, PicturesPerDay: s.Limits.PicturesPerDay, Painting: a.bot.painting,
		Asker: a.access(s).Asker(tx, who), Group: where.Chat.Group,
		Store: a.bot.db, Account: a.id, Conversation: where.Conversation, Person: person.ID,
		Zone: s.zoneOf(person), ReplyTo: where.Chat.Attach(m.PlatformID), FactBytes: s.answerer.PromptBytes / factShare,
		Running: m.Task, TaskInterval: s.Limits.TaskInterval, CanWatch: s.Tools.Look != nil,
		Title: place.Title, TextMemory: a.bot.textMemory,
		Reaches: func(ctx context.Context, group int64) bool { return a.reaches(ctx, person.ID, group) },
	}
}

// readJob reads what surrounds a message in its conversation. The job has no burst yet.
func (a *account) readJob(tx *store.Tx, s *setup, where store.Work, m contract.Message) (answer.Job, builtin.Scope) {
	place, person := tx.Conversations.Place(where.Conversation), tx.People.Get(a.id, m.Author)
	scope := a.scope(tx, s, where, place, person, m)
	job := answer.Job{
		Conversation: where.Conversation, Language: a.teller().LanguageOf(person), Now: tx.Now().In(scope.Zone), Model: place.Model,
		UploadLimit: scope.UploadLimit, LoadPicture: a.bot.loadPicture, Rights: rights{a, where, m},
		OfferTools: func(ctx context.Context) []tool.Tool { return scope.Offer(ctx, s.Tools) },
	}
	job.Setting = prompt.Setting{
		Platform: a.identity.Platform, BotName: place.BotName, PersonName: person.Name, Owner: scope.Owner,
		Group: where.Chat.Group, Overhears: where.Chat.Group && a.talkKept(tx, s, where.Conversation, place.Parent) > 0, Title: place.Title, TitleAuthor: place.TitleAuthor,
		Opening: place.Opening, OpeningAuthor: place.OpeningAuthor, OpeningForwarded: place.OpeningForwarded,
		SystemPrompt: s.SystemPrompt, ChatPrompt: place.Prompt, SendsFiles: scope.UploadLimit > 0, Speaks: s.Speaker != nil && scope.UploadLimit > 0,
	}
	if m.Task == 0 {
		job.Memory = tx.History.Recall(where.Conversation, s.answerer.HistoryBytes())
	} else {
		job.Memory = contract.Memory{Facts: tx.Facts.List(where.Conversation), HasTexts: len(tx.Texts.All(where.Conversation)) > 0}
		job.Overhears = false
	}
	if streamer, ok := a.Platform.(Streamer); ok {
		job.Fetch = streamer.Stream
	}
	return job, scope
}

func (b *Bot) loadPicture(id int64) (image contract.Image, found bool) {
	read := b.view(func(tx *store.Tx) { image, found = tx.Journal.Picture(id) })
	return image, read && found
}

// shelf is the answer.Shelf of a turn.
type shelf struct {
	builtin.Scope
	lease *store.Lease
}

// InView looks only if the turn has a journal, which it has once it has read a file.
func (s shelf) InView() (texts []contract.WholeText, err error) {
	if s.lease.HasJournal() {
		err = s.Store.View(func(tx *store.Tx) { texts = tx.Texts.InView(s.lease) })
	}
	return texts, err
}
