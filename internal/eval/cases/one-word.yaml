# One word never crosses a reply, so the clock alone must keep that reply.
# The cases are model-labelled. Every third is held out, so add new ones at the end.

- name: lima
  before:
    - say: quiz me on capitals
      reply: What is the capital of Peru?
  say: Lima

- name: thanks
  before:
    - say: what is 12 times 14
      reply: "168."
  say: thanks

- name: why
  before:
    - say: tea or coffee
      reply: Tea.
  say: why?
