package extract

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"lull/internal/document/fault"
)

// part is one XML file of an Office document, with those that it refers to.
type part struct {
	archive   *archive
	name      string
	relations []relation
	targets   map[string]string // by the relation's ID
}

type relation struct {
	kind   string // the last word of its type, such as "footnotes"
	target string
}

func (a *archive) part(name string) (part, error) {
	p := part{archive: a, name: name, targets: map[string]string{}}
	folder, file := path.Split(name)
	c := a.optionalCursor(folder + "_rels/" + file + ".rels")
	for c.seek("Relationship") {
		target := c.attribute("Target")
		if c.attribute("TargetMode") != "External" {
			target = a.resolve(name, target)
		}
		p.relations = append(p.relations, relation{path.Base(c.attribute("Type")), target})
		p.targets[c.attribute("Id")] = target
	}
	return p, c.err
}

// related returns the parts of one kind that the file does hold.
func (p part) related(kind string) []string {
	var names []string
	for _, r := range p.relations {
		if r.kind == kind && p.archive.has(r.target) {
			names = append(names, r.target)
		}
	}
	return names
}

// relatedCursor walks the only part of its kind, if there is one.
func (p part) relatedCursor(kind string) *cursor {
	names := p.related(kind)
	if len(names) == 0 {
		return &cursor{}
	}
	return p.archive.cursor(names[0])
}

// target returns what an element points to. A slide has an id of its own beside r:id.
func (p part) target(c *cursor, attribute string) string {
	for _, a := range c.attributes {
		if a.Name.Local == attribute && strings.HasSuffix(a.Name.Space, "relationships") {
			return p.targets[a.Value]
		}
	}
	return ""
}

func writeOffice(out *outline, a *archive) error {
	root, err := a.part("")
	if err != nil {
		return err
	}
	i := slices.IndexFunc(root.relations, func(r relation) bool { return r.kind == "officeDocument" })
	if i < 0 || strings.HasSuffix(root.relations[i].target, ".bin") { // such as Visio, XPS and binary workbooks
		return fault.AppFormat
	}
	main, err := a.part(root.relations[i].target)
	if err != nil {
		return err
	}
	c := a.cursor(main.name)
	for c.next() {
		switch c.opened {
		case "document":
			return writeWordDocument(out, main)
		case "workbook":
			return writeWorkbook(out, main, c)
		case "presentation":
			return writePresentation(out, main, c)
		}
	}
	return cmp.Or(c.err, error(fault.Damaged))
}

func writePresentation(out *outline, presentation part, c *cursor) error {
	for number := 1; c.feeding(out); {
		// A presentation's sections list the slides again, without relations.
		if name := presentation.target(c, "id"); c.opened == "sldId" && name != "" {
			c.fail(writeSlide(out, presentation.archive, name, number))
			number++
		}
	}
	return c.err
}

func writeSlide(out *outline, a *archive, name string, number int) error {
	slide, err := a.part(name)
	if err != nil {
		return err
	}
	title := "slide " + strconv.Itoa(number)
	out.section(title)
	if err := slide.writeDrawing(out); err != nil {
		return err
	}
	out.section("notes on " + title)
	if err := slide.writeDrawings(out, "notesSlide"); err != nil {
		return err
	}
	out.section("comments on " + title)
	return slide.writeDrawings(out, "comments")
}
