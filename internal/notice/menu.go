package notice

// menu describes each chat command, by its name.
var menu = map[string]Sentence{
	"start":     define("menu_start", "Say hello, or join with a code"),
	"help":      define("menu_help", "List the commands"),
	"new":       define("menu_new", "Start a new conversation"),
	"stop":      define("menu_stop", "Stop answering what you just wrote"),
	"retry":     define("menu_retry", "Try what failed again, or redo the last answer"),
	"resend":    define("menu_resend", "Send an answer that may not have arrived"),
	"yes":       define("menu_yes", "Let me do what I asked about"),
	"no":        define("menu_no", "Decline what I asked about"),
	"remind":    define("menu_remind", "Set a reminder"),
	"task":      define("menu_task", "Have me do something by myself at a time"),
	"watch":     define("menu_watch", "Have me tell you when a page changes"),
	"reminders": define("menu_reminders", "List your reminders and tasks, or cancel one"),
	"memory":    define("menu_memory", "Show the facts that I keep, or erase one"),
	"lists":     define("menu_lists", "Show the lists, or take an item off"),
	"listen":    define("menu_listen", "Show or set what I read in this group"),
	"tools":     define("menu_tools", "List the tools that I can use for you"),
	"model":     define("menu_model", "Show or choose the model"),
	"prompt":    define("menu_prompt", "Show or set the model's instructions"),
	"voice":     define("menu_voice", "Show or set when I answer by voice"),
	"language":  define("menu_language", "Show or choose your language"),
	"timezone":  define("menu_timezone", "Show or set your time zone"),
	"usage":     define("menu_usage", "Show how much you have used"),
	"forget":    define("menu_forget", "Erase all stored text of this conversation"),
	"invite":    define("menu_invite", "Make a one-time code for a guest"),
	"allow":     define("menu_allow", "Let a person or a group in"),
	"revoke":    define("menu_revoke", "List the guests, or remove one"),
	"status":    define("menu_status", "Show what is waiting and what has failed"),
	"reload":    define("menu_reload", "Read the configuration again"),
}

// Menu returns a chat command's description for a platform's menu.
func Menu(command string) Text { return menu[command].Text() }

// MenuIn returns each chat command's description in one of Languages, by the command's name.
// Unlike Text.In it does not keep the catalogue, since a platform reads the menus of all languages at each start.
func MenuIn(code string) map[string]string {
	translations, _ := readCatalogue(code) // English has none
	descriptions := map[string]string{}
	for command, sentence := range menu {
		descriptions[command] = translations.format(line{sentence: sentence})
	}
	return descriptions
}
