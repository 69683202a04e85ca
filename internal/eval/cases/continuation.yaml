# The line adds to or corrects the earlier message, so the first reply must be replaced.
# The cases are model-labelled. Every third is held out, so add new ones at the end.

- name: vegetarian
  before:
    - say: give me an idea for dinner
      reply: Try roast chicken with potatoes.
  say: something vegetarian I mean
  crosses: true
  want: {replaced: true}

- name: austria
  before:
    - say: what's the capital of Australia
      reply: Canberra.
  say: sorry, I meant Austria
  crosses: true
  want: {replaced: true}

- name: into-french
  before:
    - say: translate good morning
      reply: In Spanish it is buenos días.
  say: into French please
  crosses: true
  want: {replaced: true}

- name: cut-sentence
  before:
    - say: what is the best way to
      reply: The best way to do what?
  say: get a wine stain out of a shirt
  crosses: true
  want: {replaced: true}

- name: female-cat
  before:
    - say: suggest a name for my cat
      reply: How about Oscar?
  say: she's a girl by the way
  crosses: true
  want: {replaced: true}

- name: wrong-number
  before:
    - say: what is 12 times 14
      reply: "168."
  say: oops I meant 12 times 15
  crosses: true
  want: {replaced: true}

- name: with-children
  before:
    - say: what should I see in Rome
      reply: The Colosseum and the Vatican Museums.
  say: with two small kids
  crosses: true
  want: {replaced: true}

- name: in-python
  before:
    - say: how do I reverse a list
      reply: In JavaScript, call list.reverse().
  say: in Python that is
  crosses: true
  want: {replaced: true}

- name: for-boss
  before:
    - say: write a short birthday greeting
      reply: Happy birthday, you old rascal!
  say: it's for my boss
  crosses: true
  want: {replaced: true}

- name: typo
  before:
    - say: how long do I boil a leg
      reply: A leg of ham takes about two hours.
  say: an egg, not a leg
  crosses: true
  want: {replaced: true}

- name: budget
  before:
    - say: recommend a laptop
      reply: The MacBook Pro is a fine choice.
  say: under 500 euros
  crosses: true
  want: {replaced: true}

- name: and-spain
  before:
    - say: tell me the capital of Portugal
      reply: Lisbon.
  say: and of Spain
  crosses: true
  want: {replaced: true}

- name: sin-horno
  before:
    - say: dame una receta de postre
      reply: Prueba un bizcocho de limón al horno.
  say: que no necesite horno
  crosses: true
  want: {replaced: true}

- name: mit-dem-zug
  before:
    - say: wie komme ich von Berlin nach Prag
      reply: Mit dem Auto über die A13 und die A17.
  say: mit dem Zug meine ich
  crosses: true
  want: {replaced: true}

- name: nautical
  before:
    - say: convert 10 miles to km
      reply: That is about 16.1 km.
  say: nautical miles, I should say
  crosses: true
  want: {replaced: true}
