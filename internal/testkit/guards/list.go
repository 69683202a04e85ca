package main

// Each text is short, so that it outlasts changes to the code around it.
var guards = []guard{
	// Turns.
	{name: "fencing", file: "store/leases.go", text: " && b.fence == lease.fence", percent: 20},
	{name: "version", file: "store/leases.go", text: "b.version != lease.version", without: "false"},
	{name: "window", file: "store/leases.go", text: "!moved && b.due > tx.now", without: "false"},
	{name: "final", file: "store/bursts.go", text: "isFinal(b burst) bool {", without: "isFinal(b burst) bool { return false;"},
	{name: "cap", file: "store/window.go", text: "inHand && tx.capHasPassed(*b)", without: "false"},
	{name: "missed-edit", file: "store/outcomes.go", text: "tx.splitOffEdits(lease, b, replacing)", without: "nil"},
	{name: "inbound-key", file: "store/migrations/001_schema.sql", text: "UNIQUE INDEX messages_key", without: "INDEX messages_key"},
	{name: "lease-renewal", file: "bot/lease.go", text: "tx.Leases.Renew(l.Lease)"},

	// Sends.
	{name: "send-renewal", file: "bot/deliver.go", text: "tx.Sends.Renew(d.Send)", without: "true"},
	{name: "orphaned-send", file: "bot/deliver.go", text: "case d.Orphaned:", without: "case false:"},

	// Crossings, groups and drafts.
	{name: "crossing-rule", file: "debounce/crossing.go", text: "func Crosses(l Line) bool {", without: "func Crosses(l Line) bool { return true;"},
	{name: "replace-mark", file: "internal/answer/converse.go", text: "marks.given == prompt.Replace", without: "w.Mark == prompt.Replace"},
	{name: "hidden-mark", file: "internal/answer/converse.go", text: "w.conclude(text)", without: "w.conclude(got.Text)"},
	{name: "silent-mark", file: "internal/answer/converse.go", text: "w.Aside && (marks", without: "false && (marks"},
	{name: "removal", file: "store/crossing.go", text: "Outbox(tx).Queue(lease.Conversation, Part{Role: Removal, Target: lease.CrossedReply})"},
	{name: "removal-retry", file: "bot/deliver_failure.go", text: "wait > removalPatience", without: "wait > 0"},
	{name: "own-stop", file: "internal/command/work.go", text: "r.whose())\n\tif hadParts", without: `""); if hadParts`},
	{name: "draft-removal", file: "store/drafts.go", text: "Outbox(tx).Queue(b.conversation, Part{Role: DraftRemoval, Target: key, Person: b.asker})"},
	{name: "crashed-draft", file: "store/leases.go", text: "Drafts(tx).withdraw(&b)", without: `b.draft = ""`},

	// Tools and reminders.
	{name: "effect-record", file: "store/calls.go", text: "c.Effect, c.State = true, contract.CallStarted", without: "c.Effect, c.State = true, contract.CallDropped"},
	{name: "stored-result", file: "internal/answer/tools.go", text: "; stands {", without: "; stands && false {"},
	{name: "current-effect", file: "store/calls.go", text: "(changed || withdrawn)", without: "(changed || withdrawn) && false"},
	{name: "call-result", file: "internal/prompt/wording.go", text: "resultOf(c contract.Call) string {", without: "resultOf(c contract.Call) string { return c.Result;"},
	{name: "command-key", file: "bot/commands.go", text: "!tx.Messages.KeepKey(conversation, m.stored())", without: "false"},
	{name: "reminder-queue", file: "bot/due.go", text: "tx.Outbox.Queue(r.Conversation, part)"},

	// Tasks.
	{name: "one-run", file: "internal/tool/builtin/times.go", text: "next, _ := scheduleOf(r).Next(reminders.Now())", without: "next, _ := scheduleOf(r).Next(r.Due)"},
	{name: "run-overlap", file: "store/tasks.go", text: "asker = 'task #' || r.id", without: "0"},

	// Files.
	{name: "file-erasure", file: "store/uploads.go", text: "tx.exec(`DELETE FROM uploads WHERE part = ?`, s.Key)"},
	{name: "picture-queue", file: "bot/journal.go", text: "j.replier.queueFiles(tx, call.ID, call.Files)"},
	{name: "upload-search", file: "bot/deliver.go", text: "!finds || d.policy.IsNotice", without: "!finds || d.policy.IsNotice || d.isFile()"},

	// Consent.
	{name: "asking", file: "internal/consent/consent.go", text: "t.Confirm == tool.Always", without: "false"},
	{name: "asking-in-doubt", file: "internal/consent/consent.go", text: "isOutside && slices", without: "isOutside && false && slices"},
	{name: "no-means-no", file: "store/questions.go", text: "state := contract.CallDeclined", without: "yes = true; state := contract.CallDeclined"},
	{name: "foreign-text", file: "internal/consent/consent.go", text: "p.Origin.IsForeign() || "},
	{name: "foreign-result", file: "bot/contract/origin.go", text: "FromWeb, FromServer, "},
	{name: "foreign-forward", file: "bot/contract/message.go", text: "return FromForward", without: "return m.Origin"},
	{name: "foreign-document", file: "internal/answer/files.go", text: "reading.Origin = contract.FromDocument", without: "reading.Origin = contract.FromLull"},
	{name: "foreign-fact", file: "internal/tool/builtin/memory.go", text: "Confirm: tool.AfterForeign, Question: s.askToRemember", without: "Question: s.askToRemember"},
	{name: "guests-words", file: "internal/consent/consent.go", text: "!c.MayUse(p.Author)", without: "false"},
	{name: "overheard-words", file: "internal/prompt/origins.go", text: "in.Overheard, "},
	{name: "repeat-asks", file: "internal/consent/consent.go", text: "slices.ContainsFunc(c.Earlier, c.isRunOfSame)", without: "false"},
	{name: "needless-asking", file: "internal/consent/consent.go", text: " && slices.ContainsFunc(c.Prompt, c.isForeign)"},
	{name: "later-message", file: "store/leases.go", text: "lease.Asker())) > 1", without: "lease.Asker())) > 1 && false"},

	// Rights.
	{name: "access", file: "bot/intake_message.go", text: "case !in.allows(m):", without: "case false:"},
	{name: "access-at-edit", file: "bot/intake_message.go", text: "in.tx.Bursts.Stop(conversation, m.Author)"},
	{name: "access-now", file: "internal/access/access.go", text: "!r.Allows(tx, who) || "},
	{name: "right-to-tool", file: "internal/access/access.go", text: " || !t.Permits(r.Asker(tx, who))"},
	{name: "right-at-record", file: "bot/journal.go", text: "!j.rights.mayUse(tx, j.Asker(), t)", without: "false"},
	{name: "role-lookup", file: "bot/rights.go", text: "r.refreshScopes(ctx, r.last.Author)"},
	{name: "newest-roles", file: "bot/intake_message.go", text: "in.updateScopes(&m)"},
	{name: "withheld-result", file: "internal/answer/answer.go", text: "w.screenResults()"},

	// Limits.
	{name: "reply-charge", file: "bot/turn_commit.go", text: "ChargeRest(tx.Spending, r.replies())", without: "ChargeRest(tx.Spending, 0)"},
	{name: "reply-reserve", file: "internal/access/limits.go", text: "+tx.RepliesReserved(b.Account, lease)"},
	{name: "reply-at-commit", file: "bot/turn_commit.go", text: "spent.Refuses() && r.replies() > 0", without: "false"},
	{name: "token-charge", file: "store/reservations.go", text: "tokens - r.Estimate", without: "-r.Estimate"},
	{name: "token-reserve", file: "internal/access/limits.go", text: "tx.TokensReserved() >= left", without: "false"},

	// Fair shares.
	{name: "slot-in-tool", file: "internal/answer/tools.go", text: "w.host.Slot.Free()"},
	{name: "slot-in-download", file: "internal/answer/files.go", text: "w.host.Slot.Free()"},
	{name: "group-share", file: "bot/scheduler.go", text: ">= max(s.slots-1, 1)", without: ">= s.slots"},
	{name: "answers-first", file: "store/outbox.go", text: "ORDER BY rank, due", without: "ORDER BY due"},
}
