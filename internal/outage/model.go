package outage

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"lull/bot/contract"
	"lull/bot/failure"
)

// Client is all that the client of a model server can do.
type Client interface {
	contract.Model
	contract.Lister
	contract.Identifier
	contract.Sizer
	BaseURL() string // tells a model from one of the same name elsewhere
}

// Model is a Client whose calls go on a Record.
type Model struct {
	Client
	key    key
	record *Record
}

// Watch names the models that are configured now, and returns them wrapped so that they report
// to the record. The chain is the default model and its fallbacks. Each model must be a Client.
func (r *Record) Watch(chain, others []contract.Model) (watchedChain, watchedOthers []contract.Model) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.inUse, r.chain = nil, len(chain)
	var all []contract.Model
	for _, client := range slices.Concat(chain, others) {
		m := r.wrap(client)
		r.inUse = append(r.inUse, m)
		all = append(all, m)
	}
	return slices.Clip(all[:r.chain]), all[r.chain:]
}

func (r *Record) wrap(model contract.Model) *Model {
	client := model.(Client)
	digest := sha256.Sum256([]byte(client.BaseURL())) // the address may hold a password
	return &Model{Client: client, key: key{hex.EncodeToString(digest[:8]), client.Name()}, record: r}
}

func (m *Model) is(other *Model) bool { return m.key == other.key }

// Sibling implements contract.Lister. The sibling counts as in use until the next Watch.
func (m *Model) Sibling(name string) contract.Model {
	r := m.record
	sibling := r.wrap(m.Client.Sibling(name))
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.ContainsFunc(r.inUse, sibling.is) {
		r.inUse = append(r.inUse, sibling)
	}
	return sibling
}

// Generate implements contract.Model.
func (m *Model) Generate(ctx context.Context, prompt contract.Prompt) (contract.Answer, error) {
	progress := prompt.Progress
	prompt.Progress = func(soFar string) {
		m.record.hear(m.key)
		if progress != nil {
			progress(soFar)
		}
	}
	answer, err := m.Client.Generate(ctx, prompt)
	if ctx.Err() == nil { // a call that lull cancelled says nothing about the model
		m.note(err)
	}
	return answer, err
}

func (m *Model) note(err error) {
	if err == nil {
		m.record.succeed(m.key)
		return
	}
	cause := failure.From(err, failure.Retryable)
	if modelsFault := cause.Class == failure.Retryable || cause.Remedy == failure.OtherModel; modelsFault {
		m.record.fail(m.key, cause)
	} else {
		m.record.hear(m.key)
	}
}
