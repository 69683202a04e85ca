package command

import (
	"context"
	"strings"

	"lull/internal/notice"
	"lull/store"
)

var listeningIs = map[store.Listening]notice.Sentence{
	store.ToMentions: notice.ListeningToMentions,
	store.ToContext:  notice.ListeningToContext,
	store.ToAll:      notice.ListeningToAll,
}

// listen answers in the group itself, so that everyone there learns of a change.
func listen(r Request) Outcome {
	wanted := store.Listening(strings.ToLower(r.Argument))
	told, known := listeningIs[wanted]
	switch {
	case !r.Chat.Group:
		return say(notice.ListenInGroups.Text())
	case !known:
		return say(listeningIs[r.Listening].Text().Then(notice.ListenHelp.Text()))
	case !r.Owner:
		return say(notice.OwnersOnly.Text())
	}
	r.Tx.Conversations.SetListening(r.Conversation, wanted)
	outcome := say(told.Text())
	if wanted != store.ToMentions {
		outcome.Later = r.warnIfDeaf
	}
	return outcome
}

func (r Request) warnIfDeaf(ctx context.Context) Outcome {
	if r.HearsAll(ctx) {
		return Outcome{}
	}
	return say(notice.CannotHearAll.Text())
}
