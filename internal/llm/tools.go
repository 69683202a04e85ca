package llm

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"lull/bot/contract"
	"lull/bot/failure"
)

const (
	maxTools    = 128 // OpenAI's limit
	maxToolName = 64
	probeCap    = 16 // the least that OpenAI takes
)

type tool struct {
	Type     string `json:"type"`
	Function struct {
		Name        string          `json:"name"`
		Description string          `json:"description,omitzero"`
		Parameters  json.RawMessage `json:"parameters"`
	} `json:"function"`

	spec    contract.ToolSpec
	encoded []byte
}

// offer returns the tools that can be sent, in their order.
func (g *generation) offer() []tool {
	tools := make([]tool, 0, len(g.specs))
	for _, spec := range g.specs {
		if len(tools) == maxTools {
			break
		}
		nameTaken := slices.ContainsFunc(tools, func(t tool) bool { return t.spec.Name == spec.Name })
		if nameTaken || slices.Contains(g.dialect.badTools, spec) {
			continue
		}
		defined, err := g.client.define(spec)
		if err != nil {
			g.leaveOut(spec, err.Error())
			continue
		}
		tools = append(tools, defined)
	}
	return tools
}

// define keeps its work, since the same tools go with every request.
func (c *Client) define(spec contract.ToolSpec) (tool, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if defined, known := c.defined[spec]; known {
		return defined, nil
	}
	defined, err := define(spec)
	if err != nil {
		return defined, err
	}
	if c.defined == nil || len(c.defined) > 2*maxTools { // the servers' lists have changed many times
		c.defined = map[contract.ToolSpec]tool{}
	}
	c.defined[spec] = defined
	return defined, nil
}

func define(spec contract.ToolSpec) (tool, error) {
	if spec.Name != safeName(spec.Name) {
		return tool{}, errors.New("its name is not one that servers take")
	}
	parameters, err := acceptableSchema(spec.Parameters)
	if err != nil {
		return tool{}, err
	}
	defined := tool{Type: "function", spec: spec}
	defined.Function.Name, defined.Function.Description, defined.Function.Parameters = spec.Name, spec.Description, parameters
	defined.encoded, err = marshal(defined)
	return defined, err
}

// safeName makes a name fit [A-Za-z_][A-Za-z0-9_-]{0,63}. A model may have called any.
func safeName(name string) string {
	name = strings.Map(func(r rune) rune {
		if nameCharacter(r) {
			return r
		}
		return '_'
	}, name)
	if name == "" || strings.ContainsAny(name[:1], "-0123456789") {
		name = "_" + name
	}
	return firstBytes(name, maxToolName)
}

func nameCharacter(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '_' || r == '-'
}

func (g *generation) leaveOut(spec contract.ToolSpec, why string) {
	g.client.options.Log.Warn("a tool is not offered to the model", "model", g.model, "tool", safeName(spec.Name), "why", why)
	g.dialect.badTools = append(slices.Clip(g.dialect.badTools), spec)
	g.remember()
}

// dropBadTools finds the tools that made the server refuse a request, and leaves them out from now on.
func (g *generation) dropBadTools(ctx context.Context, refusal *failure.Error) error {
	const why = "the server refuses its schema"
	tools := g.offer()
	for i, t := range tools {
		if blames(refusal.Detail, t.spec.Name, i) {
			g.leaveOut(t.spec, why)
			return nil
		}
	}
	bad, err := g.refusedAmong(ctx, tools)
	if err == nil && (len(bad) == 0 || len(bad) == len(tools) && len(bad) > 1) {
		return refusal // no single tool is to blame
	}
	for _, t := range bad {
		g.leaveOut(t.spec, why)
	}
	return err
}

// blames reports whether a server's complaint points at a tool, by its name or its place.
func blames(complaint, name string, index int) bool {
	place := strconv.Itoa(index)
	return containsAny(complaint, "function '"+name+"'", "function_declarations["+place+"]", "tools["+place+"].function.", "tools."+place+".")
}

// refusedAmong halves the tools for as long as the server refuses them, with requests that cost next to nothing.
func (g *generation) refusedAmong(ctx context.Context, tools []tool) ([]tool, error) {
	probe := g.request(contract.Prompt{Turns: []contract.Turn{{Text: "Say OK."}}}, tools)
	probe.setCap(min(probeCap, g.dialect.cap), g.dialect.newCapName)
	err := g.send(ctx, probe, &reply{})
	switch try := cureFor(err); {
	case try == moreRoom, try == askAgain: // the model got to see them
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
