package command

import (
	"context"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"lull/internal/clip"
	"lull/internal/models"
	"lull/internal/notice"
	"lull/internal/prompt"
	"lull/internal/schedule"
	"lull/store"
)

func model(r Request) Outcome {
	names := r.Models.Names()
	choices := notice.ModelChoices.With(strings.Join(names, ", "))
	i := indexFold(names, r.Argument)
	text := notice.NoSuchModel.Text()
	switch {
	case r.Argument == "":
		text = notice.ModelIs.With(r.Models.Chosen(r.Tx.Conversations.Place(r.Conversation).Model).Name())
	case !r.mayChange():
		return say(notice.OwnersOnly.Text())
	case i > 0:
		return say(r.saveModel(r.Tx, names[i]))
	case i == 0 || r.resets():
		return say(r.saveModel(r.Tx, ""))
	}
	if r.Owner && r.Models.Lister() != nil {
		return Outcome{Later: func(ctx context.Context) Outcome { return r.browseModels(ctx, text.Then(choices)) }}
	}
	return say(text.Then(choices))
}

func indexFold(names []string, wanted string) int {
	return slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, wanted) })
}

func (r Request) saveModel(tx *store.Tx, setting string) notice.Text {
	tx.Conversations.SetModel(r.Conversation, setting)
	return notice.ModelNow.With(r.Models.Chosen(setting).Name())
}

// browseModels chooses the model that the argument names among the server's. Otherwise it lists them after a text.
func (r Request) browseModels(ctx context.Context, otherwise notice.Text) Outcome {
	const listChars = 1500
	names, err := r.Models.Lister().Models(ctx)
	if err != nil {
		return say(otherwise.Then(notice.NoModelList.Text()))
	}
	i := max(indexFold(names, r.Argument), indexFold(names, r.Argument+":latest")) // as Ollama lists its names
	if r.Argument == "" || i < 0 {
		list := strings.Join(resembling(names, r.Argument), ", ")
		return say(otherwise.Then(notice.ServerModels.With(clip.Line(list, listChars))))
	}
	var chosen notice.Text
	if r.Store.Update(func(tx *store.Tx) { chosen = r.saveModel(tx, models.Listed(names[i])) }) != nil {
		return Outcome{} // no reply could be stored either
	}
	return say(chosen)
}

// resembling narrows a list, which may have hundreds of names, to those that hold a text. If none does, it returns all.
func resembling(names []string, text string) []string {
	differs := func(name string) bool { return !strings.Contains(strings.ToLower(name), strings.ToLower(text)) }
	if alike := slices.DeleteFunc(slices.Clone(names), differs); len(alike) > 0 {
		return alike
	}
	return names
}

func instruct(r Request) Outcome {
	longest := r.PromptBytes / 2
	text, told := r.Argument, notice.PromptReplaced
	switch {
	case r.Argument == "":
		return say(r.showPrompt())
	case !r.mayChange():
		return say(notice.OwnersOnly.Text())
	case len(r.Argument) > longest:
		// The limit is in bytes, of which some alphabets take several for a character.
		share := float64(longest) / float64(len(r.Argument))
		return say(notice.PromptTooLong.With(int(math.Round(share * float64(utf8.RuneCountInString(r.Argument))))))
	case r.resets():
		text, told = "", notice.PromptReset
	case !r.Owner:
		told = notice.PromptAdded
	}
	r.Tx.Conversations.SetPrompt(r.Conversation, text)
	return say(told.Text())
}

func (r Request) showPrompt() (text notice.Text) {
	owners, chats := prompt.Instructions(r.SystemPrompt, r.Tx.Conversations.Place(r.Conversation).Prompt, r.Chat.Group, r.Owner)
	if owners != "" {
		text = text.Then(notice.PromptOfOwner.Text()).Then(notice.Verbatim(owners))
	}
	if chats != "" {
		text = text.Then(notice.PromptOfChat.Text()).Then(notice.Verbatim(chats))
	}
	if text == nil {
		text = notice.NoPrompt.Text()
	}
	return text.Then(notice.PromptHelp.Text())
}

func language(r Request) Outcome {
	var codes []string
	for _, l := range notice.Languages {
		codes = append(codes, l.Code+" ("+l.Name+")")
	}
	choices := notice.LanguageChoices.With(strings.Join(codes, ", "))
	person := r.Tx.People.Get(r.Account, r.Person)
	chosen, known := notice.Match(r.Argument)
	switch {
	case r.Argument == "":
		return say(notice.LanguageIs.Text().Then(choices))
	case r.resets():
		person.Language = ""
	case known:
		person.Language = chosen.Code
	default:
		return say(notice.NoSuchLanguage.Text().Then(choices))
	}
	r.Tx.People.SaveChoices(r.Account, person)
	return say(notice.LanguageIs.Text())
}

func timezone(r Request) Outcome {
	person := r.Tx.People.Get(r.Account, r.Person)
	zone, known := schedule.City(r.Argument)
	switch {
	case r.Argument == "":
		return say(r.zoneIs().Then(notice.ZoneHelp.Text()))
	case r.resets():
		person.Zone, r.Zone = "", r.DefaultZone
	case known:
		person.Zone, r.Zone = zone.String(), zone
	default:
		return say(notice.NoSuchZone.Text().Then(notice.ZoneHelp.Text()))
	}
	r.Tx.People.SaveChoices(r.Account, person)
	return say(r.zoneIs())
}

func (r Request) zoneIs() notice.Text {
	now := r.Tx.Now().In(r.Zone)
	return notice.ZoneIs.With(notice.Zone(now), now.Format("15:04"))
}

func usage(r Request) Outcome {
	today, month := r.Tx.Spending.Today(r.Account, r.Person), r.Tx.Spending.ThisMonth(r.Account, r.Person)
	text := notice.UsageToday.With(int(today.Replies), today.Tokens).Then(notice.UsageMonth.With(int(month.Replies), month.Tokens))
	if r.Limits.RepliesPerDay > 0 && !r.Owner {
		text = text.Then(notice.UsageLimit.With(r.Limits.RepliesPerDay))
	}
	if r.Limits.TokensPerMonth > 0 {
		text = text.Then(notice.UsageOfAll.With(r.Tx.Spending.TokensThisMonth(), r.Limits.TokensPerMonth))
	}
	return say(text)
}
