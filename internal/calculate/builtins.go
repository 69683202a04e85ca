package calculate

import (
	_ "embed"
	"fmt"
	"maps"
	"math"
	"strings"

	starmath "go.starlark.net/lib/math"
	"go.starlark.net/starlark"

	"lull/internal/calculate/dialect"
)

//go:embed library.star
var librarySource string

// call is one call of a built-in function.
type call struct {
	thread   *starlark.Thread
	name     string
	args     starlark.Tuple
	keywords []starlark.Tuple
}

type function = func(call) (starlark.Value, error)

func (c call) unpack(pairs ...any) error {
	return starlark.UnpackArgs(c.name, c.args, c.keywords, pairs...)
}

// native hands the call to Starlark's own function of that name.
func (c call) native() (starlark.Value, error) {
	return starlark.Call(c.thread, starlark.Universe[c.name], c.args, c.keywords)
}

func builtin(name string, f function) *starlark.Builtin {
	return starlark.NewBuiltin(name, func(thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, keywords []starlark.Tuple) (starlark.Value, error) {
		return f(call{thread, name, args, keywords})
	})
}

func unary(name string, f func(starlark.Value) starlark.Value) *starlark.Builtin {
	return builtin(name, func(c call) (starlark.Value, error) {
		if len(c.args) != 1 {
			return nil, c.unpack("value", new(starlark.Value))
		}
		return f(c.args[0]), nil
	})
}

// builtins returns the names that are written in Go. Those of library.star build on them.
func (r *run) builtins() starlark.StringDict {
	names := starlark.StringDict{"__name__": starlark.String("__main__"), dialect.Set: starlark.Universe["set"]}
	for name, f := range map[string]function{
		"print": r.print, "rows": r.rows, "text": r.text,
		"sum": sum, "round": round, "pow": pow, "int": toNumber, "float": toNumber,
		dialect.Format: formatFields, "_string_format": formatFields, "defaultdict": newDefaultDict,
	} {
		names[name] = builtin(name, f)
	}
	for name, adapter := range adapters(names) {
		names[name] = unary(name, adapter)
	}
	for name := range strings.FieldsSeq("enumerate list reversed set sorted tuple zip") {
		names[name] = builtin(name, overCharacters)
	}
	for _, name := range []string{"min", "max"} {
		names["_"+name] = starlark.Universe[name]
	}
	names["_enumerate"] = names["enumerate"]
	names["_math"] = starmath.Module
	names["str"] = unary("str", func(value starlark.Value) starlark.Value { return starlark.String(show(value)) })
	names["repr"] = unary("repr", func(value starlark.Value) starlark.Value { return starlark.String(quote(value, 0)) })
	names["len"] = builtin("len", func(c call) (starlark.Value, error) {
		if len(c.args) == 1 {
			c.args = starlark.Tuple{asIndexable(c.args[0])}
		}
		return c.native()
	})
	maps.Copy(names, r.dateTypes())
	return names
}

// overCharacters lets a function of iterables take strings.
func overCharacters(c call) (starlark.Value, error) {
	var args starlark.Tuple
	for _, value := range c.args {
		args = append(args, asIterable(value))
	}
	c.args = args
	return c.native()
}

// modules gathers what can be imported. A name such as _math_gcd is a member of math.
func (r *run) modules(names starlark.StringDict) []*namespace {
	mathematics := maps.Clone(starmath.Module.Members)
	mathematics["inf"], mathematics["tau"] = starlark.Float(math.Inf(1)), starlark.Float(2*math.Pi)
	modules := []*namespace{
		{name: "math", members: mathematics},
		{name: "statistics", members: starlark.StringDict{}},
		{name: "calendar", members: starlark.StringDict{}},
		{name: "collections", members: starlark.StringDict{"defaultdict": names["defaultdict"], "Counter": names["Counter"]}},
		names["datetime"].(*namespace),
	}
	for _, module := range modules {
		for name, value := range names {
			if member, ok := strings.CutPrefix(name, "_"+module.name+"_"); ok {
				module.members[member] = value
			}
		}
	}
	return modules
}

// namespace is a module, a class, or like datetime both.
type namespace struct {
	opaque
	name      string
	members   starlark.StringDict
	construct function
}

func (n *namespace) Name() string                             { return n.name }
func (n *namespace) Type() string                             { return n.name }
func (n *namespace) String() string                           { return n.name }
func (n *namespace) AttrNames() []string                      { return n.members.Keys() }
func (n *namespace) Attr(name string) (starlark.Value, error) { return n.members[name], nil }

func (n *namespace) CallInternal(thread *starlark.Thread, args starlark.Tuple, keywords []starlark.Tuple) (starlark.Value, error) {
	if n.construct == nil {
		return nil, fmt.Errorf("%s is a module, not a function", n.name)
	}
	return n.construct(call{thread, n.name, args, keywords})
}

// defaultDict makes a value for a key that it lacks.
type defaultDict struct {
	*starlark.Dict
	thread  *starlark.Thread
	factory starlark.Callable
}

func newDefaultDict(c call) (starlark.Value, error) {
	d := defaultDict{Dict: starlark.NewDict(0), thread: c.thread}
	err := c.unpack("factory", &d.factory)
	return &d, err
}

func (d *defaultDict) Type() string { return "defaultdict" }

func (d *defaultDict) Has(key starlark.Value) (bool, error) {
	_, found, err := d.Dict.Get(key)
	return found, err
}

func (d *defaultDict) Get(key starlark.Value) (starlark.Value, bool, error) {
	value, found, err := d.Dict.Get(key)
	if found || err != nil {
		return value, found, err
	}
	if value, err = starlark.Call(d.thread, d.factory, nil, nil); err != nil {
		return nil, false, err
	}
	return value, true, d.SetKey(key, value)
}
