package attach

import (
	"bytes"
	"cmp"
	"path"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"lull/bot/contract"
	"lull/internal/markup"
)

const (
	alwaysFits   = 1500 // bytes of code
	maxCodeFiles = 5
	maxDepth     = 24 // open quotes, lists and items, as in package markup

	// ownExtensions are the languages that are called by their extension.
	ownExtensions = "c h cpp hpp cs css scss csv tsv dart diff go html ini java js jsx json kt lua md php pl proto ps1 py r rb rs " +
		"scala sh sql svelte svg swift tex tf toml ts tsx vue xml yaml yml zig bat ics"
)

var languageExtensions = map[string]string{
	"python": "py", "python3": "py", "javascript": "js", "typescript": "ts", "golang": "go", "rust": "rs", "ruby": "rb",
	"bash": "sh", "shell": "sh", "zsh": "sh", "powershell": "ps1", "c++": "cpp", "csharp": "cs", "c#": "cs", "kotlin": "kt",
	"perl": "pl", "haskell": "hs", "elixir": "ex", "julia": "jl", "markdown": "md", "latex": "tex", "arduino": "ino", "terraform": "tf",
}

// LongCode takes out the fenced code blocks that do not fit in one message, and leaves
// each one's file name in its place. Blocks after the fifth such stay in the text.
func LongCode(markdown string, fits func(markdown string) bool) (rest string, files []contract.Upload) {
	if len(markdown) <= alwaysFits || !strings.Contains(markdown, "```") && !strings.Contains(markdown, "~~~") {
		return markdown, nil
	}
	source := []byte(markdown)
	var out strings.Builder
	copied := 0
	counts := map[string]int{}
	for _, block := range findFences(source) {
		if len(files) == maxCodeFiles {
			break
		}
		code := string(block.node.Lines().Value(source))
		if len(code) <= alwaysFits || fits(block.marks+block.info+"\n"+code+block.marks) {
			continue
		}
		extension, remark := readInfo(block.info)
		name := "code"
		if counts[extension] > 0 {
			name += "-" + strconv.Itoa(counts[extension]+1)
		}
		file, err := Text(name+"."+extension, code)
		if err != nil { // the block is blank
			continue
		}
		counts[extension]++
		files = append(files, file)
		out.WriteString(markdown[copied:block.start])
		out.WriteString(strings.TrimSpace("`" + file.Name + "` " + markup.Escape(remark)))
		copied = block.end
	}
	return out.String() + markdown[copied:], files
}

// AsBlock turns one of LongCode's files back into a fenced block.
func AsBlock(file contract.Upload) (markdown string) {
	code := strings.TrimRight(strings.TrimPrefix(string(file.Data), byteOrderMark), "\r\n")
	marks := "```"
	for strings.Contains(code, marks) {
		marks += marks
	}
	return marks + strings.TrimPrefix(path.Ext(file.Name), ".") + "\n" + code + "\n" + marks
}

// readInfo divides what follows a fence into the language's extension and the rest, which must not be lost.
func readInfo(info string) (extension, remark string) {
	language, remark, _ := strings.Cut(info, " ")
	language = strings.ToLower(language)
	if among(ownExtensions, language) {
		return language, remark
	}
	if strings.Trim(language, "abcdefghijklmnopqrstuvwxyz0123456789+#-") != "" {
		remark = info
	}
	return cmp.Or(languageExtensions[language], "txt"), remark
}

// fence is a fenced code block.
type fence struct {
	node        ast.Node
	marks, info string
	start, end  int // from its first mark to the end of its last line, without the line break
}

func findFences(source []byte) []fence {
	recorder := &fenceRecorder{BlockParser: parser.NewFencedCodeBlockParser()}
	var ranked []util.PrioritizedValue
	for rank, blocks := range []parser.BlockParser{
		parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(), shallow{parser.NewListParser()}, parser.NewListItemParser(),
		parser.NewCodeBlockParser(), parser.NewATXHeadingParser(), recorder, shallow{parser.NewBlockquoteParser()}, parser.NewParagraphParser(),
	} {
		ranked = append(ranked, util.Prioritized(blocks, rank))
	}
	parser.NewParser(parser.WithBlockParsers(ranked...)).Parse(text.NewReader(source))
	return recorder.found
}

// fenceRecorder notes where each block lies, because the syntax tree does not keep a closing fence.
type fenceRecorder struct {
	parser.BlockParser
	found []fence
}

func (r *fenceRecorder) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, segment := reader.PeekLine()
	node, state := r.BlockParser.Open(parent, reader, pc)
	if node != nil {
		opening := string(line[bytes.IndexAny(line, "`~"):])
		info := strings.TrimLeft(opening, opening[:1])
		marks := opening[:len(opening)-len(info)]
		r.found = append(r.found, fence{node: node, marks: marks, info: strings.TrimSpace(info), start: segment.Stop - len(opening)})
	}
	return node, state
}

func (r *fenceRecorder) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	line, segment := reader.PeekLine()
	if !util.IsBlank(line) { // blank lines after an unclosed block still part it from what follows
		lineBreak := len(line) - len(bytes.TrimRight(line, "\r\n"))
		r.found[len(r.found)-1].end = segment.Stop - lineBreak
	}
	return r.BlockParser.Continue(node, reader, pc)
}

// shallow stops a container from nesting past maxDepth, where parsing would grow slow.
type shallow struct{ parser.BlockParser }

func (s shallow) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if len(pc.OpenedBlocks()) >= maxDepth {
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, reader, pc)
}
