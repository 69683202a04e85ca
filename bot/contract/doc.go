// Package contract holds the types that package bot shares with the parts of
// lull that write an answer or obey a command. Package bot has an alias for
// each, so a program needs to import only that one.
package contract
