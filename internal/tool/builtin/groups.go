package builtin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"lull/internal/tool"
	"lull/store"
)

// From a private chat, a person can reach the lists of their groups, and add to the facts there. Nothing else crosses between chats.

// errNoSuchGroup is the same for a group that is out of reach, so that it tells nothing about one.
var errNoSuchGroup = errors.New("no one group of that title is within reach; the lists show their groups' titles; if several have it, add #1 for the oldest, or #2; leave chat out for this chat")

func (s Scope) chatParameter() string {
	if s.Group {
		return ""
	}
	return `,"chat":{"type":"string","description":"Only for a group: its title"}`
}

func (s Scope) namesOtherChat(a arguments) bool {
	title := oneLine(a.Chat)
	return title != "" && !strings.EqualFold(title, s.Title)
}

// groups lists those that the person may be able to reach from here. Those that share a title get numbers, the oldest first.
func (s Scope) groups(people store.People) []store.Group {
	if s.Group {
		return nil
	}
	groups := people.GroupsOf(s.Account, s.Person)
	namesakes := map[string][]*store.Group{}
	for i, g := range slices.Backward(groups) {
		title := strings.ToLower(g.Title)
		namesakes[title] = append(namesakes[title], &groups[i])
	}
	for _, same := range namesakes {
		for i := 0; len(same) > 1 && i < len(same); i++ {
			same[i].Title += fmt.Sprintf(" #%d", i+1)
		}
	}
	return groups
}

func (s Scope) findGroup(people store.People, title string) (store.Group, error) {
	groups := s.groups(people)
	i := choose(groups, func(g store.Group) string { return g.Title }, title)
	if i < 0 {
		return store.Group{}, errNoSuchGroup
	}
	return groups[i], nil
}

func (s Scope) lookUpGroup(title string) (group store.Group, err error) {
	if unread := s.Store.View(func(tx *store.Tx) { group, err = s.findGroup(tx.People, title) }); unread != nil {
		return group, unread
	}
	return group, err
}

// checkChat asks the platform about the group that a call names, which the transaction of a change cannot do.
func (s Scope) checkChat(ctx context.Context, call tool.Call) error {
	a, err := decode(call.Arguments)
	if err != nil || !s.namesOtherChat(a) {
		return err
	}
	group, err := s.lookUpGroup(a.Chat)
	if err == nil && !s.Reaches(ctx, group.Conversation) {
		return errNoSuchGroup
	}
	return err
}

// inChat makes a change in the chat that a call names, once checkChat has passed it.
func (s Scope) inChat(people store.People, a arguments, change func(there Scope) Outcome) Outcome {
	if !s.namesOtherChat(a) {
		return change(s)
	}
	group, err := s.findGroup(people, a.Chat)
	if err != nil {
		return failed(err.Error())
	}
	s.Conversation, s.otherTitle = group.Conversation, group.Title
	return change(s)
}

// choose returns the index of the first thing with that name in any case, or else of the only one whose name holds it, or else -1.
func choose[T any](things []T, nameOf func(T) string, name string) int {
	name = strings.ToLower(oneLine(name))
	if i := slices.IndexFunc(things, func(t T) bool { return strings.ToLower(nameOf(t)) == name }); i >= 0 {
		return i
	}
	holds := func(t T) bool { return strings.Contains(strings.ToLower(nameOf(t)), name) }
	i := slices.IndexFunc(things, holds)
	if i < 0 || slices.ContainsFunc(things[i+1:], holds) {
		return -1
	}
	return i
}
