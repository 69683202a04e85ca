package notice

import "time"

var weekdays = [...]Sentence{
	time.Sunday:    define("weekday_sunday", "Sunday"),
	time.Monday:    define("weekday_monday", "Monday"),
	time.Tuesday:   define("weekday_tuesday", "Tuesday"),
	time.Wednesday: define("weekday_wednesday", "Wednesday"),
	time.Thursday:  define("weekday_thursday", "Thursday"),
	time.Friday:    define("weekday_friday", "Friday"),
	time.Saturday:  define("weekday_saturday", "Saturday"),
}

// Weekdays lists days of the week by their names, as an argument of a sentence.
func Weekdays(days ...time.Weekday) Text {
	names := make([]Text, len(days))
	for i, day := range days {
		names[i] = weekdays[day].Text()
	}
	return Join(", ", names...)
}

// DayAndTime is Time with the weekday before it.
func DayAndTime(t time.Time) Text { return Join(" ", Weekdays(t.Weekday()), Verbatim(Time(t))) }
