package answer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"lull/bot/contract"
	"lull/internal/clip"
	"lull/internal/prompt"
	"lull/internal/rank"
	"lull/internal/tool"
)

const (
	toolShare = 4 // MCP tools may take a quarter of the context
	mostFound = 5 // by one search
)

var finder = contract.ToolSpec{
	Name:       "find_tools",
	Parameters: `{"type":"object","properties":{"query":{"type":"string","description":"What you need to do"}},"required":["query"]}`,
}

// chooseTools sets the tools of the next prompt. If the MCP tools are too many for it,
// it has find_tools in their place, and those that the burst has found or called.
func (w *work) chooseTools(capacity prompt.Capacity) {
	own, served := w.splitTools()
	w.Tools = own
	room := toolRoom(capacity)
	if len(own)+len(served) <= contract.MaxTools && capacity.Rates.Size(prompt.ToolBulk(specs(served))) <= room {
		w.Tools = append(w.Tools, specs(served)...)
		return
	}
	summedUp := finder
	summedUp.Description = "Finds further tools and makes them yours to call. Use it before you say that you cannot do something. " + sumUp(served)
	w.Tools = append(w.Tools, summedUp)
	for _, spec := range w.wantedTools(served) {
		size := capacity.Rates.Size(prompt.ToolBulk([]contract.ToolSpec{spec}))
		isFirst := len(w.Tools) == len(own)+1
		if !slices.Contains(w.Tools, spec) && (size <= room || isFirst) {
			w.Tools, room = append(w.Tools, spec), room-size
		}
	}
}

// toolRoom is a share of the whole context, which is a prompt and its answer.
func toolRoom(capacity prompt.Capacity) int {
	const usualAnswer = 1024 * contract.BytesPerToken
	return (capacity.Largest() + usualAnswer) / toolShare
}

func (w *work) splitTools() (own []contract.ToolSpec, served []tool.Tool) {
	own = make([]contract.ToolSpec, 0, len(w.offered))
	for _, t := range w.offered {
		switch {
		case t.Server != "":
			served = append(served, t)
		case t.Name != documentTool || w.Memory.HasTexts: // until then it would only take room
			own = append(own, t.ToolSpec)
		}
	}
	return own, served
}

func specs(tools []tool.Tool) (all []contract.ToolSpec) {
	for _, t := range tools {
		all = append(all, t.ToolSpec)
	}
	return all
}

// sumUp names each server with its first few tools.
func sumUp(served []tool.Tool) string {
	const lineChars, examples = 400, 3
	var servers, parts []string
	names := map[string][]string{}
	for _, t := range served {
		if names[t.Server] == nil {
			servers = append(servers, t.Server)
		}
		names[t.Server] = append(names[t.Server], strings.TrimPrefix(t.Name, t.Server+"__"))
	}
	for _, server := range servers {
		all := names[server]
		parts = append(parts, fmt.Sprintf("%s has %d, such as %s", server, len(all), strings.Join(all[:min(len(all), examples)], ", ")))
	}
	return clip.Line(strings.Join(parts, "; "), lineChars)
}

// wantedTools goes by the burst's stored calls, the latest first, so that a restart finds the same tools.
func (w *work) wantedTools(served []tool.Tool) (wanted []contract.ToolSpec) {
	for _, c := range slices.Backward(w.Calls) {
		if i := slices.IndexFunc(served, func(t tool.Tool) bool { return t.Name == c.Tool }); i >= 0 {
			wanted = append(wanted, served[i].ToolSpec)
		} else if c.Tool == finder.Name && c.State == contract.CallDone {
			found, _ := findTools(served, c.Arguments)
			wanted = append(wanted, found...)
		}
	}
	return wanted
}

func findTools(served []tool.Tool, arguments string) (found []contract.ToolSpec, _ error) {
	var a struct{ Query string }
	if json.Unmarshal([]byte(arguments), &a) != nil || strings.TrimSpace(a.Query) == "" {
		return nil, errors.New("query is missing")
	}
	var texts []string
	for _, t := range served {
		texts = append(texts, t.Name+" "+t.Name+" "+t.Description) // a word of the name counts twice
	}
	for _, i := range rank.Best(a.Query, texts, mostFound) {
		found = append(found, served[i].ToolSpec)
	}
	return found, nil
}

// finder returns find_tools. Its result holds only names, since the next prompt describes the tools.
func (w *work) finder() tool.Tool {
	return tool.Tool{ToolSpec: finder, Origin: contract.FromLull, Run: func(_ context.Context, call tool.Call) (tool.Result, error) {
		_, served := w.splitTools()
		found, err := findTools(served, call.Arguments)
		if len(found) > 0 {
			return tool.Result{Text: "You can now call: " + joinNames(found)}, nil
		}
		return tool.Result{Text: "No tool has those words. Search again, in English or for one of these names: " + joinNames(specs(served))}, err
	}}
}

func joinNames(tools []contract.ToolSpec) string {
	var names []string
	for _, t := range tools {
		names = append(names, t.Name)
	}
	return strings.Join(names, ", ")
}
