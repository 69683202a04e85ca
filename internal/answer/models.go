package answer

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"lull/bot/contract"
)

// listedPrefix marks a conversation's choice as a model that only the server lists.
// Without it, a name that has left the configuration means the default model.
const listedPrefix = "listed:"

// models are the configured ones, and those that owners have chosen from the server's list.
type models struct {
	configured []*guardedModel // the model, the fallbacks, the choices
	fallbacks  []*guardedModel

	mu     sync.Mutex
	listed map[string]*guardedModel
}

func newModels(options Options) *models {
	m := &models{listed: map[string]*guardedModel{}}
	for _, model := range slices.Concat([]contract.Model{options.Model}, options.Fallbacks, options.Choices) {
		m.configured = append(m.configured, guard(model))
	}
	m.fallbacks = m.configured[1 : 1+len(options.Fallbacks)]
	return m
}

// chosen returns the model that a conversation's setting names, or else the default one.
func (m *models) chosen(setting string) *guardedModel {
	name, isListed := strings.CutPrefix(setting, listedPrefix)
	lister, lists := m.configured[0].Model.(contract.Lister)
	if isListed && lists {
		m.mu.Lock()
		defer m.mu.Unlock()
		if m.listed[name] == nil {
			m.listed[name] = guard(lister.Sibling(name))
		}
		return m.listed[name]
	}
	i := slices.IndexFunc(m.configured, func(model *guardedModel) bool { return model.Name() == setting })
	return m.configured[max(i, 0)]
}

// chain returns a conversation's model, and then the fallbacks.
func (m *models) chain(setting string) []*guardedModel {
	chain := []*guardedModel{m.chosen(setting)}
	for _, fallback := range m.fallbacks {
		if fallback != chain[0] {
			chain = append(chain, fallback)
		}
	}
	return chain
}

// ModelName returns what people call the model that a conversation's setting names.
func (a *Answerer) ModelName(setting string) string { return a.models.chosen(setting).Name() }

// CallsTools reports whether that model can use tools, as far as is known.
func (a *Answerer) CallsTools(setting string) bool {
	return !a.models.chosen(setting).look().refusesTools
}

// ModelNames lists the configured models, the default one first.
func (a *Answerer) ModelNames() (names []string) {
	for _, model := range a.models.configured {
		if !slices.Contains(names, model.Name()) {
			names = append(names, model.Name())
		}
	}
	return names
}

// ListsModels reports whether ServerModels can work.
func (a *Answerer) ListsModels() bool {
	_, lists := a.options.Model.(contract.Lister)
	return lists
}

// ServerModels asks the default model's server for all that it offers.
func (a *Answerer) ServerModels(ctx context.Context) ([]string, error) {
	lister, lists := a.options.Model.(contract.Lister)
	if !lists {
		return nil, errors.ErrUnsupported
	}
	return lister.Models(ctx)
}

// ListedModel returns the setting for one of the ServerModels.
func ListedModel(name string) (setting string) { return listedPrefix + name }
