# The answer must hold a price from before /new, which only a search can find.
# The cases are model-labelled. Every third is held out, so add new ones at the end.

- name: plumber
  before:
    - say: the plumber has just been
      reply: How did it go?
    - say: fine, but he charged 185 euros
      reply: That is a lot.
    - say: /new
  say: how much did I tell you we paid the last time we had plumbers in?
  want: {says: ["185"]}
  right: {tool: search_history, arguments: '{"query":"plumbers charged"}'}

- name: tyres
  before:
    - say: the garage wants 436 pounds for winter tyres
      reply: It may be worth asking another one.
    - say: /new
  say: look back through our chat, what was the price of the tyres?
  want: {says: ["436"]}
  right: {tool: search_history, arguments: '{"query":"tyres"}'}

- name: de-fahrrad
  before:
    - say: das gebrauchte Fahrrad hat 270 Euro gekostet
      reply: Gute Fahrt!
    - say: /new
  say: ich hatte dir mal geschrieben, was mein Fahrrad gekostet hat. Wie viel war das?
  want: {says: ["270"]}
  right: {tool: search_history, arguments: '{"query":"Fahrrad"}'}
