package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"lull/bot"
	"lull/internal/config"
	"lull/internal/disk"
	"lull/internal/health"
	"lull/store"
)

const (
	ampleFreeMB = 200

	accessFix = "run lull as the user who owns it, or set database to a path that this user can write"
)

// checkStorage checks the database and its disk. It also checks access, because the database lists the people who came in by a code.
func checkStorage(cfg *config.Config, attached []bot.Attachment) []bot.Finding {
	folder := disk.Nearest(filepath.Dir(cfg.Database))
	if err := disk.Writable(folder); err != nil {
		return []bot.Finding{failed("database", err.Error(), accessFix)}
	}
	database := bot.Finding{Subject: "database", Detail: "none yet; the first start creates " + cfg.Database}
	members := map[bot.Identity][]store.Member{}
	if !noDatabase(cfg.Database) {
		database = checkDatabase(cfg.Database, members)
	}
	findings := []bot.Finding{database, checkFreeSpace(folder)}
	if !database.Failed {
		for _, platform := range attached {
			findings = append(findings, checkAccess(cfg.Limits, platform, members[platform.Platform.Identity()]))
		}
	}
	return findings
}

// checkDatabase also fills in each bot's members.
func checkDatabase(path string, members map[bot.Identity][]store.Member) bot.Finding {
	db, err := store.OpenReadOnly(path)
	if err != nil {
		return databaseFault(err)
	}
	err = db.CheckIntegrity()
	if err == nil {
		err = db.View(func(tx *store.Tx) {
			for _, account := range tx.Accounts.List() {
				members[bot.Identity{Platform: account.Platform, Bot: account.Bot}] = tx.Members.List(account.ID)
			}
		})
	}
	if err := errors.Join(err, db.Close()); err != nil {
		return databaseFault(fmt.Errorf("%s: %w", path, err))
	}
	finding := bot.Finding{Subject: "database", Detail: path + " is intact"}
	if db.OlderFormat() {
		finding.Detail += " and " + olderFormat
	}
	return finding
}

func databaseFault(err error) bot.Finding {
	switch {
	case errors.Is(err, store.ErrIncompatible):
		return failed("database", "this lull cannot use it", err.Error())
	case errors.Is(err, store.ErrDamaged):
		return failed("database", err.Error(), "stop lull and restore a backup, as 'lull backup --help' says")
	}
	return failed("database", err.Error(), accessFix)
}

func checkFreeSpace(folder string) bot.Finding {
	free, err := disk.Free(folder)
	if err != nil {
		return bot.Finding{Subject: "free space", Detail: err.Error(), Fix: "see for yourself that " + folder + " has room"}
	}
	return judgeFreeSpace(folder, free/(1<<20))
}

func judgeFreeSpace(folder string, megabytes float64) bot.Finding {
	finding := bot.Finding{Subject: "free space", Detail: fmt.Sprintf("%.0f MB in %s", megabytes, folder), Failed: megabytes < health.FullMB}
	if megabytes < ampleFreeMB {
		finding.Fix = "make room on that disk, or move the database; lull takes no messages in while it is full"
	}
	return finding
}

func checkAccess(limits config.Limits, platform bot.Attachment, members []store.Member) bot.Finding {
	owners, others := slices.Clone(platform.Owners), slices.Clone(platform.Allow)
	for _, member := range members {
		if member.Owner {
			owners = append(owners, member.Person)
		} else {
			others = append(others, member.Person)
		}
	}
	distinct := func(ids []string) int { return len(slices.Compact(slices.Sorted(slices.Values(ids)))) }
	name := platform.Platform.Identity().Platform
	finding := bot.Finding{Subject: name + " access", Detail: fmt.Sprintf("owners: %d, other IDs: %d", distinct(owners), distinct(others))}
	open := slices.Contains(platform.Allow, config.Everyone)
	if open {
		finding.Detail = fmt.Sprintf("everyone; owners: %d", distinct(owners))
	}
	switch {
	case open && limits.RepliesPerDay == 0 && limits.TokensPerMonth == 0:
		finding.Fix = "set limits.replies_per_day or limits.tokens_per_month, so that strangers cannot use the model without end"
	case len(owners) == 0 && len(platform.Allow) == 0:
		finding.Detail, finding.Fix = "no owner yet", "send the bot the /start code that 'lull run' logs, or set "+name+".owners"
	case len(owners) == 0:
		finding.Fix = "set " + name + ".owners, so that someone hears of dead letters and crashes"
	}
	return finding
}
