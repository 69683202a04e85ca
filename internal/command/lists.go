package command

import (
	"context"
	"fmt"

	"lull/internal/notice"
	"lull/internal/tool/builtin"
)

func lists(r Request) Outcome {
	if addition := r.named(); addition != 0 {
		return removed(r.Tx.Lists.Undo(r.Account, r.Person, addition))
	}
	if id, asked := r.toRemove(); asked {
		return removed(r.Tx.Lists.Remove(r.Conversation, id))
	}
	return Outcome{Later: func(ctx context.Context) Outcome { // the platform is asked about the person's groups
		all, err := r.Lists(ctx)
		if err != nil {
			return Outcome{} // no reply could be stored either
		}
		return say(wordLists(all))
	}}
}

func removed(found bool) Outcome {
	if !found {
		return say(notice.NoSuchItem.Text())
	}
	return say(notice.TakenOff.Text())
}

// wordLists numbers only this chat's own items, since only those can be removed by a command here.
func wordLists(all []builtin.List) notice.Text {
	if len(all) == 0 {
		return notice.NoLists.Text()
	}
	text := notice.ListOfLists.Text()
	for _, list := range all {
		text = text.Then(notice.Verbatim("\n" + list.Heading()))
		for _, item := range list.Items {
			line := "• " + item.Text
			if list.IsOwn() {
				line = fmt.Sprintf("%d: %s", item.ID, item.Text)
			}
			text = text.Then(notice.Verbatim(line))
		}
	}
	return text
}
