package telegram

import (
	"fmt"
	"slices"
)

type poll struct {
	Question            string       `json:"question"`
	Description         string       `json:"description"`
	DescriptionEntities []entity     `json:"description_entities"`
	Media               *struct{}    `json:"media"`
	Options             []pollOption `json:"options"`
	CorrectOptions      []int        `json:"correct_option_ids"` // indexes; Telegram often withholds them
	Explanation         string       `json:"explanation"`
	ExplanationEntities []entity     `json:"explanation_entities"`
	ExplanationMedia    *struct{}    `json:"explanation_media"`
	Type                string       `json:"type"`
	SeveralAnswers      bool         `json:"allows_multiple_answers"`
	Closed              bool         `json:"is_closed"`
}

type pollOption struct {
	ID    string    `json:"persistent_id"`
	Text  string    `json:"text"`
	Votes int       `json:"voter_count"`
	Media *struct{} `json:"media"`
}

func (p *poll) describe() string {
	details := []string{p.Question, withEntities(p.Description, p.DescriptionEntities).spelledOut()}
	hasMedia := p.Media != nil || p.ExplanationMedia != nil
	for i, option := range p.Options {
		details = append(details, option.describe(slices.Contains(p.CorrectOptions, i)))
		hasMedia = hasMedia || option.Media != nil
	}
	if p.Explanation != "" {
		details = append(details, "explanation: "+withEntities(p.Explanation, p.ExplanationEntities).spelledOut())
	}
	if hasMedia {
		details = append(details, unread("its attachments"))
	}
	return card(p.kind(), details...)
}

func (p *poll) kind() string {
	kind := "poll"
	if p.Type == "quiz" {
		kind = "quiz"
	}
	if p.Closed {
		kind = "closed " + kind
	}
	if p.SeveralAnswers {
		kind += " that takes several answers"
	}
	return kind
}

// option returns the text of the option with this ID, if there is one.
func (p *poll) option(id string) string {
	if p == nil || id == "" {
		return ""
	}
	for _, option := range p.Options {
		if option.ID == id {
			return option.Text
		}
	}
	return ""
}

func (o pollOption) describe(correct bool) string {
	text := o.Text
	if o.Votes > 0 {
		text = withAside(text, fmt.Sprint("votes: ", o.Votes))
	}
	if correct {
		text = withAside(text, "correct")
	}
	return text
}

type checklist struct {
	Title    string   `json:"title"`
	Entities []entity `json:"title_entities"`
	Tasks    []task   `json:"tasks"`
}

type task struct {
	ID         int64    `json:"id"`
	Text       string   `json:"text"`
	Entities   []entity `json:"text_entities"`
	DoneAt     int64    `json:"completion_date"`
	DoneByUser user     `json:"completed_by_user"`
	DoneByChat chat     `json:"completed_by_chat"`
}

func (c *checklist) describe() string {
	details := []string{withEntities(c.Title, c.Entities).spelledOut()}
	for _, t := range c.Tasks {
		details = append(details, t.describe())
	}
	return card("checklist", details...)
}

// task returns the task with this ID, if there is one.
func (c *checklist) task(id int64) string {
	if c == nil || id == 0 {
		return ""
	}
	for _, t := range c.Tasks {
		if t.ID == id {
			return t.describe()
		}
	}
	return ""
}

func (t task) describe() string {
	doneBy := t.DoneByUser.name() + t.DoneByChat.name() // at most one is set
	text := checkbox(t.DoneAt != 0) + " " + withEntities(t.Text, t.Entities).spelledOut()
	if doneBy == "" {
		return text
	}
	return withAside(text, "done by "+doneBy)
}

func checkbox(checked bool) string {
	if checked {
		return "[x]"
	}
	return "[ ]"
}
