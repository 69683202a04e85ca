// Package cli is lull's command line: one file for each command.
package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"slices"
	"strings"
	"sync"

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
	exitConfig = 78 // a person must act, so systemd does not restart lull
)

// app is what the commands share.
type app struct {
	configPath string
	logLevel   slog.LevelVar
	started    bool // the arguments were accepted, so an error is no usage error

	mu      sync.Mutex
	secrets []string // known once the configuration is loaded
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
	case misconfigured, errors.Is(err, bot.ErrNoPlatform), errors.Is(err, store.ErrIncompatible), errors.Is(err, store.ErrDamaged):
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

func (a *app) loadConfig() (*config.Config, error) { return a.learnSecrets(config.Load(a.configPath)) }

// learnSecrets passes on the result of a load. It keeps the secrets from before a reload too, since running turns still use them.
func (a *app) learnSecrets(cfg *config.Config, err error) (*config.Config, error) {
	if err != nil {
		return nil, err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	all := slices.Concat(a.secrets, cfg.Secrets())
	slices.SortFunc(all, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }) // the longest first, as one may contain another
	a.secrets = slices.Compact(all)
	return cfg, nil
}

func (a *app) redact(text string) string {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, secret := range a.secrets {
		if len(secret) >= shortestSecret {
			text = wire.Redact(text, secret)
		}
	}
	return text
}

// shortestSecret keeps a placeholder key such as "k" from garbling every message.
const shortestSecret = 7

// opener is store.OpenReadOnly, which leaves an older format as it is, or openToMend.
type opener func(path string) (*store.Store, error)

// openToMend migrates the database if it has to.
func openToMend(path string) (*store.Store, error) { return store.Open(path, store.Options{}) }

// withStore creates no database: where there is none yet, it says so and uses an empty one.
func (a *app) withStore(cmd *cobra.Command, open opener, use func(*config.Config, *store.Store) error) error {
	cfg, err := a.loadConfig()
	if err != nil {
		return err
	}
	path := cfg.Database
	if noDatabase(path) {
		fmt.Fprintf(cmd.ErrOrStderr(), "There is no database at %s yet.\n", path)
		path = store.InMemory
	}
	db, err := open(path)
	if err != nil {
		return err
	}
	db.SetRules(storeOptions(cfg))
	if db.OlderFormat() {
		fmt.Fprintf(cmd.ErrOrStderr(), "The database at %s %s.\n", path, olderFormat)
	}
	return errors.Join(use(cfg, db), db.Close())
}

const olderFormat = "has an older format, which 'lull run' migrates once no older lull is running"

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
