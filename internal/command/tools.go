package command

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"lull/internal/clip"
	"lull/internal/notice"
	"lull/internal/tool"
)

// toRemove reads an argument such as "cancel 7", or the bare "7" of a slash command's option.
// Other words that end in a number must remove nothing.
func (r Request) toRemove() (id int64, asked bool) {
	number := strings.ToLower(r.Argument)
	for _, verb := range []string{"cancel", "forget", "delete", "remove", "erase"} {
		number = strings.TrimPrefix(number, verb)
	}
	id, err := strconv.ParseInt(strings.Trim(number, " #:."), 10, 64)
	return id, err == nil
}

func memory(r Request) Outcome {
	if id, asked := r.toRemove(); asked {
		return r.forgetFact(id)
	}
	facts := r.Tx.Facts.List(r.Conversation)
	if len(facts) == 0 {
		return say(notice.NoFacts.Text())
	}
	list := notice.FactList.Text()
	for _, fact := range facts {
		list = list.Then(notice.Verbatim(fmt.Sprintf("%d: %s", fact.ID, fact.Text)))
	}
	return say(list)
}

func (r Request) forgetFact(id int64) Outcome {
	if !r.mayChange() {
		return say(notice.OwnersOnly.Text())
	}
	if !r.Tx.Facts.Delete(r.Conversation, id) {
		return say(notice.NoSuchFact.Text())
	}
	return say(notice.FactErased.With(id))
}

func tools(r Request) Outcome {
	const descriptionChars = 80
	if !r.Models.Chosen(r.Tx.Conversations.Place(r.Conversation).Model).CallsTools() {
		return say(notice.NoTools.Text())
	}
	return Outcome{Later: func(ctx context.Context) Outcome {
		offered := slices.DeleteFunc(r.Offer(ctx, r.Tools), func(t tool.Tool) bool { return !t.Permits(r.Asker) })
		if len(offered) == 0 {
			return say(notice.NoTools.Text())
		}
		list := notice.ToolList.Text()
		for _, t := range offered {
			list = list.Then(notice.Verbatim(t.Name + ": " + clip.Line(t.Description, descriptionChars)))
		}
		return say(list)
	}}
}
