package contract

// Chat is where a conversation takes place.
type Chat struct {
	ID    string
	Topic string // empty unless the chat is divided
	Group bool
}

// Attach returns the message to attach a reply to, so that a group sees whom it is for. A private chat needs none.
func (c Chat) Attach(message string) string {
	if c.Group {
		return message
	}
	return ""
}

// Button is another way to send a command.
type Button struct {
	Label   string
	Command string // such as "/yes #7"; at most 64 bytes
}
