package telegram

import (
	"maps"
	"math"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"lull/bot"
)

const (
	chatBurst   = 3
	privateRate = rate.Limit(1)
	groupRate   = rate.Limit(20-chatBurst) / 60 // with the burst, 20 in any minute
	sweepEvery  = 10 * time.Second
)

type pacer struct {
	mu      sync.Mutex
	overall *rate.Limiter
	chats   map[string]*rate.Limiter // only those sent to lately
	swept   time.Time
}

func newPacer(perSecond float64) *pacer {
	burst := 1 + int(min(perSecond/5, math.MaxInt16))
	return &pacer{overall: rate.NewLimiter(rate.Limit(perSecond), burst), chats: map[string]*rate.Limiter{}}
}

// Pace keeps sends within SendRate, one a second in a private chat and 20 a
// minute in a group. A group's topics share its allowance.
func (p *Platform) Pace(chat bot.Chat) time.Duration {
	if p.pacer == nil {
		return 0
	}
	return p.pacer.take(chat)
}

func (p *pacer) take(chat bot.Chat) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	if now.Sub(p.swept) >= sweepEvery { // a full limiter is no different from a new one
		maps.DeleteFunc(p.chats, func(_ string, l *rate.Limiter) bool { return l.TokensAt(now) >= chatBurst })
		p.swept = now
	}
	limiter := p.chats[chat.ID]
	if limiter == nil && chat.Group {
		limiter = rate.NewLimiter(groupRate, chatBurst)
	} else if limiter == nil {
		limiter = rate.NewLimiter(privateRate, chatBurst)
	}
	if wait := max(untilToken(p.overall, now), untilToken(limiter, now)); wait > 0 {
		return wait
	}
	p.overall.ReserveN(now, 1)
	limiter.ReserveN(now, 1)
	p.chats[chat.ID] = limiter
	return 0
}

func untilToken(l *rate.Limiter, now time.Time) time.Duration {
	return time.Duration((1 - l.TokensAt(now)) / float64(l.Limit()) * float64(time.Second))
}
