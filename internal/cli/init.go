package cli

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"lull/bot"
	"lull/internal/config"
	"lull/internal/disk"
)

// setup is one run of lull init.
type setup struct {
	*app
	*interview
	draft
	findAt         []string
	force, noCheck bool
	asking         bool
}

func (a *app) initCommand() *cobra.Command {
	s := &setup{app: a}
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Ask for the tokens and a model, check them, and write the configuration",
		Long: `Ask for the tokens and a model, check them, and write the configuration.
The last questions, on the language, the time zone, voice notes, look-ups, speech and pictures, need no answer.

The file goes to --config, $LULL_CONFIG or your config folder, and only you can read it.
With a token flag nothing is asked. Without a terminal, the same holds for a token
variable or a model flag; otherwise the answers are read one a line.`,
		Example: `  lull init
  TELEGRAM_BOT_TOKEN=... lull init --model llama3.2 --telegram-owner 12345`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			s.interview = newInterview(os.Stdin, cmd.OutOrStdout())
			return s.run(cmd.Context())
		},
	}
	flags := cmd.Flags()
	for _, p := range platforms {
		section := p.section(&s.sections)
		flags.StringVar(&section.Token, p.key+"-token", "", "the bot's `TOKEN` (default: $"+p.variable+")")
		flags.StringSliceVar(&section.Owners, p.key+"-owner", nil, "an owner's user `ID`; may be repeated (default: whoever sends the code in the log)")
		flags.StringVar(&section.APIURL, p.key+"-api-url", "", "the `URL` of a server that stands in for "+p.name)
	}
	flags.StringVar(&s.model.BaseURL, "model-url", "", "the model server's base `URL` (default: $OPENAI_BASE_URL, OpenAI if there is a key, or a local server)")
	flags.StringVar(&s.model.Name, "model", "", "the model's `NAME` (default: $LULL_MODEL, or lull's choice)")
	flags.StringVar(&s.model.APIKey, "api-key", "", "the model server's `KEY` (default: $OPENAI_API_KEY)")
	flags.StringVar(&s.language, "language", "", "the `CODE` of the language of lull's own notices, such as es (default: en)")
	flags.StringVar(&s.timezone, "timezone", "", "the time `ZONE`, such as Europe/Madrid (default: this machine's)")
	flags.StringVar(&s.voice.Name, "voice-model", "", "the `NAME` of a model that transcribes voice notes, or auto for OpenAI's (default: none)")
	flags.StringVar(&s.voice.BaseURL, "voice-url", "", "the transcription server's base `URL` (default: the model's)")
	flags.StringVar(&s.voice.APIKey, "voice-api-key", "", "the transcription server's `KEY` (default: the model's, on the same server)")
	flags.StringSliceVar(&s.openHosts, "open-host", nil, "a `HOST` on which the model may look things up, such as wttr.in; may be repeated (default: none)")
	s.addMediaFlags(cmd)
	flags.StringSliceVar(&s.findAt, "find-at", []string{"http://127.0.0.1:11434/v1", "http://127.0.0.1:8080/v1"}, "the `URLs` at which to look for Ollama or llama.cpp")
	flags.BoolVar(&s.noCheck, "no-check", false, "do not try the tokens or the model, as when offline")
	flags.BoolVar(&s.force, "force", false, "replace an existing file")
	return cmd
}

func (s *setup) run(ctx context.Context) error {
	if err := s.checkMediaFlags(); err != nil {
		return err
	}
	given := s.draft
	cfg, err := s.load()
	if err != nil {
		return err
	}
	// A service will not have this shell's environment, so its values go into the file.
	for _, p := range platforms {
		p.section(&s.sections).Token = p.section(cfg).Token
	}
	s.model.Name = cfg.Model.Name
	if cfg.Model.APIKey != "" || given.model.BaseURL != "" || os.Getenv("OPENAI_BASE_URL") != "" {
		s.model = cfg.Model.Endpoint
	}
	// A script may leave its input open, so without a terminal any main setting ends the questions.
	hasMainSetting := s.hasToken() || given.model.IsGiven()
	s.asking = !given.hasToken() && (s.onTerminal || !hasMainSetting)

	path, err := destination(cmp.Or(s.configPath, os.Getenv("LULL_CONFIG"), config.DefaultPath()))
	if err != nil {
		return err
	}
	if err := s.askToReplace(path); err != nil {
		return err
	}
	for _, p := range platforms {
		if err := s.settleToken(ctx, p); err != nil {
			return err
		}
	}
	if err := s.settleModel(ctx); err != nil {
		return err
	}
	if err := s.settleOptional(ctx); err != nil {
		return err
	}
	if err := writePrivate(path, s.render(), s.force); err != nil {
		return err
	}
	s.sayWhatNext(path)
	return nil
}

// load reads the draft as lull run would.
func (s *setup) load() (*config.Config, error) { return s.learnSecrets(config.LoadText(s.render())) }

func (s *setup) askToReplace(path string) error {
	if s.force || !holdsSettings(path) {
		return nil
	}
	if s.asking {
		answer, err := s.ask(path + " exists. Replace it? [y/N]: ")
		if err == nil && slices.Contains([]string{"y", "yes"}, strings.ToLower(answer)) {
			s.force = true
			return nil
		}
	}
	return errExists(path)
}

// settle repeats ask until verify accepts the draft. If the draft has an answer already, verify goes first.
func (s *setup) settle(answered bool, ask, verify func() error) error {
	for {
		if !answered && s.asking {
			if err := ask(); err != nil {
				return err
			}
		}
		err := verify()
		if err == nil || !s.asking {
			return err
		}
		s.say("%s", s.redact(err.Error()))
		answered = false
	}
}

func (s *setup) settleToken(ctx context.Context, p platform) error {
	section := p.section(&s.sections)
	return s.settle(section.Token != "", func() (err error) {
		s.say("\nA %s bot's token comes from %s.", p.name, p.tokenSource)
		section.Token, err = s.askSecret(p.name + " token (hidden; Enter skips): ")
		return err
	}, func() error {
		cfg, err := s.load()
		if err != nil || section.Token == "" || s.noCheck {
			return err
		}
		return s.show(checkPlatform(ctx, p.newAdapter(cfg, slog.New(slog.DiscardHandler)))...)
	})
}

// show prints findings as lull doctor does, and fails if one of them has.
func (s *setup) show(findings ...bot.Finding) error {
	for _, finding := range findings {
		s.judge(finding).print(s.out)
		if finding.Failed {
			return errors.New("the " + finding.Subject + " did not pass; if you are offline, --no-check skips the checks")
		}
	}
	return nil
}

func (s *setup) sayWhatNext(path string) {
	s.say("\nWrote %s. Next:", path)
	flag := ` --config "` + path + `"`
	if found, err := config.Load(""); err == nil && disk.SameFile(found.Path, path) {
		flag = ""
	}
	switch {
	case !s.hasToken():
		s.say("  lull chat%s\nThere is no token, so the bot works only in the terminal.", flag)
		return
	case disk.SameFile(path, servicePath):
		s.say("  sudo systemctl restart lull\n  sudo journalctl -u lull -f")
	default:
		s.say("  lull run%s", flag)
	}
	lacksOwner := func(p platform) bool {
		section := p.section(&s.sections)
		return section.Token != "" && len(section.Owners) == 0
	}
	if slices.ContainsFunc(platforms, lacksOwner) {
		s.say("If the bot has no owner yet, its log shows a /start code. Send that to the bot to become its owner.")
	}
}

func errExists(path string) error {
	return errors.New(path + " exists and was left as it is; edit it, or add --force to replace it")
}
