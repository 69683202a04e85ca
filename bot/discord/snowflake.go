package discord

import (
	"math"
	"strconv"
	"time"
)

// snowflake is a Discord ID. Its upper bits are a time, so IDs sort by age.
type snowflake uint64

const (
	epochMillis = 1420070400000
	timeShift   = 22

	lastID snowflake = math.MaxUint64
)

// parseID returns zero for anything but an ID.
func parseID(text string) snowflake {
	id, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return 0
	}
	return snowflake(id)
}

func firstIDAt(t time.Time) snowflake {
	return snowflake(max(t.UnixMilli()-epochMillis, 0)) << timeShift
}

func (s snowflake) time() time.Time { return time.UnixMilli(int64(s>>timeShift) + epochMillis) }

func (s snowflake) String() string { return strconv.FormatUint(uint64(s), 10) }
