package builtin

import (
	"context"
	"errors"
	"slices"
	"strings"

	"lull/bot/contract"
	"lull/internal/calculate"
	"lull/internal/document"
	"lull/internal/tool"
)

func (s Scope) calculator(child *document.Reader) tool.Tool {
	return tool.Tool{
		ToolSpec: contract.ToolSpec{
			Name: "calculate", Description: "Run simple Python and print the result. rows(name), header first, and text(name) read a sent file.",
			Parameters: `{"type":"object","properties":{"code":{"type":"string"}},"required":["code"]}`,
		},
		Run: func(ctx context.Context, call tool.Call) (tool.Result, error) { return s.calculate(ctx, child, call) },
	}
}

func (s Scope) calculate(ctx context.Context, child *document.Reader, call tool.Call) (result tool.Result, _ error) {
	a, err := decode(call.Arguments)
	if err != nil || strings.TrimSpace(a.Code) == "" {
		return result, errors.New("code is missing")
	}
	all, err := s.textsFor(a.Code)
	if err != nil {
		return result, err
	}
	loaded, release, err := s.load(ctx, namedIn(a.Code, all))
	if err != nil {
		return result, err
	}
	defer release()
	script := calculate.Script{Code: a.Code, Now: s.Store.Now(), Zone: s.Zone.String(), MaxOutput: call.MaxResult}
	for _, t := range all {
		if i := slices.IndexFunc(loaded, func(l contract.WholeText) bool { return l.ID == t.ID }); i >= 0 {
			t = loaded[i]
		}
		script.Documents = append(script.Documents, calculate.Document{Name: t.Name, Text: t.Text, Cut: t.Cut})
		result.Origin = contract.FromScript
	}
	result.Text, err = child.Calculate(ctx, s.Store.Dir(), script)
	if err != nil && ctx.Err() == nil && result.Origin.IsForeign() { // it may quote a document, and only a result counts as foreign
		result.Text, err = "Error: "+err.Error(), nil
	}
	return result, err
}

// textsFor lists the chat's texts, unless the code cannot read any.
func (s Scope) textsFor(code string) ([]contract.WholeText, error) {
	if !strings.Contains(code, "rows") && !strings.Contains(code, "text") {
		return nil, nil
	}
	return s.texts()
}

// namedIn returns the texts whose names the code has, or else all.
func namedIn(code string, all []contract.WholeText) []contract.WholeText {
	isUnnamed := func(t contract.WholeText) bool {
		return !strings.Contains(strings.ToLower(code), strings.ToLower(t.Name))
	}
	if named := slices.DeleteFunc(slices.Clone(all), isUnnamed); len(named) > 0 {
		return named
	}
	return all
}
