// Package models chooses the model for a conversation, falls back on others, and spares
// one that is down or has asked for a pause. What it learns of each outlives a reload.
package models

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"lull/bot/contract"
)

// listedPrefix marks a conversation's choice as a model that only the server lists.
// Without it, a name that has left the configuration means the default model.
const listedPrefix = "listed:"

// Listed returns the setting for a model that the Lister names.
func Listed(name string) (setting string) { return listedPrefix + name }

// Knowledge is what the calls of one process have shown. The zero value is ready, and safe for concurrent use.
type Knowledge struct {
	mu     sync.Mutex
	states map[string]*state // by identity
}

// Set is the models of one configuration.
type Set struct {
	knowledge  *Knowledge
	configured []Model // the default model, the fallbacks, and the other choices
	fallbacks  []Model
}

// NewSet returns a configuration's models. Each keeps what was learnt of it in an earlier Set.
func (k *Knowledge) NewSet(main contract.Model, fallbacks, choices []contract.Model) *Set {
	s := &Set{knowledge: k}
	for place, client := range slices.Concat([]contract.Model{main}, fallbacks, choices) {
		s.configured = append(s.configured, k.model(client, strconv.Itoa(place)))
	}
	s.fallbacks = s.configured[1 : 1+len(fallbacks)]
	return s
}

// model knows a client that has no identity by its name and its place in the configuration.
func (k *Knowledge) model(client contract.Model, place string) Model {
	identity := place + " " + client.Name()
	if identifier, ok := client.(contract.Identifier); ok {
		identity = identifier.Identity()
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.states == nil {
		k.states = map[string]*state{}
	}
	if k.states[identity] == nil {
		k.states[identity] = &state{probing: make(chan struct{}, 1)}
	}
	return Model{client: client, state: k.states[identity]}
}

// Chosen returns the model that a conversation's setting names, or else the default one.
func (s *Set) Chosen(setting string) Model {
	name, isListed := strings.CutPrefix(setting, listedPrefix)
	if isListed && s.Lister() != nil {
		return s.knowledge.model(s.Lister().Sibling(name), listedPrefix)
	}
	i := slices.IndexFunc(s.configured, func(m Model) bool { return m.Name() == setting })
	return s.configured[max(i, 0)]
}

// Names lists the configured models, the default one first.
func (s *Set) Names() (names []string) {
	for _, m := range s.configured {
		if !slices.Contains(names, m.Name()) {
			names = append(names, m.Name())
		}
	}
	return names
}

// Lister returns the default model if its server can list others, and otherwise nil.
func (s *Set) Lister() contract.Lister {
	lister, _ := s.configured[0].client.(contract.Lister)
	return lister
}
