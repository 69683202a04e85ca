package notice

// What lull says of tool calls.
var (
	UsingTool          = define("using_tool", "Using %s…")
	AskToRun           = define("ask_to_run", "May I run %s with these arguments?")
	AskToRemember      = define("ask_to_remember", "Shall I remember: “%s”?")
	AskToRememberThere = define("ask_to_remember_there", "Shall I remember this for everyone in “%s”: “%s”?")
	AskToForget        = define("ask_to_forget", "Shall I forget: “%s”?")
	AskToCancel        = define("ask_to_cancel", "Shall I cancel your reminder for %s: “%s”?")
	AskToOpen          = define("ask_to_open", "Shall I open this address? You did not write it yourself.")
	UndoButton         = define("button_undo", "Undo")
	AskYesOrNo         = define("ask_yes_or_no", "Send /yes or /no.")
	NoQuestion         = define("no_question", "Nothing is waiting for your yes or no.")
	OutcomeUnknown     = define("outcome_unknown", "I started %s but heard no result, so it may or may not have happened. I won't run it again; please check.")
	CallNotDone        = define("call_not_done", "My call to %s was not carried out.")
	Done               = define("done", "Done.")

	ToolList = define("tool_list", "I can use these tools for you:")
	NoTools  = define("no_tools", "I have no tools that I can use for you.")
)

// Facts.
var (
	FactList   = define("fact_list", "I keep these facts for this chat. To erase one, send /memory forget and its number.")
	NoFacts    = define("no_facts", "I keep no facts for this chat.")
	FactErased = define("fact_erased", "Fact %d is erased.")
	NoSuchFact = define("no_such_fact", "There is no fact with that number here.")
)

// Lists.
var (
	AddedToList  = define("added_to_list", "I added this to the list “%s”: %s")
	AskToTakeOff = define("ask_to_take_off", "Shall I take this off the list “%s”: %s?")
	AskToAdd     = define("ask_to_add", "Shall I add this to the list “%s”: %s?")
	ListOfLists  = define("list_of_lists", "These are the lists. To take an item off, send /lists remove and its number.")
	NoLists      = define("no_lists", "There are no lists yet. Ask me to put something on one.")
	TakenOff     = define("taken_off", "That is off the list.")
	NoSuchItem   = define("no_such_item", "That is not on a list here, or is not yours to undo.")
)
