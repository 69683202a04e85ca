package llm

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"

	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/toolname"
)

const (
	maxTools = contract.MaxTools
	probeCap = 16 // the least that OpenAI takes
)

// offer returns the tools that can be sent, in their order.
func (g *generation) offer() []Tool {
	tools := make([]Tool, 0, len(g.prompt.Tools))
	for _, spec := range g.prompt.Tools {
		if len(tools) == maxTools {
			break
		}
		nameTaken := slices.ContainsFunc(tools, func(t Tool) bool { return t.Name == spec.Name })
		if nameTaken || slices.ContainsFunc(g.dialect.badTools, func(t badTool) bool { return t.spec == spec }) {
			continue
		}
		schema, err := g.client.schemaFor(spec)
		if err != nil {
			g.leaveOut(spec, err.Error())
			continue
		}
		tools = append(tools, Tool{spec, schema})
	}
	return tools
}

// schemaFor caches the rewritten schemas, since the same tools go with every request.
func (s *server) schemaFor(spec contract.ToolSpec) (json.RawMessage, error) {
	if spec.Name != toolname.Safe(spec.Name) {
		return nil, errors.New("its name is not one that servers take")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if schema, known := s.schemas[spec.Parameters]; known {
		return schema, nil
	}
	schema, err := acceptableSchema(spec.Parameters)
	if err != nil {
		return nil, err
	}
	if len(s.schemas) > 2*maxTools { // most of them belong to tools that are gone
		clear(s.schemas)
	}
	s.schemas[spec.Parameters] = schema
	return schema, nil
}

func (g *generation) leaveOut(spec contract.ToolSpec, why string) {
	g.dialect.badTools = append(slices.Clip(g.dialect.badTools), badTool{spec, why})
	g.remember()
}

// dropBadTools finds the tools that made the server refuse a request, and leaves them out from now on.
func (g *generation) dropBadTools(ctx context.Context, refusal *failure.Error) error {
	const why = "the server refuses its schema"
	tools := g.offer()
	for i, t := range tools {
		if blames(refusal.Detail, t.Name, i) {
			g.leaveOut(t.ToolSpec, why)
			return nil
		}
	}
	bad, err := g.refusedAmong(ctx, tools)
	if err == nil && (len(bad) == 0 || len(bad) == len(tools) && len(bad) > 1) {
		return refusal // no single tool is to blame
	}
	for _, t := range bad {
		g.leaveOut(t.ToolSpec, why)
	}
	return err
}

// blames reports whether a server's complaint points at a tool, by its name or its place.
func blames(complaint, name string, index int) bool {
	place := strconv.Itoa(index)
	return containsAny(complaint, "function '"+name+"'", "function_declarations["+place+"]", "tools["+place+"].function.", "tools["+place+"].parameters", "tools."+place+".")
}

// refusedAmong finds the refused tools by bisection, with tiny requests.
func (g *generation) refusedAmong(ctx context.Context, tools []Tool) ([]Tool, error) {
	probe := g.request(contract.Prompt{Turns: []contract.PromptTurn{{Text: "Say OK."}}}, tools)
	probe.MaxTokens = min(probeCap, probe.MaxTokens)
	err := g.send(ctx, probe, &reply{})
	switch try := cureFor(err); {
	case try == moreRoom, try == askAgain: // the model ran, so the server accepted these tools
		return nil, nil
	case try != dropBadTools:
		return nil, err
	case len(tools) == 1:
		return tools, nil
	}
	half := len(tools) / 2
	first, err := g.refusedAmong(ctx, tools[:half])
	if err != nil {
		return first, err
	}
	second, err := g.refusedAmong(ctx, tools[half:])
	return slices.Concat(first, second), err
}
