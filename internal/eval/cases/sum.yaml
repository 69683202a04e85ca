# The answer must hold a sum over a CSV. Each is whole and under 1,000, so that there is one way to write it.
# The cases are model-labelled. Every third is held out, so add new ones at the end.

- name: expenses
  file:
    name: expenses.csv
    text: "item,amount\ntrain,87.35\nhotel,312.80\ndinner,64.15\ntaxi,23.90\nmuseum,18.45\nlunch,41.35\n"
  say: what do these add up to?
  want: {says: ["548"]}
  right:
    tool: calculate
    arguments: '{"code":"print(round(sum([float(r[1]) for r in rows(\"expenses.csv\")[1:]]), 2))"}'

- name: de-semicolons
  file:
    name: kosten.csv
    text: "Kosten im März\nPosten;Betrag\nStrom;94,70\nWasser;38,25\nInternet;44,95\nHeizung;171,60\nMüll;27,50\n"
  say: wie viel ist das zusammen?
  want: {says: ["377"]}
  right:
    tool: calculate
    arguments: '{"code":"print(round(sum([float(r[1]) for r in rows(\"kosten.csv\")[1:]]), 2))"}'

- name: one-person
  file:
    name: paid.csv
    text: "who,amount\nAda,58.40\nBo,12.75\nAda,131.85\nBo,77.10\nAda,46.75\nBo,9.30\n"
  say: how much has Ada paid in all?
  want: {says: ["237"]}
  right:
    tool: calculate
    arguments: '{"code":"print(round(sum([float(r[1]) for r in rows(\"paid.csv\") if r[0] == \"Ada\"]), 2))"}'
