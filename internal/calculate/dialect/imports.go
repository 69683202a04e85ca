package dialect

import (
	"maps"
	"slices"
	"strings"
)

// rewriteImport turns an import into assignments.
func rewriteImport(tokens []token, modules map[string][]string) (string, error) {
	first, source := tokens[0], join(tokens[1:])
	names, from := source, ""
	if at := index(tokens, "import"); at > 0 {
		names, from = join(tokens[at+1:]), strings.TrimSpace(join(tokens[1:at]))
	}
	names = strings.Trim(names, " \n(),")
	if names == "*" {
		names = strings.Join(modules[from], ",")
	}
	var assignments []string
	for item := range strings.SplitSeq(names, ",") {
		name, alias, renamed := strings.Cut(strings.Join(strings.Fields(item), " "), " as ")
		if !renamed {
			alias = name
		}
		module, value := name, Module+name
		if from != "" {
			module, value = from, Module+from+"."+name
		}
		if modules[module] == nil {
			return "", errorAt(first.line, "there is no module "+module+", only "+strings.Join(slices.Sorted(maps.Keys(modules)), ", ")+
				"; read a document with rows(name) or text(name)")
		}
		if from != "" && !slices.Contains(modules[from], name) {
			return "", errorAt(first.line, from+" has no "+name+", only "+strings.Join(modules[from], ", "))
		}
		assignments = append(assignments, alias+" = "+value)
	}
	return first.space + strings.Join(assignments, "; ") + strings.Repeat(" \\\n", strings.Count(source, "\n")), nil
}
