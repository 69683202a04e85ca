package llm

import (
	"cmp"
	"context"
	"maps"
	"sync"
	"time"
)

const (
	surveyPatience = 5 * time.Second
	profileLife    = time.Hour

	// surveyPause keeps a server that fails from being asked before every call.
	surveyPause = 10 * time.Second
)

// profile is what a server tells of a model when it is asked.
type profile struct {
	Context
	provisional  bool // the size will be known better once the model has answered
	isOllama     bool
	blind        bool // it would answer as if it had seen the pictures
	ignoresTools bool // it would answer as if none were offered

	// Ollama replaces a model's own values unless a request repeats them.
	temperature, topP *float64
}

// Context is the size of a model's context, and where that figure came from. The zero value is an unknown size.
type Context struct {
	Tokens int
	Source string
}

// survey keeps one model's profile. The server's mutex guards all but asking.
type survey struct {
	asking           sync.Mutex
	profile          profile
	askedAt, staleAt time.Time
}

// ContextTokens implements contract.Sizer.
func (c *Client) ContextTokens(ctx context.Context) int { return c.Context(ctx).Tokens }

// Context asks the server about the model, unless it has done so lately. Generate goes by what it finds.
func (c *Client) Context(ctx context.Context) Context {
	// Others wait for this result, so it must not depend on one caller's staying.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), surveyPatience)
	defer cancel()
	model := c.modelName(ctx)
	if model == "" {
		return Context{}
	}
	s, stale := c.survey(model)
	if stale {
		c.refresh(ctx, model, s)
	}
	return c.knownProfile(model).Context
}

func (s *server) survey(model string) (_ *survey, stale bool) {
	const mostProfiles = 64
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.profiles[model] == nil {
		if len(s.profiles) >= mostProfiles {
			maps.DeleteFunc(s.profiles, func(_ string, old *survey) bool { return old.isStale() })
		}
		s.profiles[model] = &survey{}
	}
	return s.profiles[model], s.profiles[model].isStale()
}

func (s *survey) isStale() bool { return !time.Now().Before(s.staleAt) }

// refresh keeps what was known if the server is down, or has unloaded the model and so cannot tell its size.
func (c *Client) refresh(ctx context.Context, model string, s *survey) {
	s.asking.Lock()
	defer s.asking.Unlock()
	if _, stale := c.survey(model); !stale {
		return
	}
	found, reached := c.askAbout(ctx, model)
	c.mu.Lock()
	defer c.mu.Unlock()
	s.askedAt = time.Now()
	if !reached {
		s.staleAt = s.askedAt.Add(surveyPause)
		return
	}
	if found.provisional {
		found.Context = cmp.Or(s.profile.Context, found.Context)
	}
	s.profile, s.staleAt = found, s.askedAt.Add(profileLife)
}

func (s *server) knownProfile(model string) profile {
	s.mu.Lock()
	defer s.mu.Unlock()
	if known := s.profiles[model]; known != nil {
		return known.profile
	}
	return profile{}
}

// doubtProfile has the server asked again: at once if it has more to tell now, and otherwise soon.
func (s *server) doubtProfile(model string, doubted bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	known := s.profiles[model]
	switch {
	case known == nil || !doubted:
	case known.profile.provisional:
		known.staleAt = known.askedAt
	default:
		known.staleAt = known.askedAt.Add(surveyPause)
	}
}
