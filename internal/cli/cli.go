// Package cli is lull's command line: one file for each command.
package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"lull/bot"
	"lull/internal/config"
	"lull/internal/crash"
	"lull/internal/terminal"
	"lull/internal/wire"
	"lull/store"
)

// The exit statuses, beside crash.ExitStatus.
const (
	exitFailed = 1
	exitUsage  = 2
	exitConfig = 78
)

// app is what the commands share.
type app struct {
	configPath string
	secrets    []string // known once the configuration is loaded
	started    bool     // the arguments were accepted, so an error is no usage error
}

// usageError is a fault in the arguments that only the command itself can see.
type usageError struct{ error }

// Main runs the command that the process's arguments name, and returns the exit status.
func Main() int {
	defer crash.Guard()
	a := &app{}
	command, err := a.root().ExecuteC()
	if err == nil {
		return 0
	}
	fmt.Fprintln(os.Stderr, "lull:", terminal.Text(a.redact(err.Error())))
	_, misused := errors.AsType[usageError](err)
	_, misconfigured := errors.AsType[*config.Error](err)
	switch {
	case misused || !a.started:
		fmt.Fprintf(os.Stderr, "See '%s --help'.\n", command.CommandPath())
		return exitUsage
	case misconfigured, errors.Is(err, bot.ErrNoPlatform), errors.Is(err, store.ErrIncompatible):
		return exitConfig
	}
	return exitFailed
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "lull",
		Short: "A language model in Telegram and Discord that waits for a lull, then answers once",
		Example: `  lull chat                          try it in the terminal
  TELEGRAM_BOT_TOKEN=... lull run    run it on Telegram`,
		Version:          version(),
		SilenceErrors:    true,
		SilenceUsage:     true,
		PersistentPreRun: func(*cobra.Command, []string) { a.started = true },
	}
	root.PersistentFlags().StringVar(&a.configPath, "config", "",
		"the configuration `FILE` (default: $LULL_CONFIG, ./lull.yaml, your config folder, /etc/lull/lull.yaml)")
	root.AddCommand(
		a.runCommand(),
		a.chatCommand(),
		a.statusCommand(),
		a.initCommand(),
		a.doctorCommand(),
		a.backupCommand(),
		a.dlqCommand(),
		versionCommand(),
	)
	// Left alone, cobra answers a misspelt shell with its help, which then lands in a completions file.
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		completion.RunE = func(*cobra.Command, []string) error {
			return usageError{errors.New("completion needs one of bash, zsh, fish and powershell")}
		}
	}
	return root
}

func (a *app) loadConfig() (*config.Config, error) {
	cfg, err := config.Load(a.configPath)
	if err == nil {
		a.secrets = cfg.Secrets()
	}
	return cfg, err
}

func (a *app) redact(text string) string {
	for _, secret := range a.secrets {
		if len(secret) >= shortestSecret {
			text = wire.Redact(text, secret)
		}
	}
	return text
}

// shortestSecret keeps a placeholder key such as "k" from garbling every message.
const shortestSecret = 7

// withStore runs a command that looks at the database or mends it. It creates
// none: where there is none yet, it says so and uses an empty one.
func (a *app) withStore(cmd *cobra.Command, use func(*config.Config, *store.Store) error) error {
	cfg, err := a.loadConfig()
	if err != nil {
		return err
	}
	path := cfg.Database
	if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) {
		fmt.Fprintf(cmd.ErrOrStderr(), "There is no database at %s yet.\n", path)
		path = store.InMemory
	}
	db, err := store.Open(path, store.Options{})
	if err != nil {
		return err
	}
	return errors.Join(use(cfg, db), db.Close())
}

func jsonFlag(cmd *cobra.Command) *bool { return cmd.Flags().Bool("json", false, "print JSON") }

func printJSON[T any](out io.Writer, value T) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	// What terminal.Text writes for a control character is valid in a JSON string.
	_, err := io.WriteString(out, terminal.Text(text.String()))
	return err
}
