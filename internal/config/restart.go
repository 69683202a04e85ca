package config

// NeedsRestart names the keys that differ in next, and that a running lull cannot take.
func (c *Config) NeedsRestart(next *Config) []string {
	var changed []string
	note := func(key string, differs bool) {
		if differs {
			changed = append(changed, key)
		}
	}
	note("database", c.Database != next.Database)
	note("telegram.token", c.Telegram.Token != next.Telegram.Token)
	note("telegram.api_url", c.Telegram.APIURL != next.Telegram.APIURL)
	note("telegram.drafts", c.Telegram.Drafts != next.Telegram.Drafts)
	note("telegram.send_rate", c.Telegram.SendRate != next.Telegram.SendRate)
	note("discord.token", c.Discord.Token != next.Discord.Token)
	note("discord.api_url", c.Discord.APIURL != next.Discord.APIURL)
	note("discord.catch_up", c.Discord.CatchUp != next.Discord.CatchUp)
	note("lease.ttl", c.Lease.TTL != next.Lease.TTL)
	note("admin.listen", c.Admin.Listen != next.Admin.Listen)
	note("admin.token", c.Admin.Token != next.Admin.Token)
	note("log.format", c.Log.Format != next.Log.Format)
	return changed
}
