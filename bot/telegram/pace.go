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
	chatBurst       = 3
	groupSendsLimit = 20 // in any minute, the burst included
	privateRate     = rate.Limit(1)
	groupRate       = rate.Limit(groupSendsLimit-chatBurst) / 60
	overallBurst    = 200 * time.Millisecond // the sends of this long may leave at once
	sweepEvery      = 10 * time.Second
)

type pacer struct {
	mu      sync.Mutex
	overall *rate.Limiter
	chats   map[string]*rate.Limiter // only those sent to lately
	swept   time.Time
}

func newPacer(perSecond float64) *pacer {
	burst := 1 + int(min(perSecond*overallBurst.Seconds(), math.MaxInt16))
	return &pacer{
		overall: rate.NewLimiter(rate.Limit(perSecond), burst),
		chats:   map[string]*rate.Limiter{},
	}
}

// Pace keeps sends within SendRate, one a second in a private chat and 20 a
// minute in a group. A group's topics share its allowance. A chat that must
// wait uses up nothing, however often it is asked about.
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
	p.sweep(now)

	limiter := p.chats[chat.ID]
	if limiter == nil {
		limiter = newChatLimiter(chat)
	}
	if wait := max(untilToken(p.overall, now), untilToken(limiter, now)); wait > 0 {
		return wait
	}
	p.chats[chat.ID] = limiter
	p.overall.ReserveN(now, 1)
	limiter.ReserveN(now, 1)
	return 0
}

// sweep forgets full limiters, which are no different from new ones.
func (p *pacer) sweep(now time.Time) {
	if now.Sub(p.swept) < sweepEvery {
		return
	}
	p.swept = now
	maps.DeleteFunc(p.chats, func(_ string, limiter *rate.Limiter) bool {
		return limiter.TokensAt(now) >= chatBurst
	})
}

func newChatLimiter(chat bot.Chat) *rate.Limiter {
	if chat.Group {
		return rate.NewLimiter(groupRate, chatBurst)
	}
	return rate.NewLimiter(privateRate, chatBurst)
}

// untilToken is zero or less if the limiter has a token now.
func untilToken(limiter *rate.Limiter, now time.Time) time.Duration {
	missing := 1 - limiter.TokensAt(now)
	seconds := missing / float64(limiter.Limit())
	return time.Duration(seconds * float64(time.Second))
}
