package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"lull/internal/admin"
	"lull/internal/config"
	"lull/internal/notice"
	"lull/internal/replay"
	"lull/internal/terminal"
	"lull/store"
)

func (a *app) dlqCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "dlq",
		Short: "List, show, replay or drop dead letters",
		Long:  "List, show, replay or drop dead letters: the work that lull gave up on. All of it works while the bot runs.",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return usageError{errors.New("dlq needs one of list, show, replay and drop")}
		},
	}
	cmd.AddCommand(a.dlqList(), a.dlqShow(), a.dlqReplay(), a.dlqDrop())
	return cmd
}

func (a *app) dlqList() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the dead letters, in the order written", Args: cobra.NoArgs}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return a.withStore(cmd, store.OpenReadOnly, func(_ *config.Config, db *store.Store) error {
			var letters []store.DeadLetter
			if err := db.View(func(tx *store.Tx) { letters = tx.Letters.AsWritten() }); err != nil {
				return err
			}
			if *asJSON {
				return printJSON(cmd.OutOrStdout(), letters)
			}
			return printLetters(cmd.OutOrStdout(), letters)
		})
	}
	return cmd
}

func printLetters(out io.Writer, letters []store.DeadLetter) error {
	if len(letters) == 0 {
		fmt.Fprintln(out, "There are no dead letters.")
		return nil
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tWHEN\tKIND\tCHAT\tTRIES\tTEXT\tERROR")
	for _, l := range letters {
		fmt.Fprintf(table, "%d\t%s\t%s\t%s\t%d\t%s\t%s\n", l.ID, l.At.Local().Format("2006-01-02 15:04"), l.Kind,
			place(l.Title, l.Platform, l.Chat, l.Topic), len(l.Attempts), terminal.Line(l.Text(), 30), terminal.Line(l.Error, 70))
	}
	return table.Flush()
}

// place names a chat by its ID, and by its title if that is known.
func place(title, platform, chat, topic string) string {
	id := terminal.Line(platform+" "+strings.TrimSuffix(chat+"/"+topic, "/"), 60)
	return id + aside(title != "" && title != chat, terminal.Line(title, 30))
}

// withLetter runs a command on the dead letter that its argument names.
func (a *app) withLetter(cmd *cobra.Command, argument string, open opener, use func(cfg *config.Config, db *store.Store, id int64) error) error {
	id, err := strconv.ParseInt(argument, 10, 64)
	if err != nil {
		return usageError{fmt.Errorf("%q is no ID; 'lull dlq list' shows them", argument)}
	}
	return a.withStore(cmd, open, func(cfg *config.Config, db *store.Store) error {
		if err := use(cfg, db, id); err != nil {
			return fmt.Errorf("dead letter %d: %w", id, err)
		}
		return nil
	})
}

func (a *app) dlqShow() *cobra.Command {
	cmd := &cobra.Command{Use: "show ID", Short: "Show a dead letter's payload and every attempt", Args: cobra.ExactArgs(1)}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return a.withLetter(cmd, args[0], store.OpenReadOnly, func(_ *config.Config, db *store.Store, id int64) error {
			var letter store.DeadLetter
			var found bool
			if err := db.View(func(tx *store.Tx) { letter, found = tx.Letters.Get(id) }); err != nil || !found {
				return cmp.Or(err, store.ErrNoLetter)
			}
			if *asJSON {
				return printJSON(cmd.OutOrStdout(), letter)
			}
			printLetter(cmd.OutOrStdout(), letter)
			return nil
		})
	}
	return cmd
}

func printLetter(out io.Writer, l store.DeadLetter) {
	indent := func(text string) string { return strings.ReplaceAll(terminal.Text(text), "\n", "\n  ") }
	fmt.Fprintf(out, "Dead letter %d (%s), %s, %s\n%s.\n\nPayload:\n  %s\n\nAttempts:\n",
		l.ID, l.Kind, place(l.Title, l.Platform, l.Chat, l.Topic), l.At.Local().Format(time.DateTime), admin.Verdict(l), indent(l.Text()))
	for _, attempt := range l.Attempts {
		fmt.Fprintf(out, "  %s  %s\n", attempt.At.Local().Format(time.DateTime), indent(attempt.Error))
	}
}

func (a *app) dlqReplay() *cobra.Command {
	cmd := &cobra.Command{Use: "replay ID | --all", Short: "Put a dead letter's work back in the queue", Args: cobra.MaximumNArgs(1)}
	all := cmd.Flags().Bool("all", false, "replay every dead letter that can be, in the order written")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *all == (len(args) == 1) {
			return usageError{errors.New("replay needs either an ID or --all")}
		}
		if *all {
			return a.withStore(cmd, openToMend, func(cfg *config.Config, db *store.Store) error { return replayAll(cmd.OutOrStdout(), cfg, db) })
		}
		return a.withLetter(cmd, args[0], openToMend, func(cfg *config.Config, db *store.Store, id int64) error {
			return replayOne(cmd.OutOrStdout(), cfg, db, id)
		})
	}
	return cmd
}

func replayOne(out io.Writer, cfg *config.Config, db *store.Store, id int64) error {
	plan, err := replayBetween(cfg, db, id, id)
	switch {
	case err != nil:
		return err
	case len(plan.Left) > 0:
		return errors.New(plan.Left[0].Explain(notice.Time))
	case len(plan.Replayed) == 0:
		return store.ErrNoLetter
	}
	fmt.Fprintf(out, "Replayed dead letter %d.\n", id)
	printCaveats(out, cfg, plan)
	return nil
}

func replayAll(out io.Writer, cfg *config.Config, db *store.Store) error {
	plan, err := replayBetween(cfg, db, 1, math.MaxInt64)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "Dead letters replayed: %d.\n", len(plan.Replayed))
	for _, sentence := range admin.WordLeft(plan.Left) {
		fmt.Fprintln(out, sentence)
	}
	printCaveats(out, cfg, plan)
	return nil
}

func replayBetween(cfg *config.Config, db *store.Store, first, last int64) (plan replay.Plan, err error) {
	err = db.Update(func(tx *store.Tx) { plan = rulesOf(cfg).Replay(tx, replay.Between(tx, first, last)) })
	return plan, err
}

func printCaveats(out io.Writer, cfg *config.Config, plan replay.Plan) {
	if warning := admin.WordUnsure(plan); warning != "" {
		fmt.Fprintln(out, warning)
	}
	isTurn := func(l store.LetterHead) bool { return l.Kind == store.KindTurn }
	if cfg.Limits.TokensPerMonth > 0 && slices.ContainsFunc(plan.Replayed, isTurn) {
		fmt.Fprintln(out, "What this month's budget does not cover stays a dead letter, as 'lull dlq list' will show.")
	}
}

func (a *app) dlqDrop() *cobra.Command {
	cmd := &cobra.Command{Use: "drop ID", Short: "Erase a dead letter and its text", Args: cobra.ExactArgs(1)}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return a.withLetter(cmd, args[0], openToMend, func(_ *config.Config, db *store.Store, id int64) error {
			var refusal error
			if err := db.Update(func(tx *store.Tx) { refusal = tx.Letters.Drop(id) }); err != nil {
				return err
			}
			if refusal == nil {
				fmt.Fprintf(cmd.OutOrStdout(), "Dropped dead letter %d.\n", id)
			}
			// Scrub even if the letter is gone, so that a second run finishes what the first could not.
			if err := scrubPatiently(db); err != nil {
				return fmt.Errorf("erased text may still be in the write-ahead log, so run this again later: %w", err)
			}
			return refusal
		})
	}
	return cmd
}

// scrubPatiently tries for a while, because a scrub fails while another process reads.
func scrubPatiently(db *store.Store) error {
	const patience, between = 5 * time.Second, 50 * time.Millisecond
	err := db.Scrub()
	for began := time.Now(); err != nil && time.Since(began) < patience; {
		time.Sleep(between)
		err = db.Scrub()
	}
	return err
}
