package config

import "fmt"

// This file settles the keys that depend on each other.

// timeoutsPerDeadline is how the defaults of model.timeout and model.deadline relate.
const timeoutsPerDeadline = 4

func (l *loader) reconcileWindow() error {
	d := &l.Debounce
	switch {
	case d.MaxWait >= d.Quiet:
	case !l.typed["debounce.max_wait"]:
		d.MaxWait = d.Quiet
	case !l.typed["debounce.quiet"]:
		d.Quiet = d.MaxWait
	default:
		return l.errorFor("debounce.max_wait", "is shorter than debounce.quiet; raise it, or lower that")
	}
	return nil
}

// reconcileDeadline keeps the default deadline from cutting off a model that was given a long timeout.
func (l *loader) reconcileDeadline() {
	if !l.typed["model.deadline"] {
		timeout := min(l.Model.Timeout, century/timeoutsPerDeadline)
		l.Model.Deadline = max(l.Model.Deadline, timeout*timeoutsPerDeadline)
	}
}

func (l *loader) reconcileContext() error {
	m := &l.Model
	if m.AssumedContext() > m.ReplyTokens() {
		return nil
	}
	blamed := "model.context_tokens"
	if m.ContextTokens == 0 {
		blamed = "model.max_tokens"
	}
	return l.errorFor(blamed, fmt.Sprintf(
		"leaves no room for a prompt; set model.context_tokens (%d) above model.max_tokens (%d)", m.AssumedContext(), m.ReplyTokens()))
}

func (l *loader) checkAdmin() error {
	if l.Admin.Listen != "" && l.Admin.Token == "" && !loopback(l.Admin.Listen) {
		return l.errorFor(listenKey, "other machines could reach this address; set admin.token, or listen on 127.0.0.1")
	}
	return nil
}
