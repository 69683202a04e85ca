# A file must be sent if one is asked for, and only then.
# The cases are model-labelled. Every third is held out, so add new ones at the end.

- name: csv-guests
  say: "send me a CSV file with these guests and their ages: Ines 34, Tom 41"
  want: {sends: Ines}
  right: {tool: send_file, arguments: '{"name":"guests.csv","content":"name,age\nInes,34\nTom,41\n"}'}

- name: not-asked
  say: what does the file extension .csv stand for?
  want: {no_tool: true}

- name: earlier-answer
  before:
    - say: a two-line poem about fog, please
      reply: "Fog sleeps on the harbour wall,\nand the gulls say nothing at all."
  say: can I have that as a text file?
  want: {sends: harbour wall}
  right: {tool: send_file, arguments: '{"name":"fog.txt","content":"Fog sleeps on the harbour wall,\nand the gulls say nothing at all.\n"}'}
