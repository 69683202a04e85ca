// lull puts a language model into Telegram and Discord. It waits for a lull, then answers once.
package main

import (
	"os"

	"lull/internal/cli"
)

func main() { os.Exit(cli.Main()) }
