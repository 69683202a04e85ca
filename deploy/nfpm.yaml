# The Debian package. The Makefile sets the variables.
name: lull
arch: ${ARCH}
version: ${VERSION}
version_schema: none
section: net
maintainer: The lull authors
license: MIT
description: |-
  language model in Telegram and Discord
  lull waits for a lull in the conversation, then answers once.
depends: [adduser, ca-certificates]
recommends: [poppler-utils] # for PDFs
suggests: [opus-tools] # for answers spoken by Piper
contents:
  - {src: "${BINARY}", dst: /usr/bin/lull, expand: true, file_info: {mode: 0755}}
  - {src: deploy/lull.service, dst: /usr/lib/systemd/system/lull.service, file_info: {mode: 0644}}
  - {src: config.example.yaml, dst: /usr/share/doc/lull/config.example.yaml, file_info: {mode: 0644}}
  - {src: docs, dst: /usr/share/doc/lull/docs, type: tree}
  - {src: README.md, dst: /usr/share/doc/lull/README.md, file_info: {mode: 0644}}
  - {src: LICENSE, dst: /usr/share/doc/lull/copyright, file_info: {mode: 0644}}
scripts:
  postinstall: deploy/debian/postinst
  preremove: deploy/debian/prerm
  postremove: deploy/debian/postrm
