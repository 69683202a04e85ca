package notice

// What the terminal shows in place of a typing indicator and a vanishing message.
var (
	ConsoleThinking  = define("console_thinking", "(thinking)")
	ConsoleDiscarded = define("console_discarded", "(reply discarded, because you wrote more)")
	ConsoleCrossed   = define("console_crossed", "(Your message crossed my last reply, so I take that back and answer it all together.)")
)
