package store

// Tx is a transaction with one timestamp. It has a view for each noun, so that code can be handed no
// more than it needs. The views' methods return no errors: the first one turns all later calls into
// no-ops and comes back from Update or View, so nothing that they return may be acted on until then.
type Tx struct {
	*transaction

	Accounts      Accounts      // the bots that use the database
	Bursts        Bursts        // the messages that wait for one answer, and their timers
	Choices       Choices       // the model that lull has chosen on each server
	Conversations Conversations // the chats, and what is known of each
	Drafts        Drafts        // the messages that show an answer while it is written
	Facts         Facts         // what the model was asked to remember
	History       History       // the exchanges that have ended, and their summary
	Journal       Journal       // a burst's file readings and tool calls, which no retry, restart or replay takes again
	Leases        Leases        // the turns, from their claim to their end
	Letters       Letters       // the dead letters
	Lists         Lists         // the items on each chat's lists
	Members       Members       // who was let in, the codes, and who was turned away
	Messages      Messages      // what people have written
	Outages       Outages       // the models that have failed
	Outbox        Outbox        // the parts that wait to be sent
	People        People        // those who have spoken to lull
	Questions     Questions     // the calls that wait for a yes
	Receipts      Receipts      // what has come of replays and drops
	Reminders     Reminders     // the reminders
	Replies       Replies       // the latest replies, which a message may have crossed
	Reports       Reports       // counts and lists for the page and the commands
	Sends         Sends         // the tries at sending a part
	Spending      Spending      // the replies and tokens that people have used
	Tasks         Tasks         // the reminders whose text is a prompt, and their runs
	Texts         Texts         // the whole text of documents and long pages
	Uploads       Uploads       // the files that wait to be sent
	Upkeep        Upkeep        // pruning, and repairs after the clock went back
}

type view struct{ *transaction }

// The views. Inside this package, a conversion such as Outbox(tx) leads from one to another.
//
//nolint:revive // the fields of Tx describe them
type (
	Accounts      view
	Bursts        view
	Choices       view
	Conversations view
	Drafts        view
	Facts         view
	History       view
	Journal       view
	Leases        view
	Letters       view
	Lists         view
	Members       view
	Messages      view
	Outages       view
	Outbox        view
	People        view
	Questions     view
	Receipts      view
	Reminders     view
	Replies       view
	Reports       view
	Sends         view
	Spending      view
	Tasks         view
	Texts         view
	Uploads       view
	Upkeep        view
)

func (s *Store) newTx() *Tx {
	v := view{&transaction{store: s}}
	return &Tx{
		v.transaction,
		Accounts(v), Bursts(v), Choices(v), Conversations(v), Drafts(v), Facts(v), History(v), Journal(v), Leases(v),
		Letters(v), Lists(v), Members(v), Messages(v), Outages(v), Outbox(v), People(v), Questions(v), Receipts(v),
		Reminders(v), Replies(v), Reports(v), Sends(v), Spending(v), Tasks(v), Texts(v), Uploads(v), Upkeep(v),
	}
}
