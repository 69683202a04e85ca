package admin

import (
	"fmt"
	"slices"
	"time"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"lull/internal/health"
	"lull/store"
)

// chart lays hours of activity out in percent, so that it fits any width without stretching its text.
func chart(hours []store.Activity, zone *time.Location) g.Node {
	var total store.Activity
	var peak int64
	for _, hour := range hours {
		total.Messages += hour.Messages
		total.Replies += hour.Replies
		total.Failures += hour.Failures
		peak = max(peak, hour.Messages, hour.Replies)
	}
	legend := func(class string, n int64) g.Node {
		return h.Li(h.Class(class), g.Text(health.Title(class)+" "), h.B(g.Text(grouped(n))))
	}
	scale := "No messages"
	if peak > 0 {
		scale = grouped(peak) + " an hour"
	}
	var columns g.Group
	for i, hour := range hours {
		hour.Hour = hour.Hour.In(zone)
		columns = append(columns, g.El("svg", attributes("x", percent((float64(i)+0.5)/float64(len(hours))), "width", "100%", "height", "100%"),
			column(hour, peak, i%6 == 2)))
	}
	return g.Group{
		h.H2(g.Textf("Last %d hours", len(hours))),
		h.Ul(h.Class("legend"), legend("messages", total.Messages), legend("replies", total.Replies), legend("failures", total.Failures)),
		h.SVG(h.Role("img"), h.Aria("label", "Messages, replies and failures by the hour"),
			g.El("line", attributes("x2", "100%", "stroke-dasharray", "2 4")),
			g.El("line", attributes("x2", "100%", "y1", "100%", "y2", "100%")),
			g.El("text", attributes("y", "-6"), g.Text(scale)),
			columns,
		),
	}
}

func column(hour store.Activity, peak int64, labelled bool) g.Node {
	bar := func(class string, n int64) g.Node {
		height := max(float64(n)/float64(peak), 0.02) // a lone message stays visible beside a flood
		return g.If(n > 0, g.El("rect", attributes("class", class, "x", "-1.5%", "width", "3%", "rx", "2",
			"height", percent(height), "transform", "scale(1 -1)")))
	}
	label := hour.Hour.Format("15:04")
	return g.Group{
		h.TitleEl(g.Textf("%s · messages %d, replies %d, discarded %d, failures %d", label, hour.Messages, hour.Replies, hour.Discarded, hour.Failures)),
		g.El("svg", attributes("y", "100%"),
			bar("messages", hour.Messages),
			bar("replies", hour.Replies),
			g.If(hour.Failures > 0, g.El("circle", attributes("class", "failures", "cy", "8", "r", "3"))),
			g.If(labelled, g.El("text", attributes("y", "26", "text-anchor", "middle"), g.Text(label))),
		),
	}
}

func percent(share float64) string { return fmt.Sprintf("%.2f%%", 100*share) }

func attributes(namesAndValues ...string) (all g.Group) {
	for pair := range slices.Chunk(namesAndValues, 2) {
		all = append(all, g.Attr(pair[0], pair[1]))
	}
	return all
}
