package calculate

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"lull/internal/calculate/dialect"
)

// adapt passes through a built-in function each operand that Python treats
// otherwise than Starlark does, and has a last bare expression printed.
func adapt(file *syntax.File) {
	syntax.Walk(file, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.BinaryExpr:
			switch n.Op {
			case syntax.PLUS, syntax.MINUS:
				wrap("_term", &n.Y)
			case syntax.PERCENT:
				wrap("_template", &n.X)
			}
		case *syntax.AssignStmt:
			if n.Op == syntax.PLUS_EQ || n.Op == syntax.MINUS_EQ {
				wrap("_term", &n.RHS)
			}
		case *syntax.ForStmt:
			wrap("_iterable", &n.X)
		case *syntax.ForClause:
			wrap("_iterable", &n.X)
		case *syntax.IndexExpr:
			wrap("_indexable", &n.X)
		case *syntax.SliceExpr:
			wrap("_indexable", &n.X)
		case *syntax.DotExpr:
			if strings.Contains(addedMethods, " "+n.Name.Name+" ") {
				wrap("_methods", &n.X)
			}
		}
		return true
	})
	if len(file.Stmts) > 0 {
		if last, ok := file.Stmts[len(file.Stmts)-1].(*syntax.ExprStmt); ok {
			wrap("_result", &last.X)
		}
	}
}

func wrap(function string, operand *syntax.Expr) {
	start := syntax.Start(*operand)
	*operand = &syntax.CallExpr{Fn: &syntax.Ident{NamePos: start, Name: function}, Lparen: start, Args: []syntax.Expr{*operand}, Rparen: start}
}

// adapters returns the functions that adapt calls for.
func adapters(names starlark.StringDict) map[string]func(starlark.Value) starlark.Value {
	return map[string]func(starlark.Value) starlark.Value{
		"_term":      asTerm,
		"_iterable":  asIterable,
		"_indexable": asIndexable,
		"_template":  asTemplate,
		"_methods":   func(value starlark.Value) starlark.Value { return withMethods{value, names} },
	}
}

// asIterable lets a loop go over a string's characters.
func asIterable(value starlark.Value) starlark.Value {
	if text, ok := value.(starlark.String); ok {
		return sequence{kind: "string", length: utf8.RuneCountInString(string(text)), at: runeAt([]rune(text))}
	}
	return value
}

func runeAt(runes []rune) func(int) starlark.Value {
	return func(i int) starlark.Value { return starlark.String(runes[i]) }
}

// asIndexable counts a string in characters, where Starlark counts bytes.
func asIndexable(value starlark.Value) starlark.Value {
	if text, ok := value.(starlark.String); ok && utf8.RuneCountInString(string(text)) < len(text) {
		return characters{asIterable(text).(sequence)}
	}
	return value
}

type characters struct{ sequence }

func (c characters) Slice(start, end, step int) starlark.Value {
	var text strings.Builder
	for character := range starlark.Elements(c.sequence.Slice(start, end, step).(sequence)) {
		text.WriteString(show(character))
	}
	return starlark.String(text.String())
}

// addedMethods are those that library.star and builtins define, under names such as _list_sort.
const addedMethods = " " + dialect.Power + " center copy count find format index is_integer isnumeric join ljust most_common reverse rfind rjust sort zfill "

type withMethods struct {
	starlark.Value
	names starlark.StringDict
}

func (w withMethods) AttrNames() []string { return nil }

func (w withMethods) Attr(name string) (starlark.Value, error) {
	method := w.names["_"+w.Type()+"_"+name]
	if name == dialect.Power {
		method = w.names["pow"]
	}
	if method != nil {
		return builtin(name, func(c call) (starlark.Value, error) {
			return starlark.Call(c.thread, method, append(starlark.Tuple{w.Value}, c.args...), c.keywords)
		}), nil
	}
	if owner, ok := w.Value.(starlark.HasAttrs); ok {
		return owner.Attr(name)
	}
	return nil, nil
}

// opaque is what the values of this package have in common.
type opaque struct{}

func (opaque) Freeze()               {}
func (opaque) Truth() starlark.Bool  { return true }
func (opaque) Hash() (uint32, error) { return 0, fmt.Errorf("this cannot be a key") }

// sequence is a list that makes each element when it is asked for.
type sequence struct {
	opaque
	kind   string
	length int
	at     func(int) starlark.Value
}

func (s sequence) Type() string               { return s.kind }
func (s sequence) String() string             { return fmt.Sprintf("<%d %s>", s.length, s.kind) }
func (s sequence) Truth() starlark.Bool       { return s.length > 0 }
func (s sequence) Len() int                   { return s.length }
func (s sequence) Index(i int) starlark.Value { return s.at(i) }
func (s sequence) Iterate() starlark.Iterator { return &cursor{sequence: s} }

func (s sequence) Slice(start, end, step int) starlark.Value {
	length := (end - start + step - max(min(step, 1), -1)) / step
	return sequence{kind: s.kind, length: max(length, 0), at: func(i int) starlark.Value { return s.at(start + i*step) }}
}

type cursor struct {
	sequence
	next int
}

func (c *cursor) Done() {}

func (c *cursor) Next(value *starlark.Value) bool {
	if c.next >= c.length {
		return false
	}
	*value = c.at(c.next)
	c.next++
	return true
}
