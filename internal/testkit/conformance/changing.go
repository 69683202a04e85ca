package conformance

import (
	"errors"
	"slices"
	"testing"

	"lull/bot"
	"lull/bot/failure"
)

func checkRemoval(t *testing.T, h Harness) {
	remover := need[bot.Remover](t, h.Platform())
	need[Changes](t, h)
	chat := openChat(t, h).Chat
	send(t, h, outgoing(chat, "before"))
	id := send(t, h, outgoing(chat, "crossed"))
	send(t, h, outgoing(chat, "after"))
	for try := range 2 {
		if err := remover.Remove(t.Context(), chat, id); err != nil {
			t.Fatalf("try %d: %v", try, err)
		}
		expectPosts(t, h, "before", "after")
	}
}

func checkRemovalOfDeleted(t *testing.T, h Harness) {
	remover := need[bot.Remover](t, h.Platform())
	changes := need[Changes](t, h)
	chat := openChat(t, h).Chat
	id := send(t, h, outgoing(chat, "unwanted"))
	changes.DeleteByHand(id)
	if err := remover.Remove(t.Context(), chat, id); err != nil {
		t.Errorf("a message that is gone already gives %v", err)
	}
}

func checkRemovalVerdicts(t *testing.T, h Harness) {
	remover := need[bot.Remover](t, h.Platform())
	changes := need[Changes](t, h)
	chat := openChat(t, h).Chat
	id := send(t, h, outgoing(chat, "crossed"))
	tryWith := func(fault Fault) error {
		changes.FailNextRemoval(fault)
		return remover.Remove(t.Context(), chat, id)
	}

	_ = expectClass(t, h, tryWith(Refused), failure.Permanent)
	_ = expectClass(t, h, tryWith(BadGateway), failure.Retryable)
	expectPosts(t, h, "crossed")

	// An HTTP client may repeat a DELETE by itself, and so learn that it worked.
	if err := tryWith(AcceptThenHangUp); err != nil {
		_ = expectClass(t, h, err, failure.Retryable)
	}
	expectPosts(t, h)
	if err := remover.Remove(t.Context(), chat, id); err != nil {
		t.Errorf("repeating a removal whose answer was lost gives %v", err)
	}

	id = send(t, h, outgoing(chat, "another"))
	expectPause(t, h, tryWith(RateLimited))
	expectPosts(t, h, "another")
}

func checkEdit(t *testing.T, h Harness) {
	editor := need[bot.Editor](t, h.Platform())
	need[Changes](t, h)
	chat := openChat(t, h).Chat
	id := send(t, h, outgoing(chat, "draft"))
	send(t, h, outgoing(chat, "after"))
	for try := range 2 {
		if err := editor.Edit(t.Context(), id, outgoing(chat, "reply")); err != nil {
			t.Fatalf("try %d: %v", try, err)
		}
		expectPosts(t, h, "reply", "after")
	}
}

func checkEditOfDeleted(t *testing.T, h Harness) {
	editor := need[bot.Editor](t, h.Platform())
	changes := need[Changes](t, h)
	chat := openChat(t, h).Chat
	id := send(t, h, outgoing(chat, "draft"))
	changes.DeleteByHand(id)
	if err := editor.Edit(t.Context(), id, outgoing(chat, "reply")); !errors.Is(err, bot.ErrGone) {
		t.Errorf("Edit returned %v, want ErrGone", err)
	}
	expectPosts(t, h)
}

func checkEditVerdicts(t *testing.T, h Harness) {
	editor := need[bot.Editor](t, h.Platform())
	changes := need[Changes](t, h)
	chat := openChat(t, h).Chat
	id := send(t, h, outgoing(chat, "draft"))
	tryWith := func(fault Fault, text string) error {
		changes.FailNextEdit(fault)
		return editor.Edit(t.Context(), id, outgoing(chat, text))
	}

	_ = expectClass(t, h, tryWith(Refused, "refused"), failure.Permanent)
	_ = expectClass(t, h, tryWith(BadGateway, "lost"), failure.Unsure)
	expectPosts(t, h, "draft")
	_ = expectClass(t, h, tryWith(AcceptThenHangUp, "reply"), failure.Unsure)
	expectPause(t, h, tryWith(RateLimited, "too soon"))
	expectPosts(t, h, "reply")
}

func expectPosts(t *testing.T, h Harness, want ...string) {
	t.Helper()
	if got := h.Posts(); !slices.Equal(got, want) {
		t.Fatalf("the chat shows %q, want %q", got, want)
	}
}

func expectPause(t *testing.T, h Harness, err error) {
	t.Helper()
	wait := expectClass(t, h, err, failure.NotYet).RetryAfter
	if wait <= 0 {
		t.Errorf("%v: RetryAfter is %v", err, wait)
	}
}
