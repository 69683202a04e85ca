package bot

import "lull/bot/contract"

// These types are documented in package contract.
type (
	// Model is a language model.
	Model = contract.Model
	// Prompt is one request to a Model.
	Prompt = contract.Prompt
	// Answer is what a Model wrote.
	Answer = contract.Answer
	// Chat is where a conversation takes place.
	Chat = contract.Chat
	// Button is another way to send a command.
	Button = contract.Button
	// Command describes a chat command for a platform's menu.
	Command = contract.Command
	// File is an attachment.
	File = contract.File
	// Upload is a file that the bot sends.
	Upload = contract.Upload
	// FileKind says how a file reaches the model.
	FileKind = contract.FileKind
)

// The kinds of file.
const (
	Photo    = contract.Photo
	Voice    = contract.Voice
	Document = contract.Document
	Video    = contract.Video
)

// ErrTooLarge is what Streamer and Uploader return for a file over the limit, or over the service's own.
var ErrTooLarge = contract.ErrTooLarge

// ErrForbiddenKind means that a chat takes no such file from the bot. It may still take text.
var ErrForbiddenKind = contract.ErrForbiddenKind
