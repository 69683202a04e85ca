package models_test

import (
	"context"
	"reflect"
	"sync/atomic"
	"testing"

	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/models"
)

var (
	errDown    = &failure.Error{Class: failure.Retryable, Summary: "down", Detail: "a chat's words"}
	errRefused = &failure.Error{Class: failure.Permanent, Summary: "refused"}
)

// client is a model that has only a name. Without generate, it says hello.
type client struct {
	name     string
	generate func(contract.Prompt) (contract.Answer, error)
	calls    atomic.Int64
}

func (c *client) Name() string { return c.name }

func (c *client) Generate(_ context.Context, p contract.Prompt) (contract.Answer, error) {
	c.calls.Add(1)
	if c.generate == nil {
		return contract.Answer{Text: "Hello."}, nil
	}
	return c.generate(p)
}

func failing(err error) *client {
	return &client{name: "main", generate: func(contract.Prompt) (contract.Answer, error) { return contract.Answer{}, err }}
}

// hosted is a model with an identity, on a server that lists others.
type hosted struct {
	*client
	key string
}

func (h hosted) Identity() string                       { return h.key + " " + h.name }
func (hosted) Models(context.Context) ([]string, error) { return []string{"spare", "unlisted"}, nil }
func (h hosted) Sibling(name string) contract.Model     { return hosted{&client{name: name}, h.key} }

func named(names ...string) (all []contract.Model) {
	for _, name := range names {
		all = append(all, hosted{&client{name: name}, "key"})
	}
	return all
}

func only(c contract.Model) models.Model {
	return new(models.Knowledge).NewSet(c, nil, nil).Chosen("")
}

type slot struct{ held atomic.Bool }

func (s *slot) Free() { s.held.Store(false) }

func (s *slot) Take(ctx context.Context) bool {
	s.held.Store(ctx.Err() == nil)
	return s.held.Load()
}

func request(patient bool) models.Request {
	return models.Request{Prompt: contract.Prompt{Progress: func(string) {}}, Slot: &slot{}, Patient: patient}
}

// ask makes impatient calls, and returns the failure of the last.
func ask(t *testing.T, m models.Model, times int) (cause *failure.Error) {
	for range times {
		_, cause = m.Generate(t.Context(), request(false))
	}
	return cause
}

func askInVain(t *testing.T, m models.Model, times int) {
	t.Helper()
	if ask(t, m, times) == nil {
		t.Fatal("the model answered")
	}
}

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}
