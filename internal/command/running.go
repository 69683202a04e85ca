package command

import (
	"context"
	"strings"

	"lull/internal/notice"
)

func status(r Request) Outcome {
	s := r.Tx.Reports.Status()
	counts := notice.StatusWaiting.With(s.WaitingMessages).
		Then(notice.StatusTurns.With(s.RunningTurns, s.RetryingTurns)).
		Then(notice.StatusUnsent.With(s.UnsentParts)).
		Then(notice.StatusLetters.With(s.DeadLetters)).
		Then(notice.StatusTokens.With(s.TokensThisMonth)).
		Then(knocks(r.Tx, r.Account))
	return Outcome{Later: func(context.Context) Outcome {
		return say(notice.Verbatim(strings.Join(r.Health(r.Language), "\n")).Then(counts))
	}}
}

func reload(r Request) Outcome {
	if r.Reload == nil {
		return say(notice.NoReload.Text())
	}
	return Outcome{Later: func(context.Context) Outcome {
		needRestart, err := r.Reload()
		switch {
		case err != nil:
			return r.confide(notice.ReloadFailed.With(err.Error())) // it may quote the file
		case len(needRestart) > 0:
			return say(notice.Reloaded.Text().Then(notice.NeedsRestart.With(strings.Join(needRestart, ", "))))
		}
		return say(notice.Reloaded.Text())
	}}
}
