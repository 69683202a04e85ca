package store

import (
	"slices"
	"strings"
)

// Role says what a part of the outbox is for.
type Role string

// The roles.
const (
	Answer       Role = "answer"
	Report       Role = "report" // what a task's run says; it lets people's answers go first
	Reminding    Role = "reminder"
	Relaying     Role = "relayed reminder" // its text may be foreign
	File         Role = "file"
	Code         Role = "code"          // a file that stands for a long block of an answer
	Speech       Role = "speech"        // a voice note of its text, which is made as it leaves
	Notice       Role = "notice"        // any of lull's own sentences that has no other role
	Confirmation Role = "confirmation"  // it tells what the model has stored, and waits briefly for more of that
	Postscript   Role = "postscript"    // a notice about the answer before it
	Question     Role = "question"      // it asks for a yes
	Late         Role = "late"          // it says that an answer is late, and is withdrawn if the burst ends first
	Apology      Role = "apology"       // it tells of dead parts, and is withdrawn with the last of them
	Alert        Role = "alert"         // it tells an owner of a dead letter, and is withdrawn with that
	Refusal      Role = "refusal"       // it turns a stranger away
	Draft        Role = "draft"         // the beginning of an answer
	Progress     Role = "progress"      // an edit of a draft
	DraftRemoval Role = "draft removal" // of a draft that did not become the reply
	Removal      Role = "removal"       // of a reply that is replaced
)

// Policy is how the outbox treats the parts of one role.
type Policy struct {
	Action   Action
	Patience Patience
	Lane     Lane

	IsNotice  bool // it is in lull's own words, so sending it twice does little harm
	IsOwed    bool // if it cannot be sent, it becomes a dead letter; other parts are dropped
	Rank      Rank
	stoppable bool // /stop drops it
}

var policies = map[Role]Policy{
	Answer:       {IsOwed: true, stoppable: true},
	Report:       {IsOwed: true, Rank: rankReport},
	Reminding:    {IsOwed: true},
	Relaying:     {IsOwed: true},
	File:         {Lane: FileLane, IsOwed: true, stoppable: true},
	Code:         {Lane: FileLane, IsOwed: true, stoppable: true},
	Speech:       {Lane: SpeechLane, IsOwed: true, stoppable: true, Rank: rankNotice},
	Notice:       {IsNotice: true, Patience: ForAnHour, Rank: rankNotice},
	Confirmation: {IsNotice: true, Patience: ForAnHour, Rank: rankNotice},
	Postscript:   {IsNotice: true, Patience: ForAnHour, Rank: rankNotice, stoppable: true},
	Question:     {IsNotice: true, Patience: ForAnHour},
	Late:         {IsNotice: true, Patience: ForAnHour, Rank: rankNotice},
	Apology:      {IsNotice: true, Patience: ForAnHour, Rank: rankNotice},
	Alert:        {IsNotice: true, Patience: ForAnHour, Rank: rankNotice},
	Refusal:      {IsNotice: true, Patience: Once, Rank: rankRefusal},
	Draft:        {},
	Progress:     {Action: Edit, Patience: Once, Rank: rankNotice},
	DraftRemoval: {Action: Remove, Patience: BrieflyThenLast},
	Removal:      {Action: Remove, Patience: Briefly},
}

// Policy returns how the outbox treats this role.
func (r Role) Policy() Policy { return policies[r] }

// Lane divides a conversation's parts. Files and speech wait for earlier text, but text never waits for them, nor they for each other.
type Lane uint8

// The lanes.
const (
	TextLane Lane = iota
	FileLane
	SpeechLane
)

// Action is what a part does in the chat.
type Action int

// The actions.
const (
	Post   Action = iota // it posts a message, or edits its Target if that has arrived
	Edit                 // it edits its Target, and never posts
	Remove               // it removes its Target
)

// Patience says for how long a part is tried. The parts behind it wait meanwhile.
type Patience int

// The kinds of patience.
const (
	BySchedule      Patience = iota // the configured one
	ForAnHour                       // whatever the configuration says
	Once                            // with no second try
	Briefly                         // for a few seconds
	BrieflyThenLast                 // for a few seconds, and then for an hour behind all other parts
)

// Rank orders the parts of different chats. The lowest goes first.
type Rank int

const (
	rankAnswer Rank = iota
	rankNotice
	rankRefusal
	rankReport
)

// Conditions on a row of the outbox.
var (
	isNotice    = hasRole(func(p Policy) bool { return p.IsNotice })
	isStoppable = hasRole(func(p Policy) bool { return p.stoppable })
	isRemoval   = hasRole(func(p Policy) bool { return p.Action == Remove })
)

func hasRole(matches func(Policy) bool) (condition string) {
	var roles []string
	for role, policy := range policies {
		if matches(policy) {
			roles = append(roles, "'"+string(role)+"'")
		}
	}
	slices.Sort(roles)
	return "(role IN (" + strings.Join(roles, ", ") + "))"
}
