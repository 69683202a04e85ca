package cli

import (
	"cmp"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/coreos/go-systemd/v22/daemon"

	"lull/bot"
	"lull/internal/config"
	"lull/internal/health"
	"lull/store"
)

// service is a running bot, and what it needs to take a new configuration.
type service struct {
	app       *app
	db        *store.Store
	log       *slog.Logger
	bot       *bot.Bot
	platforms platforms
	tools     toolbox

	started   *config.Config
	inForce   atomic.Pointer[health.Facts] // those that come from the configuration
	reloading sync.Mutex
}

func (a *app) newService(cfg *config.Config, db *store.Store, log *slog.Logger) *service {
	s := &service{app: a, db: db, log: log, platforms: newPlatforms(cfg, log), tools: newToolbox(cfg, log), started: cfg}
	options := s.options(cfg)
	s.bot = bot.New(options)
	s.enforce(cfg, options)
	return s
}

func (s *service) enforce(cfg *config.Config, options bot.Options) {
	facts := health.Facts{Rules: rulesOf(cfg), Models: []string{options.Model.Name()}}
	for _, fallback := range options.Fallbacks {
		facts.Models = append(facts.Models, fallback.Name())
	}
	s.inForce.Store(&facts)
}

func rulesOf(cfg *config.Config) health.Rules {
	return health.Rules{Limits: limitsOf(cfg), Owners: map[string][]string{"telegram": cfg.Telegram.Owners, "discord": cfg.Discord.Owners}}
}

func (s *service) facts() health.Facts {
	facts := *s.inForce.Load()
	facts.Stats, facts.ToolServers, facts.Disk = s.bot.Stats(), s.tools.servers.Trouble(), health.Measure(s.db)
	return facts
}

func (s *service) options(cfg *config.Config) bot.Options {
	options := botOptions(cfg, s.db, s.log)
	options.Attachments = s.platforms.attach(cfg)
	options.Tools = s.tools.kit(cfg)
	options.Reload = s.reload
	options.Health = func(language string) []string { return health.Check(s.db, s.facts()).Lines(language) }
	if every, _ := daemon.SdWatchdogEnabled(false); every > 0 {
		options.Heartbeat = func() { tellSystemd(daemon.SdNotifyWatchdog) }
	}
	return options
}

// reload applies the configuration as it is now, or nothing of it.
func (s *service) reload() (needRestart []string, _ error) {
	s.reloading.Lock()
	defer s.reloading.Unlock()
	// The file that it started with, so that one which has gone is a fault rather than all defaults.
	cfg, err := config.Load(cmp.Or(s.started.Path, s.app.configPath))
	if err == nil {
		s.app.learnSecrets(cfg.Secrets())
		err = cfg.RequirePlatform()
	}
	if err != nil {
		s.log.Error("the configuration was not reloaded, and nothing has changed", "error", err)
		return nil, errors.New(s.app.redact(err.Error()))
	}
	s.app.logLevel.Set(cfg.Log.Level)
	s.db.SetRules(storeOptions(cfg))
	s.tools.servers.Update(mcpServers(cfg))
	options := s.options(cfg)
	s.bot.Reconfigure(options)
	s.enforce(cfg, options)
	s.log.Info("the configuration is reloaded", "config", cfg.Path)
	needRestart = s.started.NeedsRestart(cfg)
	if len(needRestart) > 0 {
		s.log.Warn("some keys take effect only after a restart", "keys", strings.Join(needRestart, ", "))
	}
	return needRestart, nil
}
