// Package models chooses the model for a conversation, falls back on others, and spares
// one that is down or has asked for a pause. What it learns of each outlives a reload.
package models

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"

	"lull/bot/contract"
)

// listedPrefix marks a conversation's choice as a model that only the server lists.
// Without it, a name that has left the configuration means the default model.
const listedPrefix = "listed:"

// Listed returns the setting for one of the ServerModels.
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
	if lister, lists := s.lister(); isListed && lists {
		return s.knowledge.model(lister.Sibling(name), listedPrefix)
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

func (s *Set) lister() (_ contract.Lister, lists bool) {
	lister, lists := s.configured[0].client.(contract.Lister)
	return lister, lists
}

// CanList reports whether ServerModels can work.
func (s *Set) CanList() bool {
	_, lists := s.lister()
	return lists
}

// ServerModels asks the default model's server for all that it offers.
func (s *Set) ServerModels(ctx context.Context) ([]string, error) {
	lister, lists := s.lister()
	if !lists {
		return nil, errors.ErrUnsupported
	}
	return lister.Models(ctx)
}
