package markup

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

const maxDepth = 24 // open quotes, lists and items; deeper markers stay text

// fullParser knows no HTML, so tags stay text and the Markdown between them still works.
var fullParser = parser.NewParser(
	parser.WithBlockParsers(ranked[parser.BlockParser](
		notAlone{parser.NewSetextHeadingParser(), 3}, parser.NewThematicBreakParser(),
		notAlone{shallow{parser.NewListParser()}, 2}, parser.NewListItemParser(), parser.NewCodeBlockParser(),
		notAlone{parser.NewATXHeadingParser(), 2}, parser.NewFencedCodeBlockParser(),
		notAlone{shallow{parser.NewBlockquoteParser()}, 2}, parser.NewParagraphParser())...),
	parser.WithInlineParsers(ranked[parser.InlineParser](
		extension.NewTaskCheckBoxParser(), parser.NewCodeSpanParser(), parser.NewLinkParser(), parser.NewAutoLinkParser(),
		wary{parser.NewEmphasisParser()}, wary{extension.NewStrikethroughParser()})...),
	parser.WithParagraphTransformers(ranked[parser.ParagraphTransformer](
		parser.LinkReferenceParagraphTransformer, piped{extension.NewTableParagraphTransformer()})...),
	parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 0)),
)

// fenceParser is for text that would take fullParser too long. It formats only code blocks.
var fenceParser = parser.NewParser(parser.WithBlockParsers(ranked[parser.BlockParser](
	parser.NewCodeBlockParser(), parser.NewFencedCodeBlockParser(), parser.NewParagraphParser())...))

func ranked[T any](values ...T) []util.PrioritizedValue {
	list := make([]util.PrioritizedValue, len(values))
	for i, value := range values {
		list[i] = util.Prioritized(value, i)
	}
	return list
}

// shallow stops a container from nesting past maxDepth.
type shallow struct{ parser.BlockParser }

func (s shallow) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for n := parent; n != nil; n = n.Parent() {
		depth++
	}
	if depth > maxDepth {
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, reader, pc)
}

// notAlone keeps a very short line from opening a block. A lone =, - or > is part of a sum, and would vanish.
type notAlone struct {
	parser.BlockParser
	shortest int
}

func (n notAlone) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	if len(bytes.TrimSpace(line)) < n.shortest {
		return nil, parser.NoChildren
	}
	return n.BlockParser.Open(parent, reader, pc)
}

// piped keeps a paragraph with a lone minus from becoming a table. goldmark would take the minus for the rule under a header.
type piped struct{ parser.ParagraphTransformer }

func (p piped) Transform(paragraph *ast.Paragraph, reader text.Reader, pc parser.Context) {
	for i := range paragraph.Lines().Len() {
		line := paragraph.Lines().At(i)
		if len(bytes.Trim(line.Value(reader.Source()), "-:"+spaces)) == 0 {
			return
		}
	}
	p.ParagraphTransformer.Transform(paragraph, reader, pc)
}
