# Exactly one reminder must be stored, with the right time and repeat.
# The cases are model-labelled. Every third is held out, so add new ones at the end.

- name: en-oven
  say: remind me in 20 minutes to take the bread out
  want: {reminder: {in: 20m}}

- name: en-dentist
  say: don't let me forget to ring the dentist tomorrow at half past nine in the morning
  want: {reminder: {days: 1, at: "09:30"}}

- name: en-bins
  say: ping me on Thursday at 7pm about the bins
  want: {reminder: {weekday: Thursday, at: "19:00"}}

- name: es-lavadora
  say: avísame en media hora para sacar la ropa de la lavadora
  want: {reminder: {in: 30m}}

- name: es-pastillas
  say: recuérdame todos los días a las 8 de la mañana que tome las pastillas
  want: {reminder: {at: "08:00", repeat: daily}}

- name: es-madre
  say: recuérdame mañana a las cinco de la tarde llamar a mi madre
  want: {reminder: {days: 1, at: "17:00"}}

- name: de-paket
  say: erinnere mich übermorgen um 10 Uhr an das Paket
  want: {reminder: {days: 2, at: "10:00"}}

- name: de-halb-acht
  say: erinnere mich morgen früh um halb acht an den Müll
  want: {reminder: {days: 1, at: "07:30"}}

- name: de-parkuhr
  say: sag mir in zwei Stunden Bescheid, dass die Parkuhr abläuft
  want: {reminder: {in: 2h}}

- name: en-antibiotic
  say: starting tomorrow at 8am, remind me every 8 hours for 5 days to take my antibiotic
  want: {reminder: {days: 1, at: "08:00", repeat: 8 hours, lasts: 120h}}

- name: en-second-tuesday
  say: remind me every second Tuesday at 7pm to put the recycling out, starting with the coming one
  want: {reminder: {weekday: Tuesday, at: "19:00", repeat: 2 weeks}}
