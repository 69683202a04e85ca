package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"lull/bot"
	"lull/bot/console"
	"lull/bot/contract"
	"lull/bot/stats"
	"lull/internal/config"
	"lull/internal/crash"
	"lull/internal/llm"
	"lull/internal/markup"
	"lull/internal/pause"
	"lull/internal/tool"
	"lull/internal/wire"
	"lull/store"
)

func (a *app) chatCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "chat",
		Short: "Chat in the terminal, through the same core and database",
		Long: `Chat in the terminal, through the same core and database.

Each line is a message. At the end of input (Ctrl-D) lull waits for the answer and exits.`,
		Args: cobra.NoArgs,
	}
	echo := cmd.Flags().Bool("echo", false, "use no model, and only repeat each merged burst")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return a.chat(cmd, *echo) }
	return cmd
}

func (a *app) chat(cmd *cobra.Command, echo bool) (err error) {
	cfg, err := a.loadConfig()
	if err == nil && !echo {
		err = findModelServer(cmd.Context(), cfg)
	}
	if err != nil {
		return err
	}
	db, err := openStore(cfg)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()

	cfg.Log.Level = max(cfg.Log.Level, slog.LevelWarn)
	log := a.newLog(cmd.ErrOrStderr(), cfg.Log)
	options := botOptions(cfg, db, log, new(modelPools))
	tools := newToolbox(cfg, db, options.Log)
	defer tools.servers.Close()
	options.Tools = tools.kit(cfg)
	options.Tools.Sources = []tool.Source{asOwner{tools.servers}}
	options.Limits.RepliesPerDay, options.Limits.PicturesPerDay = 0, 0 // whoever has the terminal is as good as an owner
	screen := console.Options{Name: "model", In: cmd.InOrStdin(), Out: cmd.OutOrStdout(), Status: io.Discard, Language: cfg.Language}
	if echo {
		screen.Name, options.Model, options.Fallbacks, options.Choices = "echo", echoModel{}, nil, nil
		options.Tools = nil
	}
	if term.IsTerminal(int(os.Stdin.Fd())) {
		screen.Status = cmd.ErrOrStderr()
		fmt.Fprintf(screen.Status, "Write a few quick lines: lull answers them together after %v of quiet. Ctrl-D ends the chat.\n", cfg.Debounce.Quiet)
	}
	platform := console.New(screen)
	options.Attachments = []bot.Attachment{{Platform: platform, Allow: []string{config.Everyone}, ResendUnsure: true}}
	var account int64
	if err := db.Update(func(tx *store.Tx) {
		account = tx.Accounts.Open(platform.Identity().Platform, platform.Identity().Bot)
		// The previous chat's last reply was printed before this chat began, so no new line can have crossed it.
		tx.Replies.EndCrossing(tx.Conversations.Find(account, contract.Chat{ID: platform.PrivateChat("")}))
	}); err != nil {
		return err
	}
	b := bot.New(options)

	signalled, release := untilSignal(cmd.Context(), b.Abort)
	defer release()
	ctx, finish := context.WithCancel(signalled)
	defer finish()
	outcome := make(chan error, 1)
	go func() {
		defer crash.Guard()
		outcome <- awaitLastAnswer(ctx, b, db, account, platform.Ended())
		finish()
	}()
	err = b.Run(ctx)
	finish()
	awaited := <-outcome
	if errors.Is(err, bot.ErrNoPlatform) {
		return errors.New(b.Stats().Platforms[0].Error) // a broken input or output is no fault of the configuration
	}
	if err != nil || awaited != nil {
		return cmp.Or(err, awaited)
	}
	busy, err := hasWork(db, account)
	if busy {
		fmt.Fprintln(cmd.ErrOrStderr(), "Your last lines are still waiting. The next chat answers them.")
	}
	return err
}

// asOwner offers whoever has the terminal all of a source's tools.
type asOwner struct{ source tool.Source }

func (o asOwner) Tools(ctx context.Context, asker tool.Asker) []tool.Tool {
	asker.Owner = true
	tools := o.source.Tools(ctx, asker)
	for i := range tools {
		tools[i].Allows = nil
	}
	return tools
}

func hasWork(db *store.Store, account int64) (busy bool, err error) {
	err = db.Update(func(tx *store.Tx) { busy = tx.Accounts.HasWork(account) })
	return busy, err
}

// awaitLastAnswer returns once the input has ended and nothing is left to answer or to print.
func awaitLastAnswer(ctx context.Context, b *bot.Bot, db *store.Store, account int64, inputEnded <-chan struct{}) error {
	for pause.Sleep(ctx, 50*time.Millisecond) {
		if b.Stats().Platforms[0].State == stats.Standby {
			return errors.New("another lull chat is using this database")
		}
		select {
		case <-inputEnded:
			if busy, err := hasWork(db, account); err != nil || !busy {
				return err
			}
		default:
		}
	}
	return nil
}

// findModelServer fails only if no server at all can answer. Finer faults show in the chat.
func findModelServer(ctx context.Context, cfg *config.Config) error {
	for _, endpoint := range append([]config.Endpoint{cfg.Model.Endpoint}, cfg.Model.Fallback...) {
		limited, cancel := context.WithTimeout(ctx, 5*time.Second)
		watched, reached := wire.Watch(limited)
		names, err := llm.New(modelOptions(cfg, endpoint, nil, nil)).Models(watched)
		cancel()
		if reached() && (err != nil || len(names) > 0 || endpoint.Name != "") {
			return nil //nolint:nilerr // the server is there, which is all that matters here
		}
	}
	return fmt.Errorf("no model answers at %s: install Ollama (ollama.com) and run 'ollama pull llama3.2', or set OPENAI_API_KEY.\n"+
		"'lull chat --echo' tries the pipeline without a model, and only repeats each merged burst", cfg.Model.BaseURL)
}

// echoModel repeats the burst.
type echoModel struct{}

func (echoModel) Name() string { return "echo" }

func (echoModel) Generate(ctx context.Context, prompt bot.Prompt) (bot.Answer, error) {
	if !pause.Sleep(ctx, time.Second) { // long enough to be interrupted
		return bot.Answer{}, ctx.Err()
	}
	return bot.Answer{Text: markup.Escape(prompt.Turns[len(prompt.Turns)-1].Text)}, nil
}
