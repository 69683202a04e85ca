package builtin

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"lull/bot/contract"
	"lull/internal/clip"
	"lull/internal/notice"
	"lull/internal/tool"
	"lull/store"
)

const (
	maxItems     = 500 // on all of a chat's lists
	maxItemChars = 200
	maxListChars = 60   // of its name
	maxEchoBytes = 1500 // of the list as a change has left it
)

func (s Scope) listTool() tool.Tool {
	const texts = `{"type":"array","items":{"type":"string"}}`
	return tool.Tool{
		ToolSpec: contract.ToolSpec{
			Name: "use_list", Description: "Show or change a list, such as shopping. With no name, shows all.",
			Parameters: `{"type":"object","properties":{"name":{"type":"string"},"add":` + texts + `,"remove":` + texts + s.chatParameter() + `}}`,
		},
		Run: s.showLists, Check: s.checkList, Question: askToChangeList, Narrow: s.narrowListTool,
	}
}

func (s Scope) narrowListTool(t *tool.Tool, arguments string) {
	a, _ := decode(arguments) // Check refuses what cannot be decoded
	if len(a.Add)+len(a.Remove) == 0 {
		return
	}
	t.Effect, t.Local = true, true
	t.UndoneBy = func(_ string, later contract.Call) bool { return later.Tool == t.Name }
	t.Keeps = func(string) string { return a.Name + " " + strings.Join(a.Add, " ") }
	if len(a.Remove) > 0 || s.namesOtherChat(a) { // no undo takes back what a group has read
		t.Confirm = tool.AfterForeign
	}
	t.Shared = s.namesOtherChat(a) && len(a.Add) == 0
}

// checkList keeps a change in private from starting a second list beside a group's, which the group would never see.
func (s Scope) checkList(ctx context.Context, call tool.Call) error {
	a, err := decode(call.Arguments)
	if err != nil || s.Group || s.namesOtherChat(a) || len(a.Add)+len(a.Remove) == 0 {
		return s.checkChat(ctx, call)
	}
	lists, err := s.Lists(ctx) // this chat's own come first
	i := slices.IndexFunc(lists, func(l List) bool { return listKey(l.name) == listKey(a.Name) })
	if i >= 0 && !lists[i].IsOwn() {
		return fmt.Errorf("nothing was changed, since that list is a group's; call again with chat %q, or with another name for a private list", lists[i].group)
	}
	return err
}

func askToChangeList(call tool.Call) (question notice.Text, _ error) {
	a, err := decode(call.Arguments)
	list := tool.Visible(placed(a.Name, a.Chat))
	if len(a.Remove) > 0 {
		question = notice.AskToTakeOff.With(list, tool.Visible(strings.Join(a.Remove, ", ")))
	}
	if len(a.Add) > 0 {
		question = question.Then(notice.AskToAdd.With(list, tool.Visible(strings.Join(a.Add, ", "))))
	}
	return question, err
}

// placed names a list with its group, if it is another chat's.
func placed(list, group string) string {
	if group == "" {
		return list
	}
	return list + " (" + group + ")"
}

// listKey is the same for the ways in which a model names one list.
func listKey(name string) string {
	return strings.TrimSuffix(strings.ToLower(oneLine(name)), " list")
}

func onList(all []store.Item, name string) []store.Item {
	return slices.DeleteFunc(slices.Clone(all), func(item store.Item) bool { return listKey(item.List) != listKey(name) })
}

func (s Scope) changeList(lists store.Lists, a arguments) Outcome {
	all := lists.Items(s.Conversation)
	name := oneLine(a.Name)
	isLong := func(text string) bool { return utf8.RuneCountInString(text) > maxItemChars }
	switch {
	case name == "" || utf8.RuneCountInString(name) > maxListChars:
		return failed(fmt.Sprintf("give the list a name of at most %d characters", maxListChars))
	case slices.ContainsFunc(a.Add, isLong):
		return failed(fmt.Sprintf("an item can have %d characters", maxItemChars))
	}
	list := onList(all, name)
	if len(list) > 0 {
		name = list[0].List
	}
	list, taken, missing := takeOff(list, a.Remove)
	var added []store.Item
	for _, text := range a.Add {
		if !slices.ContainsFunc(slices.Concat(list, added), func(item store.Item) bool { return strings.EqualFold(item.Text, text) }) {
			added = append(added, store.Item{List: name, Text: text, Author: s.Person, Foreign: s.afterForeignText})
		}
	}
	if len(all)+len(added)-len(taken) > maxItems {
		return failed(fmt.Sprintf("a chat's lists can hold %d items; remove some first", maxItems))
	}
	for _, item := range taken {
		lists.Remove(s.Conversation, item.ID)
	}
	outcome := describeLists([]List{{name, s.otherTitle, append(list, added...)}})
	if len(missing) > 0 {
		outcome.Result = "Not removed, since no one item matches: " + strings.Join(missing, "; ") + "\n" + outcome.Result
	}
	outcome.Result = clip.Middle(outcome.Result, maxEchoBytes)
	if len(added) > 0 {
		outcome.Told = notice.AddedToList.With(placed(name, s.otherTitle), strings.Join(textsOf(added), ", "))
		outcome.Undo = Undo{"lists", lists.Add(s.Conversation, added)}
	}
	return outcome
}

// takeOff returns what is left, what is taken, and the texts that named no item. Words of an item name it too, but a part of a word does not: "ham" is not "shampoo".
func takeOff(list []store.Item, texts []string) (left, taken []store.Item, missing []string) {
	for _, text := range texts {
		named := slices.DeleteFunc(slices.Clone(list), func(item store.Item) bool {
			return !strings.Contains(" "+strings.ToLower(item.Text)+" ", " "+strings.ToLower(text)+" ")
		})
		i := choose(named, func(item store.Item) string { return item.Text }, text)
		if i < 0 {
			missing = append(missing, text)
			continue
		}
		taken = append(taken, named[i])
		list = slices.DeleteFunc(list, func(item store.Item) bool { return item == named[i] })
	}
	return list, taken, missing
}

func textsOf(list []store.Item) (texts []string) {
	for _, item := range list {
		texts = append(texts, item.Text)
	}
	return texts
}

// List is one with its items.
type List struct {
	name, group string // the group is empty for this chat's own
	Items       []store.Item
}

// Heading names the list.
func (l List) Heading() string { return placed(l.name, l.group) }

// IsOwn reports whether the list belongs to the chat in which it is shown.
func (l List) IsOwn() bool { return l.group == "" }

// Lists returns this chat's, and in a private chat also those of the groups that the person can reach.
func (s Scope) Lists(ctx context.Context) (lists []List, _ error) {
	chats, items := []store.Group{{Conversation: s.Conversation}}, map[int64][]store.Item{}
	err := s.Store.View(func(tx *store.Tx) {
		chats = append(chats[:1], s.groups(tx.People)...)
		for _, chat := range chats {
			items[chat.Conversation] = tx.Lists.Items(chat.Conversation)
		}
	})
	for i, chat := range chats {
		left := items[chat.Conversation]
		if len(left) == 0 || i > 0 && !s.Reaches(ctx, chat.Conversation) {
			continue
		}
		for len(left) > 0 {
			name := left[0].List
			lists = append(lists, List{name, chat.Title, onList(left, name)})
			left = slices.DeleteFunc(left, func(item store.Item) bool { return listKey(item.List) == listKey(name) })
		}
	}
	return lists, err
}

// showLists falls back on all lists, since the model may have guessed the name.
func (s Scope) showLists(ctx context.Context, call tool.Call) (tool.Result, error) {
	a, _ := decode(call.Arguments) // Check has passed them
	lists, err := s.Lists(ctx)
	if s.namesOtherChat(a) {
		group, _ := s.lookUpGroup(a.Chat)
		lists = slices.DeleteFunc(lists, func(l List) bool { return l.group != group.Title })
	}
	if named := slices.DeleteFunc(slices.Clone(lists), func(l List) bool { return listKey(l.name) != listKey(a.Name) }); len(named) > 0 {
		lists = named
	}
	shown := describeLists(lists)
	result := tool.Result{Text: cmp.Or(shown.Result, "There are no lists."), Authors: shown.Authors}
	if shown.Foreign {
		result.Origin = contract.FromCopy
	}
	return result, err
}

func describeLists(lists []List) (o Outcome) {
	var lines []string
	for _, l := range lists {
		heading := fmt.Sprintf("List %q", l.name)
		if !l.IsOwn() {
			heading += fmt.Sprintf(" of chat %q", l.group)
		}
		lines = append(lines, heading+": "+cmp.Or(strings.Join(textsOf(l.Items), "; "), "empty"))
		for _, item := range l.Items {
			o.Foreign = o.Foreign || item.Foreign
			if !slices.Contains(o.Authors, item.Author) {
				o.Authors = append(o.Authors, item.Author)
			}
		}
	}
	o.Result = strings.Join(lines, "\n")
	return o
}
