// Package contract is lull's vocabulary: what a message, a file, a tool call and a prompt are.
// The store maps its rows to these types, so the code that writes an answer needs no database.
// Package bot has an alias for each type that an adapter or a small model needs.
package contract
