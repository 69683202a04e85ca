package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"lull/bot/stats"
	"lull/internal/admin"
	"lull/internal/config"
	"lull/internal/disk"
	"lull/internal/health"
	"lull/internal/terminal"
	"lull/store"
)

const pendingShown = 20

type statusReport struct {
	store.Status
	Platforms []stats.Platform `json:"platforms"`
	Pending   []store.Pending  `json:"pending"`
	Health    health.Report    `json:"health"`
}

func (a *app) statusCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "status", Short: "Show how lull stands, and the work in hand", Args: cobra.NoArgs}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return a.withStore(cmd, store.OpenReadOnly, func(cfg *config.Config, db *store.Store) error {
			var report statusReport
			var accounts []store.Account
			if err := db.View(func(tx *store.Tx) {
				report.Status, report.Pending, accounts = tx.Reports.Status(), tx.Reports.Pending(pendingShown), tx.Accounts.List()
			}); err != nil {
				return err
			}
			report.Platforms = platformsByLock(cfg, db, accounts)
			told := askServer(cmd.Context(), cfg, report.Platforms)
			refinePlatforms(report.Platforms, told.Platforms)
			report.Health = told.Report
			if !speaksFor(told, report.Platforms) {
				facts := health.Facts{Snapshot: stats.Snapshot{Platforms: report.Platforms}, Rules: rulesOf(cfg), Disk: health.Measure(db), Outside: true}
				report.Health = health.Check(db, facts)
			}
			if *asJSON {
				return printJSON(cmd.OutOrStdout(), report)
			}
			return report.print(cmd.OutOrStdout(), db.Now())
		})
	}
	return cmd
}

// platformsByLock covers the platforms that have a token, and also those with a
// listener, since a service's tokens may be missing from this shell.
func platformsByLock(cfg *config.Config, db *store.Store, accounts []store.Account) []stats.Platform {
	found := map[string]stats.Platform{}
	for _, p := range platforms {
		if p.section(cfg).Token != "" {
			found[p.key] = stats.Platform{Platform: p.key, State: health.NotRunning}
		}
	}
	for _, account := range accounts {
		// An account that is not marked has no listener. Its lock is not tried, because a starting listener may need it.
		if !account.Listening || found[account.Platform].State == health.Running {
			continue
		}
		status := stats.Platform{Platform: account.Platform, State: health.NotRunning}
		switch unlock, err := db.LockListener(account.ID); {
		case err != nil:
			status.Error = "cannot check the listener's lock: " + err.Error()
		case unlock == nil:
			status.State = health.Running
		default:
			_ = unlock() // it ends with this process anyway
			status.Error = "the last listener did not exit cleanly"
		}
		found[account.Platform] = status
	}
	statuses := slices.AppendSeq([]stats.Platform{}, maps.Values(found))
	slices.SortFunc(statuses, func(a, b stats.Platform) int { return cmp.Compare(a.Platform, b.Platform) })
	return statuses
}

func running(p stats.Platform) bool { return p.State == health.Running }

// askServer returns what only the running process knows, if its admin server answers.
func askServer(ctx context.Context, cfg *config.Config, statuses []stats.Platform) admin.Standing {
	if cfg.Admin.Listen == "" || !slices.ContainsFunc(statuses, running) {
		return admin.Standing{}
	}
	told, _ := admin.Ask(ctx, cfg.Admin.Listen, cfg.Admin.Token) // without an answer, the status comes from the locks alone
	if told.Database != "" && !disk.SameFile(told.Database, cfg.Database) {
		return admin.Standing{} // the port is another lull's
	}
	return told
}

// speaksFor reports whether a server's own verdict covers all the platforms as they were found.
func speaksFor(told admin.Standing, statuses []stats.Platform) bool {
	uncovered := func(p stats.Platform) bool { return !slices.Contains(told.Platforms, p) }
	return told.Level != "" && !slices.ContainsFunc(statuses, uncovered)
}

func refinePlatforms(statuses, live []stats.Platform) {
	for i, known := range statuses {
		for _, told := range live {
			// The server may be another process's, so believe only what fits the lock.
			if told.Platform == known.Platform && told.State != stats.Standby && running(known) == (told.State != stats.Stopped) {
				statuses[i] = told
			}
		}
	}
}

func (r statusReport) print(out io.Writer, now time.Time) error {
	fmt.Fprintln(out, terminal.Text(r.Health.Headline)+".")
	for _, problem := range r.Health.Problems {
		fmt.Fprintln(out, "  "+terminal.Text(problem.Detail))
	}
	fmt.Fprintln(out)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	if len(r.Platforms) == 0 {
		fmt.Fprintln(table, "Platforms\tnone is running, and none has a token here")
	}
	for _, p := range r.Platforms {
		state := string(p.State)
		if p.State == health.NotRunning {
			state = "not running"
		}
		fmt.Fprintf(table, "%s\t%s%s\n", p.Platform, terminal.Line(state, 20), aside(p.Error != "", terminal.Line(p.Error, 300)))
	}
	oldest := time.Duration(r.OldestWaitingSeconds) * time.Second
	fmt.Fprintf(table, "Waiting messages\t%d%s\n", r.WaitingMessages, aside(r.WaitingMessages > 0, "the oldest for "+oldest.String()))
	if r.OpenRuns > 0 {
		fmt.Fprintf(table, "Runs of tasks\t%d waiting or running\n", r.OpenRuns)
	}
	fmt.Fprintf(table, "Turns\t%d running, %d retrying\n", r.RunningTurns, r.RetryingTurns)
	fmt.Fprintf(table, "Unsent parts\t%d\n", r.UnsentParts)
	fmt.Fprintf(table, "Dead letters\t%d%s\n", r.DeadLetters, aside(r.DeadLetters > 0, "see 'lull dlq list'"))
	fmt.Fprintf(table, "Tokens this month\t%d\n", r.TokensThisMonth)
	if len(r.Pending) > 0 {
		fmt.Fprintln(table, "\nKIND\tCHAT\tNEXT\tFAILURES\tLAST ERROR")
	}
	for _, p := range r.Pending {
		kind := string(p.Kind)
		if p.Task != 0 {
			kind = fmt.Sprint("run of task ", p.Task)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%s\n", kind, place(p.Title, p.Platform, p.Chat, p.Topic),
			admin.NextStep(p, now), p.Failures, terminal.Line(p.LastError, 70))
	}
	if len(r.Pending) == pendingShown {
		fmt.Fprintf(table, "Only the first %d are listed.\n", pendingShown)
	}
	return table.Flush()
}

func aside(wanted bool, text string) string {
	if !wanted {
		return ""
	}
	return " (" + text + ")"
}
