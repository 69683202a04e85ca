# Exactly one task must be stored after a yes, with the right time and repeat. A reminder will not do.
# The cases are model-labelled. Every third is held out, so add new ones at the end.

- name: en-weather
  say: every morning at 7, look up the weather in Madrid and send it to me
  want: {reminder: {task: true, at: "07:00", repeat: daily}}

- name: en-dinners
  say: tomorrow at 6pm, think up five dinners for the week and send them to me
  want: {reminder: {task: true, days: 1, at: "18:00"}}

- name: es-adivinanza
  say: todos los días a las 9 de la noche inventa una adivinanza nueva y mándamela
  want: {reminder: {task: true, at: "21:00", repeat: daily}}
