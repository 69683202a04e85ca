// Package calculate runs a model's script: Starlark, with what models expect of Python.
//
// A script can reach only what its Script holds. Its steps and its output are
// bounded here. Its memory and its time in one built-in call are not, so
// document.Reader.Calculate runs it in the limited child.
package calculate

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // the child runs before main, and the machine may have no zone files

	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"lull/internal/calculate/dialect"
	"lull/internal/calculate/table"
)

const (
	maxCode       = 32 << 10
	maxSteps      = 100_000_000
	maxCallDepth  = 3000
	maxErrorRunes = 500
	defaultOutput = 4000
	scriptFile    = "script"
)

// ErrTooLong is the error of a script that does not end in time.
var ErrTooLong = errors.New("the script ran too long; look for a loop without end, or use a formula")

// Script is a program and all that it can reach.
type Script struct {
	Code      string
	Now       time.Time
	Zone      string // the chat's, such as "Europe/Madrid"; "" keeps Now's
	MaxOutput int    // in bytes; 0 means 4,000
	Documents []Document
}

// Document is a file of the chat, as its reader extracted it.
type Document struct {
	Name, Text string
	Cut        bool // the file holds more than Text
}

// run is the state of one script.
type run struct {
	Script
	printed strings.Builder
	notes   []string // what rows left out or doubts
	tables  map[tableRequest]*table.Table
}

// Run returns what a script printed, and after it any notes on the tables that it read.
// An error is a short text for the model.
func Run(script Script) (printed string, err error) {
	if len(script.Code) > maxCode {
		return "", fmt.Errorf("the script is longer than %d bytes; read data with rows(name) or text(name)", maxCode)
	}
	if script.Zone != "" {
		zone, err := time.LoadLocation(script.Zone)
		if err != nil {
			return "", err
		}
		script.Now = script.Now.In(zone)
	}
	script.MaxOutput = cmp.Or(script.MaxOutput, defaultOutput)
	r := run{Script: script, tables: map[tableRequest]*table.Table{}}
	if err := r.execute(); err != nil {
		return "", errors.New(shorten(explain(err), maxErrorRunes))
	}
	if r.printed.Len() == 0 {
		return "", errors.New("the script printed nothing; print the result")
	}
	return strings.Join(slices.Insert(r.notes, 0, strings.TrimSuffix(r.printed.String(), "\n")), "\nNote: "), nil
}

func (r *run) execute() error {
	options := &syntax.FileOptions{Set: true, While: true, TopLevelControl: true, GlobalReassign: true, Recursion: true}
	thread := &starlark.Thread{}
	limit(thread)
	names := r.builtins()
	library, err := starlark.ExecFileOptions(options, thread, "library", librarySource, names)
	if err != nil {
		return err
	}
	maps.Copy(names, library)
	members := map[string][]string{}
	for _, module := range r.modules(names) {
		names[module.name], names[dialect.Module+module.name] = module, module
		members[module.name] = module.AttrNames()
	}
	source, err := dialect.Rewrite(r.Code, members)
	if err != nil {
		return err
	}
	file, err := options.Parse(scriptFile, source, 0)
	if err != nil {
		return err
	}
	adapt(file)
	program, err := starlark.FileProgram(file, names.Has)
	if err != nil {
		return err
	}
	_, err = program.Init(thread, names)
	return err
}

// limit looks at a thread every so often, since Starlark's own bound on recursion is beyond the child's memory.
func limit(thread *starlark.Thread) {
	const interval = 1000
	thread.SetMaxExecutionSteps(interval)
	thread.OnMaxSteps = func(*starlark.Thread) {
		switch {
		case thread.CallStackDepth() > maxCallDepth:
			thread.Cancel("the recursion is too deep; use a loop")
		case thread.Steps > maxSteps:
			thread.Cancel(ErrTooLong.Error())
		default:
			thread.SetMaxExecutionSteps(thread.Steps + interval)
		}
	}
}

func (r *run) print(c call) (starlark.Value, error) {
	separator, end := " ", "\n"
	if err := starlark.UnpackArgs(c.name, nil, c.keywords, "sep?", &separator, "end?", &end); err != nil {
		return nil, err
	}
	var parts []string
	for _, value := range c.args {
		parts = append(parts, show(value))
	}
	line := strings.Join(parts, separator) + end
	if r.printed.Len()+len(line) > r.MaxOutput {
		return nil, fmt.Errorf("the script printed more than %d bytes; print only the result, or a few rows", r.MaxOutput)
	}
	r.printed.WriteString(line)
	return starlark.None, nil
}

// explain gives an error its line in the script, and advice if there is any.
func explain(err error) string {
	var position syntax.Position
	problem := err.Error()
	if failure, ok := errors.AsType[*starlark.EvalError](err); ok {
		problem = strings.TrimPrefix(failure.Msg, "Starlark computation cancelled: ")
		for _, frame := range failure.CallStack {
			if frame.Pos.Filename() == scriptFile {
				position = frame.Pos
			}
		}
	} else if failure, ok := errors.AsType[syntax.Error](err); ok {
		position, problem = failure.Pos, failure.Msg
	} else if failures, ok := errors.AsType[resolve.ErrorList](err); ok {
		position, problem = failures[0].Pos, failures[0].Msg
	}
	if position.Line == 0 {
		return problem
	}
	return fmt.Sprintf("line %d: %s%s", position.Line, problem, advice(problem))
}

func advice(problem string) string {
	for _, known := range [][2]string{
		{"does not associate with", "write a < b and b < c"},
		{"undefined: open", "read a document with rows(name) or text(name)"},
		{"undefined: Decimal", "use float, whose sums of money are exact here"},
		{"float ^", "write ** for a power"},
		{"^ float", "write ** for a power"},
		{"got '=', want newline", "assign to one name at a time"},
		{"got ':', want", "leave type hints out"},
		{"got '*', want", "use slices, as in header, body = r[0], r[1:]"},
		{"got for, want", "put the generator in [ ]"},
		{"invalid escape sequence", `double the \`},
		{"list index: got string", "a row is a list, so use row[header.index(name)]"},
		{"rows has no", "a table this large can only be indexed, sliced and looped over"},
	} {
		if strings.Contains(problem, known[0]) {
			return "; " + known[1]
		}
	}
	return ""
}

func shorten(text string, runes int) string {
	if short := fmt.Sprintf("%.*s", runes, text); len(short) < len(text) {
		return short + "…"
	}
	return text
}
