package notice

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// inspectSource visits each node of the Go files under root, except those of tests.
func inspectSource(t *testing.T, root string, visit func(path string, node ast.Node)) {
	t.Helper()
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			visit(path, node)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

// definedID returns the ID that a node defines, if it is a call of define or defineCounted.
func definedID(node ast.Node) (id string, ok bool) {
	call, ok := node.(*ast.CallExpr)
	if !ok {
		return "", false
	}
	function, ok := call.Fun.(*ast.Ident)
	if !ok || !strings.HasPrefix(function.Name, "define") {
		return "", false
	}
	id, err := strconv.Unquote(call.Args[0].(*ast.BasicLit).Value)
	return id, err == nil
}

// sentencesByName returns those that have a variable of their own.
func sentencesByName(t *testing.T) map[string]Sentence {
	t.Helper()
	named := map[string]Sentence{}
	inspectSource(t, ".", func(_ string, node ast.Node) {
		if spec, ok := node.(*ast.ValueSpec); ok && len(spec.Values) == 1 {
			if id, ok := definedID(spec.Values[0]); ok {
				named[spec.Names[0].Name] = sentences[id]
			}
		}
	})
	if len(named) == 0 {
		t.Fatal("found no sentence in the source")
	}
	return named
}

// nameIn returns X for the node notice.X, and "" for any other.
func nameIn(node ast.Node) string {
	if selector, ok := node.(*ast.SelectorExpr); ok {
		if pkg, ok := selector.X.(*ast.Ident); ok && pkg.Name == "notice" {
			return selector.Sel.Name
		}
	}
	return ""
}

func TestNoTwoSentencesShareAnID(t *testing.T) {
	definedIn := map[string]string{}
	inspectSource(t, ".", func(path string, node ast.Node) {
		id, ok := definedID(node)
		if !ok {
			return
		}
		if first, taken := definedIn[id]; taken {
			t.Errorf("%s is defined in %s, and again in %s", id, first, path)
		}
		definedIn[id] = path
	})
	if len(definedIn) != len(sentences) {
		t.Errorf("found %d IDs in the source, want %d", len(definedIn), len(sentences))
	}
}

func TestEverySentenceIsUsed(t *testing.T) {
	unused := sentencesByName(t)
	inspectSource(t, "../..", func(_ string, node ast.Node) { delete(unused, nameIn(node)) })
	for name := range unused {
		t.Errorf("nothing says notice.%s", name)
	}
}

// This sees notice.X.With(…) and notice.X.Text(), but not a sentence that is passed around first.
func TestCallersGiveEachSentenceItsArguments(t *testing.T) {
	named := sentencesByName(t)
	inspectSource(t, "../..", func(path string, node ast.Node) {
		call, ok := node.(*ast.CallExpr)
		if !ok {
			return
		}
		method, ok := call.Fun.(*ast.SelectorExpr)
		if !ok {
			return
		}
		sentence, ok := named[nameIn(method.X)]
		if want := len(verbsOf(sentence.english[other])); ok && len(call.Args) != want {
			t.Errorf("%s gives %s %d arguments, want %d", path, sentence.id, len(call.Args), want)
		}
	})
}
