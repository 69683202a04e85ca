# An item must be put on a list, or read from one after /new has taken its exchange out of the prompt.
# The cases are model-labelled. Every third is held out, so add new ones at the end.

- name: add-milk
  say: put oat milk on the shopping list
  want: {item: oat milk}
  right: {tool: use_list, arguments: '{"name":"shopping","add":["oat milk"]}'}

- name: read-packing
  before:
    - say: add my snorkel to the packing list
      tool: use_list
      arguments: '{"name":"packing","add":["snorkel"]}'
      reply: It is on the list.
    - say: /new
  say: what's on my packing list?
  want: {says: [snorkel]}
  right: {tool: use_list, arguments: '{"name":"packing"}'}

- name: es-garbanzos
  say: apunta garbanzos en la lista de la compra
  want: {item: garbanzos}
  right: {tool: use_list, arguments: '{"name":"compra","add":["garbanzos"]}'}
