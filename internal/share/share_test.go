package share

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// A script's steps are "Ga1", in which person a of chat G asks for one unit, "Ga1:4" for four,
// and "-Ga1", which gives it back or gives up. The digit only tells a person's requests apart.
func TestPoolHandsOutInTurn(t *testing.T) {
	tests := []struct {
		name         string
		size         int64
		script, want string
	}{
		{"the longest wait goes first", 1, "Aa1 Bb1 Cc1 -Aa1 -Bb1", "Aa1 Bb1 Cc1"},
		{"a chat goes behind those that came while it was served", 1, "Ga1 Ga2 Ga3 Bb1 -Ga1 -Bb1", "Ga1 Bb1 Ga2"},
		{"a group's people together get one chat's turns", 1, "Ga1 Gb1 Gc1 Dd1 Dd2 -Ga1 -Dd1 -Gb1 -Dd2", "Ga1 Dd1 Gb1 Dd2 Gc1"},
		{"a group's people take turns", 1, "Ga1 Ga2 Ga3 Gb1 Gb2 -Ga1 -Gb1 -Ga2 -Gb2", "Ga1 Gb1 Ga2 Gb2 Ga3"},
		{"more groups give a person no more turns", 1, "Ga1 Ha1 Ia1 Bb1 -Ga1 -Bb1", "Ga1 Bb1 Ha1"},
		{"newcomers do not starve a chat that was served", 1, "Ga1 Ga2 Bb1 -Ga1 Cc1 -Bb1 -Ga2", "Ga1 Bb1 Ga2 Cc1"},
		{"a person holds a third", 6, "Ga1 Ga2 Ga3 Gb1 -Ga1", "Ga1 Ga2 Gb1 Ga3"},
		{"that is a third in all their chats", 6, "Ga1 Ha1 Ia1 Bb1", "Ga1 Ha1 Bb1"},
		{"a group holds two thirds", 3, "Ga1 Gb1 Gc1 Dd1 -Ga1", "Ga1 Gb1 Dd1 Gc1"},
		{"a first part may be larger", 6, "Aa1:5 Aa2 Bb1", "Aa1 Bb1"},
		{"more than there is takes all", 6, "Aa1:9 Bb1", "Aa1"},
		{"small parts do not overtake a large one", 6, "Aa1:2 Bb1:5 Cc1 -Aa1", "Aa1 Bb1 Cc1"},
		{"one who gives up makes way", 6, "Aa1:2 Bb1:5 Cc1 -Bb1", "Aa1 Cc1"},
		{"giving back twice frees once", 1, "Aa1 Bb1 Cc1 -Aa1 -Aa1", "Aa1 Bb1"},
		{"nothing needs no wait", 1, "Aa1 Bb1:0", "Aa1 Bb1"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				pool := NewPool(test.size)
				if got := play(t, pool, test.script); got != test.want {
					t.Errorf("served %s, want %s", got, test.want)
				}
				if left := len(pool.held.chats) + len(pool.held.people) + len(pool.waiting) + len(pool.order.chats) + len(pool.order.people); left != 0 {
					t.Errorf("an idle pool keeps %d entries", left)
				}
			})
		})
	}
}

// play returns the requests in the order in which they were granted, and then ends them all.
func play(t *testing.T, pool *Pool, script string) string {
	var served []string
	giveUp, release := map[string]func(){}, map[string]func(){}
	type grant struct {
		name    string
		release func()
	}
	grants := make(chan grant, len(script))
	settle := func() {
		time.Sleep(time.Second)
		var together []string
		for len(grants) > 0 {
			g := <-grants
			together, release[g.name] = append(together, g.name), g.release
		}
		served = append(served, slices.Sorted(slices.Values(together))...)
	}
	for step := range strings.FieldsSeq(script) {
		name, amount, _ := strings.Cut(step, ":")
		if name, ends := strings.CutPrefix(name, "-"); ends {
			giveUp[name]()
			if release[name] != nil {
				release[name]()
			}
			settle()
			continue
		}
		units, err := strconv.ParseInt(amount, 10, 64)
		if err != nil {
			units = 1
		}
		ctx, cancel := context.WithCancel(For(t.Context(), Who{Chat: name[:1], Person: name[1:2]}))
		giveUp[name] = cancel
		go func() {
			if release, err := pool.Take(ctx, units); err == nil {
				grants <- grant{name, release}
			}
		}()
		settle()
	}
	result := strings.Join(served, " ")
	for _, cancel := range giveUp {
		cancel()
	}
	settle()
	for _, end := range release {
		end()
	}
	return result
}

func TestOrderTakesTurnsWithinOneInstant(t *testing.T) {
	now := time.Now()
	var waiting []Claim
	for name := range strings.FieldsSeq("Ga Ga Ga Gb Cc Cc") {
		waiting = append(waiting, Claim{Who{Chat: name[:1], Person: name[1:]}, now})
	}
	var order Order
	var served []string
	for len(waiting) > 0 {
		i := order.Next(slices.All(waiting))
		order.Served(waiting[i].Who, now)
		served = append(served, waiting[i].Chat+waiting[i].Person)
		waiting = slices.Delete(waiting, i, i+1)
		order.KeepOnly(slices.All(waiting))
	}
	if got, want := strings.Join(served, " "), "Ga Cc Gb Cc Ga Ga"; got != want {
		t.Errorf("served %s, want %s", got, want)
	}
	if i := order.Next(slices.All(waiting)); i != -1 {
		t.Errorf("with no claims the next is %d", i)
	}
}

func TestAWaitAtAPoolUsesUpNoTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool, began := NewPool(1), time.Now()
		release, _ := pool.Take(t.Context(), 1)
		time.AfterFunc(time.Hour+time.Second, release)
		outer, cancelOuter := WithTimeout(t.Context(), time.Minute)
		defer cancelOuter()
		inner, cancelInner := WithTimeout(outer, 20*time.Second)
		defer cancelInner()
		below, cancelBelow := context.WithCancel(inner)
		defer cancelBelow()

		time.Sleep(time.Second)
		if _, err := pool.Take(below, 1); err != nil {
			t.Fatal(err)
		}
		expectEnd := func(ctx context.Context, limit time.Duration) {
			<-ctx.Done()
			if took := time.Since(began); took != time.Hour+limit || !errors.Is(ctx.Err(), context.DeadlineExceeded) {
				t.Errorf("a limit of %v ended after %v with %v", limit, took, ctx.Err())
			}
		}
		expectEnd(below, 20*time.Second)
		expectEnd(outer, time.Minute)
	})
}

func TestATimeoutEndsWithItsParent(t *testing.T) {
	parent, cancelParent := context.WithCancel(t.Context())
	ctx, cancel := WithTimeout(parent, time.Hour)
	defer cancel()
	cancelParent()
	if !errors.Is(ctx.Err(), context.Canceled) {
		t.Errorf("got %v", ctx.Err())
	}
	<-ctx.Done()
}
