//go:build unix

package promises

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
)

// exports returns what other modules can import, by names such as "bot/telegram.New".
func (s *survey) exports() map[string]types.Object {
	archives := map[string]string{}
	var public []string
	packages := s.goCommand("list", "-buildvcs=false", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}", "./...")
	for line := range strings.Lines(packages) {
		path, archive, _ := strings.Cut(strings.TrimSpace(line), " ")
		archives[path] = archive
		if strings.HasPrefix(path, "lull/") && !strings.Contains(path, "/internal") {
			public = append(public, path)
		}
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(archives[path]) })
	objects := map[string]types.Object{}
	for _, path := range public {
		pkg, err := compiled.Import(path)
		must(s.T, err)
		for _, name := range pkg.Scope().Names() {
			if token.IsExported(name) {
				objects[strings.TrimPrefix(path, "lull/")+"."+name] = pkg.Scope().Lookup(name)
			}
		}
	}
	return objects
}

func (s *survey) goNames() {
	objects := s.exports()
	names := slices.Sorted(maps.Keys(objects))
	// A type that has moved and left an alias behind keeps the name that was promised.
	spelling := speller{}
	for _, name := range slices.Concat(s.promisedOf("type"), names) {
		name, _, _ = strings.Cut(name, " ")
		if object, ok := objects[name].(*types.TypeName); ok {
			spelling.learn(name, object.Type())
		}
	}
	for _, name := range names {
		switch object := objects[name].(type) {
		case *types.Const:
			s.note("const %s %s = %s", name, spelling.of(object.Type()), object.Val().ExactString())
		case *types.Var:
			s.note("var %s %s", name, spelling.of(object.Type()))
		case *types.Func:
			s.note("func %s %s", name, spelling.of(object.Type()))
		case *types.TypeName:
			s.goType(name, object.Type(), spelling)
			s.implementers(name, object.Type(), objects)
		}
	}
}

func (s *survey) goType(name string, t types.Type, spelling speller) {
	if types.Comparable(t) {
		s.note("comparable %s", name)
	}
	// A struct may gain fields, while an interface that gains a method breaks those who implement it.
	if fields, ok := t.Underlying().(*types.Struct); ok {
		s.note("type %s struct", name)
		s.goFields(name, fields, spelling)
	} else {
		s.note("type %s %s", name, spelling.of(t.Underlying()))
	}
	if types.IsInterface(t) {
		return
	}
	for receiver, t := range map[string]types.Type{name: t, "(*" + name + ")": types.NewPointer(t)} {
		for method := range types.NewMethodSet(t).Methods() {
			if method.Obj().Exported() {
				s.note("method %s.%s %s", receiver, method.Obj().Name(), spelling.of(method.Type()))
			}
		}
	}
}

func (s *survey) goFields(name string, fields *types.Struct, spelling speller) {
	for i := range fields.NumFields() {
		field := fields.Field(i)
		if !field.Exported() {
			continue
		}
		s.note("field %s.%s %s", name, field.Name(), spelling.of(field.Type()))
		if field.Embedded() {
			s.note("embedded %s.%s", name, field.Name())
		}
		if tag, ok := reflect.StructTag(fields.Tag(i)).Lookup("json"); ok {
			s.note("tag %s.%s json:%q", name, field.Name(), tag)
		}
	}
}

// implementers covers an interface with an unexported method, which no other fact shows.
func (s *survey) implementers(name string, t types.Type, objects map[string]types.Object) {
	sealed, ok := t.Underlying().(*types.Interface)
	if !ok || !slices.ContainsFunc(slices.Collect(sealed.Methods()), func(m *types.Func) bool { return !m.Exported() }) {
		return
	}
	for other, object := range objects {
		if _, isType := object.(*types.TypeName); isType && types.Implements(object.Type(), sealed) {
			s.note("implements %s %s", other, name)
		}
	}
}

// speller writes types without what may change: aliases, and the names of parameters.
type speller map[types.Type]string

func (names speller) learn(name string, t types.Type) {
	if named, ok := types.Unalias(t).(*types.Named); ok && names[named] == "" {
		names[named] = name
	}
}

func (names speller) of(t types.Type) string {
	t = types.Unalias(t)
	if name := names[t]; name != "" {
		return name
	}
	switch t := t.(type) {
	case *types.Pointer:
		return "*" + names.of(t.Elem())
	case *types.Slice:
		return "[]" + names.of(t.Elem())
	case *types.Map:
		return fmt.Sprintf("map[%s]%s", names.of(t.Key()), names.of(t.Elem()))
	case *types.Signature:
		return fmt.Sprintf("func(%s) (%s)", names.list(t.Params(), t.Variadic()), names.list(t.Results(), false))
	case *types.Interface:
		var methods []string
		for method := range t.Methods() {
			if method.Exported() {
				methods = append(methods, method.Name()+" "+names.of(method.Type()))
			}
		}
		return "interface{" + strings.Join(methods, "; ") + "}"
	}
	return t.String()
}

func (names speller) list(tuple *types.Tuple, variadic bool) string {
	var all []string
	for variable := range tuple.Variables() {
		all = append(all, names.of(variable.Type()))
	}
	if variadic {
		all[len(all)-1] += "..."
	}
	return strings.Join(all, ", ")
}
