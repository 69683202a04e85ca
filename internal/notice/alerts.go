package notice

// What owners are told unasked.
var (
	Restarted = define("restarted", "lull has restarted after a crash or a power cut, and is carrying on where it left off.")
	Damaged   = define("damaged", "lull has stopped, because its database is damaged or gone. Its log says how to restore a backup.")

	AlertTurn        = define("alert_turn", "%s got no answer. The cause was: %s")
	AlertTurnInGroup = define("alert_turn_in_group", "%s got no answer in %s. The cause was: %s")
	AlertSend        = define("alert_send", "An answer to %s may not have arrived. The cause was: %s")
	AlertRefused     = define("alert_refused", "An answer to %s could not be delivered. The cause was: %s")
	AlertEvent       = define("alert_event", "Something that came from %s could not be read. The cause was: %s")
	AlertMore        = defineCounted("alert_more",
		"There is %d more failure, which the status page lists.", "There are %d more failures, which the status page lists.")
)
