package discord

import (
	"maps"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const everyRoute = ""

// Rate and burst add up to Discord's 50 requests in any one second.
const (
	overallRate  = 35
	overallBurst = 15
	requestGap   = time.Second / overallRate
)

// How much of the burst these requests leave alone, so that they never delay a send.
const (
	typingHeadroom  = 3
	catchUpHeadroom = 7 // in channels where nobody waits
)

// limits remembers only the routes that are used up. Requests to one chat go
// out one by one, so each response says in time when the next must wait.
type limits struct {
	overall *rate.Limiter

	mu    sync.Mutex
	until map[string]time.Time
}

func newLimits() *limits {
	return &limits{overall: rate.NewLimiter(overallRate, overallBurst), until: map[string]time.Time{}}
}

// route names a rate limit. Discord counts by channel or server, not by message or member.
func route(method, path string) string {
	const named = 3 // as in channels/ID/messages
	path, _, _ = strings.Cut(path, "?")
	segments := strings.Split(path, "/")
	if len(segments) > named {
		segments = append(segments[:named], "*")
	}
	return method + " " + strings.Join(segments, "/")
}

func (l *limits) pause(route string, d time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	if end := now.Add(d); end.After(l.until[route]) {
		l.until[route] = end
	}
	maps.DeleteFunc(l.until, func(_ string, end time.Time) bool { return !end.After(now) })
}

func (l *limits) paused(route string) time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	return max(time.Until(l.until[route]), time.Until(l.until[everyRoute]), 0)
}

// take counts one request, or says how long to wait.
func (l *limits) take(route string) time.Duration {
	if pause := l.paused(route); pause > 0 {
		return pause
	}
	if !l.overall.Allow() {
		return requestGap
	}
	return 0
}

// canSpare reports whether, after one more request, headroom further ones could still go at once.
func (l *limits) canSpare(headroom float64) bool { return l.overall.Tokens() > headroom }
