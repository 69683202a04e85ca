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
	"lull/internal/admin"
	"lull/internal/config"
	"lull/internal/health"
	"lull/internal/outage"
	"lull/internal/replay"
	"lull/store"
)

// service is a running bot, and what it needs to take a new configuration.
type service struct {
	app      *app
	db       *store.Store
	log      *slog.Logger
	bot      *bot.Bot
	adapters adapters
	tools    toolbox
	pools    modelPools
	outages  *outage.Record

	started   *config.Config
	inForce   atomic.Pointer[replay.Rules]
	reloading sync.Mutex
}

func (a *app) newService(cfg *config.Config, db *store.Store, log *slog.Logger) (*service, error) {
	outages, err := outage.Load(db)
	if err != nil {
		return nil, err
	}
	s := &service{app: a, db: db, log: log, adapters: newAdapters(cfg, log), tools: newToolbox(cfg, db, log), outages: outages, started: cfg}
	s.bot = bot.New(s.options(cfg))
	s.inForce.Store(new(rulesOf(cfg)))
	return s, nil
}

// rulesOf leaves out a platform of which nothing is configured, since a service's variables may be missing from this shell.
func rulesOf(cfg *config.Config) replay.Rules {
	rules := replay.Rules{Limits: limitsOf(cfg), Access: map[string]store.Access{}}
	for _, p := range platforms {
		if section := p.section(cfg); section.Token != "" || len(section.Allow) > 0 {
			rules.Access[p.key] = store.Access{Allow: section.Allow, Owners: section.Owners}
		}
	}
	return rules
}

func (s *service) facts() health.Facts {
	return health.Facts{
		Snapshot: s.bot.Stats(), Rules: *s.inForce.Load(),
		Outages: s.outages.Outages(), ToolServers: s.tools.servers.Trouble(), Disk: health.Measure(s.db),
	}
}

// tryNow retries the waiting work. It makes a test call only if no burst was retried,
// because a tiny prompt may pass where a real one fails.
func (s *service) tryNow() (admin.Tried, error) {
	bursts, parts, err := s.bot.TryNow(s.outages.Stalled)
	if err != nil {
		return admin.Tried{}, err
	}
	return admin.Tried{Work: bursts + parts, Probed: bursts == 0 && s.outages.Probe()}, nil
}

func (s *service) options(cfg *config.Config) bot.Options {
	options := botOptions(cfg, s.db, s.log, &s.pools)
	chain, choices := s.outages.Watch(append([]bot.Model{options.Model}, options.Fallbacks...), options.Choices)
	options.Model, options.Fallbacks, options.Choices = chain[0], chain[1:], choices
	options.Attachments = s.adapters.attach(cfg)
	options.Tools = s.tools.kit(cfg)
	options.Reload = s.reload
	options.Health = func(language string) []string { return health.Check(s.db, s.facts()).Lines(language) }
	watchdog, _ := daemon.SdWatchdogEnabled(false)
	options.Heartbeat = func() {
		s.bot.EachSilence(s.outages.NoteSilence)
		if watchdog > 0 {
			tellSystemd(daemon.SdNotifyWatchdog)
		}
	}
	return options
}

// reload applies the configuration as it is now, or nothing of it.
func (s *service) reload() (needRestart []string, _ error) {
	s.reloading.Lock()
	defer s.reloading.Unlock()
	// It reads the file that lull started with, so a deleted file is an error and does not reset everything to the defaults.
	cfg, err := s.app.learnSecrets(config.Load(cmp.Or(s.started.Path, s.app.configPath)))
	if err == nil {
		err = cfg.RequirePlatform()
	}
	if err != nil {
		s.log.Error("the configuration was not reloaded, and nothing has changed", "error", err)
		return nil, errors.New(s.app.redact(err.Error()))
	}
	s.app.logLevel.Set(cfg.Log.Level)
	s.db.SetRules(storeOptions(cfg))
	s.tools.servers.Update(mcpServers(cfg))
	s.bot.Reconfigure(s.options(cfg))
	s.inForce.Store(new(rulesOf(cfg)))
	s.log.Info("the configuration is reloaded", "config", cfg.Path)
	needRestart = s.started.NeedsRestart(cfg)
	if len(needRestart) > 0 {
		s.log.Warn("some keys take effect only after a restart", "keys", strings.Join(needRestart, ", "))
	}
	return needRestart, nil
}
