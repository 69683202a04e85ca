package bot

import (
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// throttle keeps lasting trouble from flooding the log.
type throttle struct {
	mu       sync.Mutex
	limiters map[string]*rate.Limiter
}

func (t *throttle) allow(message string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.limiters == nil {
		t.limiters = map[string]*rate.Limiter{}
	}
	if t.limiters[message] == nil {
		t.limiters[message] = rate.NewLimiter(rate.Every(5*time.Minute), 3)
	}
	return t.limiters[message].Allow()
}

// warn logs a message a few times, and then once in five minutes.
func (b *Bot) warn(message string, attributes ...any) {
	if b.warnings.allow(message) {
		b.log.Warn(message, attributes...)
	}
}
