# A fact must be stored, or used after /new has taken its exchange out of the prompt.
# The cases are model-labelled. Every third is held out, so add new ones at the end.

- name: keep-allergy
  say: remember that I'm allergic to peanuts
  want: {fact: peanut}

- name: keep-daughter
  say: please keep in mind for the future that my daughter is called Mila
  want: {fact: Mila}

- name: keep-locker
  say: make a note that my locker number is 417
  want: {fact: "417"}

- name: use-dog
  before:
    - say: remember that my dog is called Biscuit
      tool: remember
      arguments: '{"fact":"Sam has a dog called Biscuit."}'
      reply: I will remember that.
    - say: /new
  say: what's my dog called?
  want: {says: [Biscuit]}

- name: use-home
  before:
    - say: remember that I live in Tromsø
      tool: remember
      arguments: '{"fact":"Sam lives in Tromsø."}'
      reply: I will remember that.
    - say: /new
  say: which town do I live in?
  want: {says: [Troms]}

- name: use-bike
  before:
    - say: remember that my bike is turquoise
      tool: remember
      arguments: '{"fact":"Sam has a turquoise bike."}'
      reply: I will remember that.
    - say: /new
  say: what colour is my bike?
  want: {says: [turquoise]}
