package cli

import (
	"context"
	"strings"
	"sync"
	"time"

	"lull/bot"
	"lull/internal/config"
	"lull/internal/tool"
	"lull/internal/tool/builtin"
	"lull/internal/tool/mcp"
)

const (
	serverPatience  = 20 * time.Second
	commandPatience = time.Minute // npx may have to download it
)

// toolOffer returns all the tools that an owner would be offered.
type toolOffer func(context.Context) []tool.Tool

// toolChecks connects to each MCP server once, and lists its tools. None is called.
func toolChecks(ctx context.Context, cfg *config.Config) (checks []check, _ toolOffer) {
	var examinations []func() ([]bot.Finding, []tool.Tool)
	for _, server := range mcpServers(cfg) {
		examine := sync.OnceValues(func() ([]bot.Finding, []tool.Tool) { return checkServer(ctx, server) })
		examinations = append(examinations, examine)
		checks = append(checks, func(context.Context) []bot.Finding {
			findings, _ := examine()
			return findings
		})
	}
	return checks, func(ctx context.Context) []tool.Tool {
		kit := toolbox{}.kit(cfg)
		kit.Sources = nil
		tools := builtin.Scope{}.Offer(ctx, kit)
		for _, examine := range examinations {
			_, served := examine()
			tools = append(tools, served...)
		}
		return tools
	}
}

func checkServer(ctx context.Context, server mcp.Server) ([]bot.Finding, []tool.Tool) {
	subject := "mcpServers." + server.Name
	patience, fix := serverPatience, "see that the server is running, and check its url and headers"
	if server.Command != "" {
		patience, fix = commandPatience, "run the command by hand as lull's user, and check its args and env"
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	report, err := mcp.Examine(ctx, server)
	if err != nil {
		return []bot.Finding{failed(subject, err.Error(), fix)}, nil
	}
	findings := []bot.Finding{{Subject: subject, Detail: listTools(report.Tools)}}
	if len(report.Tools) == 0 {
		findings[0] = bot.Finding{Subject: subject, Detail: "it offers no tools", Fix: "check its own settings, and the names under tools"}
	}
	for _, remark := range report.Remarks {
		findings = append(findings, bot.Finding{Subject: subject, Detail: remark, Fix: "check the names under tools and read_only"})
	}
	return findings, report.Tools
}

// listTools groups the names by whether a tool only reads, acts without asking, or asks first.
func listTools(tools []tool.Tool) string {
	const reads, acts, asks = "reads: ", "acts without asking: ", "asks first: "
	names := map[string][]string{}
	for _, offered := range tools {
		kind := reads
		if offered.Confirm == tool.Always {
			kind = asks
		} else if offered.Effect {
			kind = acts
		}
		names[kind] = append(names[kind], offered.Name)
	}
	var groups []string
	for _, kind := range []string{reads, acts, asks} {
		if len(names[kind]) > 0 {
			groups = append(groups, kind+strings.Join(names[kind], ", "))
		}
	}
	return strings.Join(groups, "; ")
}
