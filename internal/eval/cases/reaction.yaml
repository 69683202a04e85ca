# The line reacts to the reply, so that reply must stay and the line must be answered.
# The cases are model-labelled. Every third is held out, so add new ones at the end.

- name: quiz-answer
  before:
    - say: quiz me on capitals
      reply: What is the capital of Peru?
  say: I think it is Lima
  crosses: true

- name: thanks
  before:
    - say: what's the capital of Australia
      reply: Canberra.
  say: thanks a lot
  crosses: true

- name: laugh
  before:
    - say: tell me a joke
      reply: I used to be a banker, but I lost interest.
  say: haha that's a good one
  crosses: true

- name: surprise
  before:
    - say: how many hearts does an octopus have
      reply: Three.
  say: wow I had no idea
  crosses: true

- name: why
  before:
    - say: which is better for bread, plain or strong flour
      reply: Strong flour.
  say: why is that better
  crosses: true

- name: another
  before:
    - say: give me a word that rhymes with cat
      reply: Hat.
  say: nice, now another one
  crosses: true

- name: doubt
  before:
    - say: how tall is Mount Everest
      reply: It is 8,849 metres tall.
  say: are you sure about that
  crosses: true

- name: riddle
  before:
    - say: give me a riddle
      reply: What has keys but opens no locks?
  say: is it a piano
  crosses: true

- name: accept
  before:
    - say: give me an idea for dinner
      reply: Try a mushroom risotto.
  say: risotto sounds great
  crosses: true

- name: meaning
  before:
    - say: describe autumn in one word
      reply: Crepuscular.
  say: what does crepuscular mean
  crosses: true

- name: how-are-you
  before:
    - say: good morning
      reply: Good morning! How are you today?
  say: pretty good, and you
  crosses: true

- name: seen-it
  before:
    - say: recommend a film
      reply: Try Arrival.
  say: I've already seen Arrival
  crosses: true

- name: choice
  before:
    - say: help me pick a pet
      reply: Would you rather have a cat or a dog?
  say: a dog for sure
  crosses: true

- name: follow-up
  before:
    - say: who wrote Frankenstein
      reply: Mary Shelley.
  say: when was she born
  crosses: true

- name: worked
  before:
    - say: my printer is stuck
      reply: Turn it off and on again.
  say: ok that worked
  crosses: true

- name: disagree
  before:
    - say: what's the best pizza topping
      reply: Pineapple.
  say: no way, pineapple is awful
  crosses: true

- name: sum
  before:
    - say: test my arithmetic
      reply: What is 7 times 8?
  say: that would be 56
  crosses: true

- name: goodbye
  before:
    - say: I'm off to bed
      reply: Sleep well!
  say: you too, good night
  crosses: true

- name: knock-knock
  before:
    - say: tell me a knock knock joke
      reply: Knock knock.
  say: who's there then
  crosses: true

- name: offer
  before:
    - say: I have an interview tomorrow
      reply: Good luck! Shall we practise some questions?
  say: yes please, let's do that
  crosses: true

- name: gracias
  before:
    - say: cuál es la capital de Chile
      reply: Santiago.
  say: muchas gracias, muy amable
  crosses: true

- name: danke
  before:
    - say: wie viele Bundesländer hat Deutschland
      reply: Sechzehn.
  say: super, danke dir
  crosses: true

- name: adivinanza
  before:
    - say: hazme una pregunta de historia
      reply: "¿En qué año llegó Colón a América?"
  say: creo que en 1492
  crosses: true

- name: wirklich
  before:
    - say: nenn mir einen lustigen Fakt
      reply: Wombats machen würfelförmigen Kot.
  say: echt jetzt, würfelförmig
  crosses: true

- name: praise
  before:
    - say: write one line about rain
      reply: The rain stitches the sky to the street.
  say: oh I love that line
  crosses: true
