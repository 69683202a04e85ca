package ical

import "strings"

// cityOfWindowsZone turns Outlook's "Romance Standard Time" into "Paris". Such a zone as Tokyo's already has its city's name.
func cityOfWindowsZone(name string) string {
	name = strings.Replace(name, " Standard Time", "", 1)
	_, rest, found := strings.Cut(windowsZones, ";"+name+"=")
	if found {
		name, _, _ = strings.Cut(rest, ";")
	}
	return name
}

const windowsZones = ";Dateline=Etc/GMT+12;Aleutian=Adak;Hawaiian=Honolulu;Marquesas=Marquesas;Alaskan=Anchorage;Pacific (Mexico)=Tijuana;" +
	"Pacific=Los_Angeles;US Mountain=Phoenix;Mountain (Mexico)=Mazatlan;Mountain=Denver;Yukon=Whitehorse;" +
	"Central America=Guatemala;Central=Chicago;Easter Island=Easter;Central (Mexico)=Mexico_City;Canada Central=Regina;" +
	"SA Pacific=Bogota;Eastern (Mexico)=Cancun;Eastern=New_York;Haiti=Port-au-Prince;Cuba=Havana;" +
	"US Eastern=Indiana/Indianapolis;Turks And Caicos=Grand_Turk;Paraguay=Asuncion;Atlantic=Halifax;Venezuela=Caracas;" +
	"Central Brazilian=Cuiaba;SA Western=La_Paz;Pacific SA=Santiago;Newfoundland=St_Johns;Tocantins=Araguaina;" +
	"E. South America=Sao_Paulo;SA Eastern=Cayenne;Argentina=Buenos_Aires;Greenland=Nuuk;Magallanes=Punta_Arenas;" +
	"Saint Pierre=Miquelon;GMT=London;Greenwich=Reykjavik;Morocco=Casablanca;W. Europe=Berlin;Central Europe=Budapest;" +
	"Romance=Paris;Central European=Warsaw;W. Central Africa=Lagos;Jordan=Amman;GTB=Bucharest;Middle East=Beirut;Egypt=Cairo;" +
	"E. Europe=Chisinau;Syria=Damascus;West Bank=Hebron;South Africa=Johannesburg;FLE=Kyiv;Israel=Jerusalem;South Sudan=Juba;" +
	"Sudan=Khartoum;Libya=Tripoli;Namibia=Windhoek;Arabic=Baghdad;Turkey=Istanbul;Arab=Riyadh;Belarus=Minsk;Russian=Moscow;" +
	"E. Africa=Nairobi;Iran=Tehran;Arabian=Dubai;Azerbaijan=Baku;Georgian=Tbilisi;Caucasus=Yerevan;Afghanistan=Kabul;" +
	"West Asia=Tashkent;Ekaterinburg=Yekaterinburg;Pakistan=Karachi;India=Kolkata;Sri Lanka=Colombo;Nepal=Kathmandu;" +
	"Central Asia=Bishkek;Bangladesh=Dhaka;Myanmar=Yangon;SE Asia=Bangkok;Altai=Barnaul;W. Mongolia=Hovd;" +
	"North Asia=Krasnoyarsk;N. Central Asia=Novosibirsk;China=Shanghai;North Asia East=Irkutsk;W. Australia=Perth;" +
	"Aus Central W.=Eucla;Transbaikal=Chita;North Korea=Pyongyang;Korea=Seoul;Cen. Australia=Adelaide;AUS Central=Darwin;" +
	"E. Australia=Brisbane;AUS Eastern=Sydney;West Pacific=Port_Moresby;Tasmania=Hobart;Central Pacific=Guadalcanal;" +
	"New Zealand=Auckland;Chatham Islands=Chatham;Tonga=Tongatapu;Samoa=Apia;Line Islands=Kiritimati;" +
	"Russia Time Zone 3=Samara;Russia Time Zone 10=Srednekolymsk;Russia Time Zone 11=Kamchatka;"
