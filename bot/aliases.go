package bot

import "lull/bot/contract"

// These types are documented in package contract.
type (
	// Model is a language model.
	Model = contract.Model
	// Lister is a Model whose server offers others.
	Lister = contract.Lister
	// Transcriber turns speech into text.
	Transcriber = contract.Transcriber
	// Prompt is one request to a Model.
	Prompt = contract.Prompt
	// Turn is what one side said in a Prompt.
	Turn = contract.Turn
	// Image is a picture for the model to see.
	Image = contract.Image
	// ToolSpec describes a tool to a model.
	ToolSpec = contract.ToolSpec
	// ToolCall is a model's request to run a tool.
	ToolCall = contract.ToolCall
	// Answer is what a Model wrote.
	Answer = contract.Answer
	// Command describes a chat command for a platform's menu.
	Command = contract.Command
	// Limits bound what people can spend.
	Limits = contract.Limits
	// File is an attachment.
	File = contract.File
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

// ErrTooLarge is what Streamer returns for a file over the limit, or over the service's own.
var ErrTooLarge = contract.ErrTooLarge
