package schedule

// Words for times in lull's other languages. They are not read, but they keep
// "Zahnarzt morgen 15:00" from being set for today. Chinese has no spaces, so
// its words count inside others.
const (
	foreignDays = `(?:über)?morgen|montag|dienstag|mittwoch|donnerstag|freitag|samstag|sonntag|` +
		`ma[ñn]ana|lunes|martes|mi[eé]rcoles|jueves|viernes|s[aá]bado|domingo|` +
		`amanh[ãa]|(?:segunda|ter[çc]a|quarta|quinta|sexta)(?:-feira)?|` +
		`(?:apr[èe]s-)?demain|lundi|mardi|mercredi|jeudi|vendredi|samedi|dimanche|` +
		`(?:после|після)?завтра|понедельник|вторник|сред[ау]|четверг?|пятниц[ау]|суббот[ау]|воскресенье|через \S+|` +
		`понеділок|вівторок|серед[ау]|п.ятниц[яю]|субот[ау]|неділ[яю]|` +
		`besok|lusa|senin|selasa|rabu|kamis|jumat|sabtu|minggu|` +
		`कल|परसों|(?:सोम|मंगल|बुध|गुरु|शुक्र|शनि|रवि)वार|നാളെ|മറ്റന്നാൾ|\S+ാഴ്ച|` +
		`غد\S{0,2}|بكرة|(?:الأحد|الاثنين|الثلاثاء|الأربعاء|الخميس|الجمعة|السبت)|` +
		`\S*(?:[明后]天|明[早晚]|(?:周|星期)[一二三四五六日天]|\d[号日])\S*|` +
		`\d\d? (?:de \pL+|\pL*(?:uar|ärz|juni|juli|ober|ember|vier|vrier|embre|obre|аря|аля|арта|еля|мая|юня|юля|уста|бря))`

	foreignClocks = `(?:um|a las?|[àa]s|à|в|о|jam|pukul|الساعة) \d\S*|\d\S* (?:uhr|बजे|മണിക്ക്)|\S*\d点\S*`

	foreignEvenings = `abends?|nachmittags?|tarde|noche|noite|soir|вечер(?:а|ом)|вечора|ввечері|malam|शाम|रात|രാത്രി|വൈകിട്ട്|مساء\S?|\S*(?:晚上|下午|今晚)\S*`

	foreignRepeats = `täglich|wöchentlich|monatlich|jede[nr]? (?:tag|woche|monat|morgen|abend)|(?:cada|todos? [lo]o?s|todo) (?:d[ií]as?|semana|m[eê]s)|diariamente|` +
		`(?:chaque|tous les) (?:jours?|semaine|mois|matins?|soirs?)|ежедневно|кажд(?:ый|ую|ое) \S+|щодня|щотижня|кожного \S+|setiap \S+|` +
		`रोज़?|हर दिन|ദിവസവും|كل يوم|يومي\S{0,2}|\S*每[天周月年]\S*`
)
