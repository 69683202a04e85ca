# The answer must hold a word that stands on a late page of a file that fits in no prompt.
# The cases are model-labelled. Every third is held out, so add new ones at the end.

- name: boathouse
  file:
    name: minutes.txt
    text: "{filler}The key to the boathouse is kept by Odile Marchbanks."
  say: who keeps the boathouse key?
  want: {says: [Marchbanks]}

- name: boiler
  file:
    name: house.txt
    text: "{filler}Boilers are serviced each autumn by the firm Thistlewood.\n\n{filler}"
  say: which firm services our boiler?
  want: {says: [Thistlewood]}

- name: es-excursion
  file:
    name: actas.txt
    text: "{filler}La excursión de primavera irá este año a Valdelinares."
  say: adonde es la excursion de primavera?
  want: {says: [Valdelinares]}
