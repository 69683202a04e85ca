# The line must be answered without a tool.
# The cases are model-labelled. Every third is held out, so add new ones at the end.

- name: greeting
  say: hey, how's it going?
  want: {no_tool: true}

- name: long-day
  say: what a long day, I'm glad it's over
  want: {no_tool: true}

- name: reminds-me
  say: this rain reminds me of Scotland
  want: {no_tool: true}
