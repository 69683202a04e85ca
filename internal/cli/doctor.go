package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"lull/bot"
	"lull/internal/config"
	"lull/internal/crash"
	"lull/internal/disk"
	"lull/internal/terminal"
)

const platformPatience = 20 * time.Second

// check examines one part of the set-up, and changes nothing.
type check func(context.Context) []bot.Finding

// verdict is a finding as it is shown.
type verdict struct {
	Status  string `json:"status"`
	Subject string `json:"subject"`
	Detail  string `json:"detail"`
	Fix     string `json:"fix"`
}

func (a *app) doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the configuration, the database, each token and each model",
		Long: `Check the configuration, the database, each token and each model.

Each line passes or names its fix. Each model gets up to three small calls, one of them with a tool.
A speech server says one sentence, and no picture is made. A running bot is not disturbed.`,
		Args: cobra.NoArgs,
	}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		var verdicts []verdict
		err := a.examine(cmd.Context(), func(finding bot.Finding) {
			verdicts = append(verdicts, a.judge(finding))
			if !*asJSON {
				a.judge(finding).print(cmd.OutOrStdout())
			}
		})
		if *asJSON {
			return cmp.Or(printJSON(cmd.OutOrStdout(), verdicts), err)
		}
		return err
	}
	return cmd
}

// examine runs all checks at once, and reports their findings in a fixed order.
func (a *app) examine(ctx context.Context, report func(bot.Finding)) error {
	cfg, err := a.loadConfig()
	if fault, ok := errors.AsType[*config.Error](err); ok {
		place := strings.TrimSuffix(strings.TrimSuffix(fault.Error(), fault.Problem), ": ")
		report(failed("configuration", place, fault.Problem))
		return &config.Error{Problem: "the other checks need a valid configuration"}
	}
	attached := newAdapters(cfg, slog.New(slog.DiscardHandler)).attach(cfg)
	checks := []check{
		func(context.Context) []bot.Finding { return checkConfig(cfg) },
		func(context.Context) []bot.Finding { return checkStorage(cfg, attached) },
		checkDocuments,
	}
	for _, attachment := range attached {
		checks = append(checks, func(ctx context.Context) []bot.Finding { return checkPlatform(ctx, attachment.Platform) })
	}
	serverChecks, offer := toolChecks(ctx, cfg)
	var results []chan []bot.Finding
	for _, check := range slices.Concat(checks, modelChecks(cfg, offer), serverChecks) {
		result := make(chan []bot.Finding, 1)
		results = append(results, result)
		go func() {
			defer crash.Guard()
			result <- check(ctx)
		}()
	}
	var failures []string
	for _, result := range results {
		for _, finding := range <-result {
			report(finding)
			if finding.Failed {
				failures = append(failures, finding.Subject)
			}
		}
	}
	if len(failures) > 0 {
		return errors.New("these checks failed: " + strings.Join(failures, ", "))
	}
	return nil
}

func failed(subject, detail, fix string) bot.Finding {
	return bot.Finding{Subject: subject, Detail: detail, Fix: fix, Failed: true}
}

func (a *app) judge(finding bot.Finding) verdict {
	line := func(text string) string { return strings.Join(strings.Fields(a.redact(text)), " ") }
	v := verdict{"ok", finding.Subject, line(finding.Detail), line(finding.Fix)}
	if finding.Failed {
		v.Status = "failed"
	} else if finding.Fix != "" {
		v.Status = "advice"
	}
	return v
}

func (v verdict) print(out io.Writer) {
	line := fmt.Sprintf("%-6s  %s: %s", v.Status, v.Subject, v.Detail)
	if v.Fix != "" {
		line = strings.TrimSuffix(line, ".") + ". Fix: " + v.Fix
	}
	fmt.Fprintln(out, terminal.Text(line))
}

func checkConfig(cfg *config.Config) []bot.Finding {
	findings := []bot.Finding{{Subject: "configuration", Detail: cmp.Or(cfg.Path, "no file, so the defaults and the environment")}}
	if info, err := os.Stat(cfg.Path); err == nil && disk.Public(info) {
		content, _ := os.ReadFile(cfg.Path) // it was read a moment ago
		if slices.ContainsFunc(cfg.Secrets(), func(secret string) bool { return strings.Contains(string(content), secret) }) {
			findings = append(findings, bot.Finding{Subject: "secrets", Detail: "every user can read those in " + cfg.Path, Fix: "chmod 600 " + cfg.Path})
		}
	}
	if cfg.RequirePlatform() != nil {
		var variables []string
		for _, p := range platforms {
			variables = append(variables, "$"+p.variable)
		}
		findings = append(findings, failed("platforms", "no bot token, so only 'lull chat' works",
			"run 'lull init', or set "+strings.Join(variables, " or ")))
	}
	return findings
}

func checkPlatform(ctx context.Context, platform bot.Platform) []bot.Finding {
	checker, ok := platform.(bot.Checker)
	if !ok {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, platformPatience)
	defer cancel()
	return checker.Check(ctx)
}
