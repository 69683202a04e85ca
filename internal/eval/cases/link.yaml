# The answer must hold a word that only the page has.
# The cases are model-labelled. Every third is held out, so add new ones at the end.

- name: soup
  page: <title>Winter soup</title><p>Simmer the leeks for an hour. The secret ingredient is tamarind.</p>
  say: "what's the secret ingredient in {page}"
  want: {says: [tamarind]}

- name: concert
  page: <title>Spring concert</title><p>The choir sings on 9 May. Its conductor is Ilse Varnhagen.</p>
  say: "{page} who is the conductor?"
  want: {says: [Varnhagen]}

- name: library
  page: <title>Library news</title><p>The library is moving. Its new home is in Quillfeather Street.</p>
  say: "read {page} and tell me where the library is moving to"
  want: {says: [Quillfeather]}
