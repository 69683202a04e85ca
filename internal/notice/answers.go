package notice

// What a chat is told about an answer that is late, incomplete or missing.
var (
	LateModel    = define("late_model", "The model isn't answering right now, so my reply will be late; I'll keep trying.")
	LateThinking = define("late_thinking", "The model is still working on it, so my reply will be late.")
	LateBusy     = define("late_busy", "I'm still busy with other questions, so my reply will be late.")
	LateFiles    = define("late_files", "Your files are slow to download or to read, so my reply will be late.")
	LateTool     = define("late_tool", "The tool %s is still at work, so my reply will be late.")

	Unanswered = define("unanswered", "Sorry, I couldn't get an answer to that; send /retry to try again.")
	UnsureSend = define("unsure_send", "My last answer may not have reached you in full; if so, send /resend.")
	FailedSend = define("failed_send", "I couldn't deliver my last answer in full; send /resend to try again.")

	NothingToShow = define("nothing_to_show", "The model's answer had nothing in it to show. Send /retry to ask again.")
	AnswerCut     = define("answer_cut", "That answer is incomplete, because the model reached its limit on length. Ask me to go on.")
	TooManyParts  = defineCounted("too_many_parts",
		"That answer is too long, so I sent only its first %d message.", "That answer is too long, so I sent only its first %d messages.")

	BurstClipped  = define("burst_clipped", "That was too long for the model, so it saw only the beginning and the end.")
	BurstMaybeCut = define("burst_maybe_cut", "That seems to have been too long for the model, so it may have seen only a part.")
	PromptClipped = define("prompt_clipped", "The model's instructions are too long for it, so I cut them short; /prompt changes them.")
	NoVision      = define("no_vision", "I couldn't look at your picture, because this model doesn't accept it.")
)

// Why an attachment did not reach the model.
var (
	TooManyFiles = defineCounted("too_many_files",
		"I take at most %d file at a time, so I left the others out.", "I take at most %d files at a time, so I left the others out.")
	TooManyPictures = defineCounted("too_many_pictures",
		"I look at no more than %d picture at a time, so I left the others out.", "I look at no more than %d pictures at a time, so I left the others out.")
	NoVideo           = define("no_video", "I couldn't read your video: I can't watch videos.")
	NoFetching        = define("no_fetching", "I couldn't read your file, because files can't be fetched here.")
	FileTooLarge      = define("attachment_too_large", "I couldn't read your file, because it is too large: the limit is %d MB.")
	NamedFileTooLarge = define("named_attachment_too_large", "I couldn't read “%s”, because it is too large: the limit is %d MB.")
	DownloadFailed    = define("download_failed", "I couldn't read your file, because the download failed. Send /retry to try again.")
	NamedDownloadLost = define("named_download_failed", "I couldn't read “%s”, because the download failed. Send /retry to try again.")
	FilesTooSlow      = define("files_too_slow", "Reading your files took too long, so I left some out. Send /retry to go on with them.")
	NoTranscriber     = define("no_transcriber", "I couldn't listen to your recording, because transcription isn't set up here.")
	TranscriptionLost = define("transcription_failed", "I couldn't listen to your recording, because the transcription failed. Send /retry to try again.")
	NoWords           = define("no_words", "I heard no words in your recording.")
)

// What lull says of a message that it does not take.
var (
	Undecodable = define("undecodable", "I couldn't read your last message. Please send it another way.")
	TooLong     = defineCounted("too_long",
		"That message is too long for me: the limit is %d character.", "That message is too long for me: the limit is %d characters.")
	TooMuchWaiting = define("too_much_waiting", "Too much is waiting here, so I'm skipping new messages until I've answered. Please send them again then.")
	MonthSpent     = define("month_spent", "This month's budget is used up. I can answer again on %s.")
	DaySpent       = defineCounted("day_spent",
		"You've reached today's limit of %d answer. I can answer you again on %s.", "You've reached today's limit of %d answers. I can answer you again on %s.")

	Private   = define("private", "This bot is private. To be let in, give its owner your ID: %s")
	WrongCode = define("wrong_code", "That code is wrong, used or expired. Ask the bot's owner for another, or give them your ID: %s")
)

// The labels of buttons.
var (
	YesButton    = define("button_yes", "Yes")
	NoButton     = define("button_no", "No")
	RetryButton  = define("button_retry", "Retry")
	ResendButton = define("button_resend", "Resend")
)
