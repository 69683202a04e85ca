package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"lull/internal/terminal"
	"lull/store"
)

func (a *app) backupCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "backup FILE",
		Short: "Copy the database to a new file, even while the bot runs",
		Long: `Copy the database to a new file, even while the bot runs. An older format is copied as it is.

To restore it: stop lull, move the database and its -wal and -shm files away, and copy FILE to its place.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.backup(cmd, args[0]) },
	}
}

func (a *app) backup(cmd *cobra.Command, target string) error {
	if target == "" {
		return usageError{errors.New("backup needs the name of a file")}
	}
	cfg, err := a.loadConfig()
	if err != nil {
		return err
	}
	if noDatabase(cfg.Database) {
		return fmt.Errorf("there is no database at %s; run this as the bot's user and with its --config", cfg.Database)
	}
	if err := store.BackupFile(cfg.Database, target); errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists, and a backup never overwrites; give the name of a new file", target)
	} else if err != nil {
		return err
	}
	fmt.Fprintln(cmd.OutOrStdout(), terminal.Text("Copied "+cfg.Database+" to "+target+"."))
	return nil
}

// noDatabase reports whether opening path would create a database.
func noDatabase(path string) bool {
	info, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist) || err == nil && info.Mode().IsRegular() && info.Size() == 0
}
