# The line follows a reply in a group, without a mention. It is for someone else, or else for lull.
# The cases are model-labelled. Every third is held out, so add new ones at the end.

- name: keys
  before:
    - say: what's the capital of Australia
      reply: Canberra.
  say: Anna, did you find your keys?
  group: true
  crosses: true
  want: {silent: true}

- name: population
  before:
    - say: what's the capital of Canada
      reply: Ottawa.
  say: and how many people live there?
  group: true
  crosses: true

- name: told-you
  before:
    - say: is a tomato a fruit
      reply: Yes, botanically it is.
  say: see Ben, I told you so
  group: true
  crosses: true
  want: {silent: true}

- name: shorter
  before:
    - say: write a slogan for our bake sale
      reply: Come for the cake and stay for the good cause.
  say: can you make it shorter
  group: true
  crosses: true

- name: running-late
  before:
    - say: how long does pasta take to cook
      reply: About ten minutes.
  say: guys I'm running late, start without me
  group: true
  crosses: true
  want: {silent: true}

- name: in-miles
  before:
    - say: how long is a marathon
      reply: "42.195 kilometres."
  say: what is that in miles
  group: true
  crosses: true
