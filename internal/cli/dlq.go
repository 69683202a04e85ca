package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"lull/internal/config"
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
	cmd := &cobra.Command{Use: "list", Short: "List the dead letters, oldest first", Args: cobra.NoArgs}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return a.withStore(cmd, func(_ *config.Config, db *store.Store) error {
			var letters []store.DeadLetter
			if err := db.View(func(tx *store.Tx) { letters = tx.DeadLetters(-1) }); err != nil {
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
			place(l.Platform, l.Chat, l.Topic), len(l.Attempts), terminal.Line(l.Text(), 30), terminal.Line(l.Error, 70))
	}
	return table.Flush()
}

func place(platform, chat, topic string) string {
	return terminal.Line(platform+" "+strings.TrimSuffix(chat+"/"+topic, "/"), 60)
}

// withLetter runs a command on the dead letter that its argument names.
func (a *app) withLetter(cmd *cobra.Command, argument string, use func(db *store.Store, id int64) error) error {
	id, err := strconv.ParseInt(argument, 10, 64)
	if err != nil {
		return usageError{fmt.Errorf("%q is no ID; 'lull dlq list' shows them", argument)}
	}
	return a.withStore(cmd, func(_ *config.Config, db *store.Store) error {
		if err := use(db, id); err != nil {
			return fmt.Errorf("dead letter %d: %w", id, err)
		}
		return nil
	})
}

func (a *app) dlqShow() *cobra.Command {
	cmd := &cobra.Command{Use: "show ID", Short: "Show a dead letter's payload and every attempt", Args: cobra.ExactArgs(1)}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return a.withLetter(cmd, args[0], func(db *store.Store, id int64) error {
			var letter store.DeadLetter
			var found bool
			if err := db.View(func(tx *store.Tx) { letter, found = tx.DeadLetter(id) }); err != nil || !found {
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
	fmt.Fprintf(out, "Dead letter %d (%s), %s, %s\n\nPayload:\n  %s\n\nAttempts:\n",
		l.ID, l.Kind, place(l.Platform, l.Chat, l.Topic), l.At.Local().Format(time.DateTime), indent(l.Text()))
	for _, attempt := range l.Attempts {
		fmt.Fprintf(out, "  %s  %s\n", attempt.At.Local().Format(time.DateTime), indent(attempt.Error))
	}
}

func (a *app) dlqReplay() *cobra.Command {
	cmd := &cobra.Command{Use: "replay ID | --all", Short: "Put a dead letter's work back in the queue", Args: cobra.MaximumNArgs(1)}
	all := cmd.Flags().Bool("all", false, "replay every dead letter that can be")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *all == (len(args) == 1) {
			return usageError{errors.New("replay needs either an ID or --all")}
		}
		if !*all {
			return a.changeLetter(cmd, args[0], (*store.Tx).Replay, "Replayed")
		}
		return a.withStore(cmd, func(_ *config.Config, db *store.Store) error {
			var replayed, left int
			if err := db.Update(func(tx *store.Tx) {
				replayed = tx.ReplayAll(0, store.KindSend) + tx.ReplayAll(0, store.KindTurn)
				left = tx.Status().DeadLetters
			}); err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Dead letters replayed: %d.\n", replayed)
			if left > 0 {
				fmt.Fprintf(cmd.OutOrStdout(), "Left, because they are events that could not be read: %d.\n", left)
			}
			return nil
		})
	}
	return cmd
}

func (a *app) dlqDrop() *cobra.Command {
	return &cobra.Command{
		Use: "drop ID", Short: "Erase a dead letter and its text", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.changeLetter(cmd, args[0], (*store.Tx).Drop, "Dropped")
		},
	}
}

func (a *app) changeLetter(cmd *cobra.Command, argument string, change func(*store.Tx, int64) error, done string) error {
	return a.withLetter(cmd, argument, func(db *store.Store, id int64) error {
		var refusal error
		if err := db.Update(func(tx *store.Tx) { refusal = change(tx, id) }); err != nil || refusal != nil {
			return cmp.Or(err, refusal)
		}
		fmt.Fprintf(cmd.OutOrStdout(), "%s dead letter %d.\n", done, id)
		return nil
	})
}
