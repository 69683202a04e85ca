package notice

// What the terminal shows in place of a typing indicator, a vanishing message and a file.
var (
	ConsoleThinking  = define("console_thinking", "(thinking)")
	ConsoleDiscarded = define("console_discarded", "(reply discarded, because you wrote more)")
	ConsoleSaved     = define("console_saved", "(saved as %s)")
	ConsoleCrossed   = define("console_crossed", "(Your message crossed my last reply, so I take that back and answer it all together.)")
)
