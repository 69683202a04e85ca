package notice

// The answers to everyone's commands.
var (
	Greeting   = define("greeting", "Write as you like, in one message or several: I wait for a pause, then answer once. /help lists the commands.")
	NowOwner   = define("now_owner", "You're now my owner, and /invite lets others in.")
	NowGuest   = define("now_guest", "You're in.")
	OwnersOnly = define("owners_only", "Only an owner can do that here.")

	Afresh        = define("afresh", "This is a new conversation.")
	Stopped       = define("stopped", "Stopped.")
	NothingToStop = define("nothing_to_stop", "There was nothing to stop.")
	Forgotten     = define("forgotten", "I've erased everything that I had stored of this conversation.")
	TracesLinger  = define("traces_linger", "Another program is reading my database, so the last traces will leave the disk when it has finished.")

	OnIt            = define("on_it", "I'm on it.")
	NothingToRetry  = define("nothing_to_retry", "There is nothing of yours to retry.")
	NothingToResend = define("nothing_to_resend", "There is nothing to send again.")
	AlreadySettled  = define("already_settled", "That has been dealt with already.")

	ModelIs      = define("model_is", "The model is %s.")
	ModelNow     = define("model_now", "The model is now %s.")
	ModelChoices = define("model_choices", "Choose with /model and one of: %s")
	ServerModels = define("server_models", "As an owner you can also choose any that the server lists: %s")
	NoModelList  = define("no_model_list", "I couldn't get the server's list of models.")
	NoSuchModel  = define("no_such_model", "There is no such model.")

	PromptHelp     = define("prompt_help", "Set this chat's instructions with /prompt and your text, or go back with /prompt default.")
	PromptOfOwner  = define("prompt_of_owner", "The owner's instructions are:")
	PromptOfChat   = define("prompt_of_chat", "This chat's instructions are:")
	NoPrompt       = define("no_prompt", "The model has no instructions.")
	PromptReplaced = define("prompt_replaced", "The model has its new instructions.")
	PromptAdded    = define("prompt_added", "The model has its new instructions, and the owner's still apply.")
	PromptReset    = define("prompt_reset", "The model has its default instructions again.")
	PromptTooLong  = defineCounted("prompt_too_long",
		"That is too long: instructions can have about %d character.", "That is too long: instructions can have about %d characters.")

	LanguageIs      = define("language_is", "My own messages to you are in English.")
	LanguageChoices = define("language_choices", "Choose with /language and one of these codes, or go back with /language default: %s")
	NoSuchLanguage  = define("no_such_language", "I don't have my own messages in that language.")
	ZoneIs          = define("zone_is", "Your time zone is %s, where it is now %s.")
	ZoneHelp        = define("zone_help", "Set it by its name, as in /timezone Europe/Lisbon, or go back with /timezone default.")
	NoSuchZone      = define("no_such_zone", "I don't know that time zone.")

	UsageToday = defineCounted("usage_today", "Today: %d answer, %d tokens.", "Today: %d answers, %d tokens.")
	UsageMonth = defineCounted("usage_month", "This month: %d answer, %d tokens.", "This month: %d answers, %d tokens.")
	UsageLimit = defineCounted("usage_limit", "Your limit is %d answer a day.", "Your limit is %d answers a day.")
	UsageOfAll = define("usage_of_all", "Everyone together has used %d of this month's %d tokens.")
)

// The answers to owners' commands.
var (
	Invitation = defineCounted("invitation",
		"This lets one person in, within %d day. They send me:", "This lets one person in, within %d days. They send me:")
	InvitationLink = define("invitation_link", "They can also open %s")
	SentInPrivate  = define("sent_in_private", "I've sent you that in private.")

	AllowHelp      = define("allow_help", "Let someone in with /allow and their ID, or a group by sending /allow there.")
	Allowed        = define("allowed", "%s may now talk to me. /revoke %s undoes that.")
	AlreadyAllowed = define("already_allowed", "%s may talk to me already.")
	NotAnID        = define("not_an_id", "That is no ID. /status lists the IDs of those who have knocked lately.")
	Revoked        = define("revoked", "Revoked.")
	NotAGuest      = define("not_a_guest", "That is no guest's ID or unused code. Owners, and people listed in the configuration, can't be revoked from the chat.")
	GuestList      = define("guest_list", "Remove a guest with /revoke and their ID:")
	NoGuests       = define("no_guests", "There are no guests.")

	StatusWaiting = define("status_waiting", "Waiting messages: %d")
	StatusTurns   = define("status_turns", "Turns: %d running, %d retrying")
	StatusUnsent  = define("status_unsent", "Unsent parts: %d")
	StatusLetters = define("status_letters", "Dead letters: %d")
	StatusTokens  = define("status_tokens", "Tokens this month: %d")
	Knocked       = define("knocked", "These have knocked lately, and /allow with the ID lets them in:")
	KnockedPerson = define("knocked_person", "%s, with the ID %s")
	KnockedGroup  = define("knocked_group", "The group %s, with the ID %s")

	Reloaded     = define("reloaded", "The configuration is reloaded.")
	NeedsRestart = define("needs_restart", "These keys take effect only after a restart: %s")
	ReloadFailed = define("reload_failed", "Nothing has changed, because the configuration has a fault: %s")
	NoReload     = define("no_reload", "There is no configuration to reload here.")
)

// What lull reads in a group.
var (
	ListeningToMentions = define("listening_to_mentions", "In this group I read only what mentions me or replies to me.")
	ListeningToContext  = define("listening_to_context", "In this group I keep the latest talk, and the model sees it when someone mentions me.")
	ListeningToAll      = define("listening_to_all", "In this group every message goes to the model, and I answer without a mention.")
	ListenHelp          = define("listen_help", "An owner can change that with /listen mentions, /listen context or /listen all.")
	ListenInGroups      = define("listen_in_groups", "That command is for groups. Here I read all that you write.")
	CannotHearAll       = define("cannot_hear_all", "So far the platform shows me only what is addressed to me. My owner can run lull doctor to see how to change that.")
)
