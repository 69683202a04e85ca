package cli

import (
	"log/slog"
	"slices"

	"lull/internal/config"
	"lull/internal/document"
	"lull/internal/tool"
	"lull/internal/tool/mcp"
	"lull/internal/tool/web"
	"lull/store"
)

func mcpServers(cfg *config.Config) []mcp.Server {
	var servers []mcp.Server
	for _, s := range cfg.MCPServers {
		// Only its own secrets, so that a change elsewhere does not restart it.
		alone := config.Config{MCPServers: []config.MCPServer{s}}
		servers = append(servers, mcp.Server{
			Name: s.Name, Command: s.Command, Args: s.Args, Env: s.Env, URL: s.URL, Headers: s.Headers,
			Allow: s.Allow, Tools: s.Tools, ReadOnly: s.ReadOnly, Confirm: s.Confirm, TrustResults: s.TrustResults, Secrets: alone.Secrets(),
		})
	}
	return servers
}

// toolbox is what the tools keep from one configuration to the next.
type toolbox struct {
	servers   *mcp.Pool
	documents *document.Reader
	downloads string // the database's folder, because the system's temporary folder can be memory
}

func newToolbox(cfg *config.Config, db *store.Store, log *slog.Logger) toolbox {
	return toolbox{servers: mcp.New(mcpServers(cfg), log), documents: document.NewReader(), downloads: db.Dir()}
}

func (t toolbox) kit(cfg *config.Config) *tool.Kit {
	kit := &tool.Kit{
		Files:      slices.Contains(cfg.Tools.Builtin, "files"),
		Tasks:      slices.Contains(cfg.Tools.Builtin, "tasks"),
		Reminders:  slices.Contains(cfg.Tools.Builtin, "reminders"),
		Memory:     slices.Contains(cfg.Tools.Builtin, "memory"),
		Lists:      slices.Contains(cfg.Tools.Builtin, "lists"),
		Calculator: slices.Contains(cfg.Tools.Builtin, "calculator"),
		Web:        t.webTools(cfg),
		Sources:    []tool.Source{t.servers},
		Documents:  t.documents,
		MaxSteps:   cfg.Tools.MaxSteps,
		Timeout:    cfg.Tools.Timeout,
	}
	if slices.Contains(cfg.Tools.Builtin, "pages") {
		kit.Look = web.Look(cfg.Tools.PrivateHosts, t.documents, t.downloads)
	}
	if cfg.Model.Paints() {
		kit.Painter = newPainter(cfg.Model.Images)
	}
	return kit
}

func (t toolbox) webTools(cfg *config.Config) []tool.Tool {
	var tools []tool.Tool
	if slices.Contains(cfg.Tools.Builtin, "pages") {
		tools = append(tools, web.ReadPage(cfg.Tools.PrivateHosts, t.documents, t.downloads, cfg.Tools.OpenHosts...))
	}
	if search := cfg.Tools.Search; search.Kind != "" {
		tools = append(tools, web.Search(search.Kind, search.URL, search.APIKey))
	}
	return tools
}
