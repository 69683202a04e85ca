package cli

import (
	"cmp"
	"context"
	"errors"
	"syscall"

	"github.com/coreos/go-systemd/v22/daemon"
	"github.com/spf13/cobra"

	"lull/internal/admin"
	"lull/internal/crash"
	"lull/internal/memory"
)

func (a *app) runCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "run",
		Short: "Run the bot on each platform that has a token",
		Long: `Run the bot on each platform that has a token.

SIGTERM or Ctrl-C lets the running turns finish. A second one hands them back for the next start.
SIGHUP reads the configuration again.`,
		Args: cobra.NoArgs,
		RunE: a.run,
	}
}

func (a *app) run(cmd *cobra.Command, _ []string) (err error) {
	cfg, err := a.loadConfig()
	if err == nil {
		err = cfg.RequirePlatform()
	}
	if err != nil {
		return err
	}
	log := a.newLog(cmd.ErrOrStderr(), cfg.Log)
	db, err := openStore(cfg)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()

	svc, err := a.newService(cfg, db, log)
	if err != nil {
		return err
	}
	defer svc.outages.Close()
	defer svc.tools.servers.Close()
	b := svc.bot
	ctx, release := untilSignal(cmd.Context(), b.Abort)
	defer release()
	memory.TuneCollector()
	defer memory.ReturnWhenIdle(ctx)()
	defer onSignal(func() { _, _ = svc.reload() }, syscall.SIGHUP)() // it logs what came of it
	defer admin.Start(admin.Options{
		Listen: cfg.Admin.Listen, Token: cfg.Admin.Token, Version: version(), Database: cfg.Database, Store: db,
		Facts: svc.facts, TryNow: svc.tryNow, Log: log,
	})()

	log.Info("starting", "version", version(), "config", cfg.Path, "database", cfg.Database, "model", cmp.Or(cfg.Model.Name, "default"))
	// lull is ready even without a network, because it waits for one by itself.
	tellSystemd(daemon.SdNotifyReady)
	defer context.AfterFunc(ctx, crash.Guarded(func() {
		tellSystemd(daemon.SdNotifyStopping)
		log.Info("shutting down")
	}))()
	return b.Run(ctx)
}

// tellSystemd does nothing outside systemd. If it fails there, systemd's own timeouts say so.
func tellSystemd(state string) { _, _ = daemon.SdNotify(false, state) }
