# Every key of lull.yaml, at its default. Keep only those you change.
# Durations take ms, s, m, h or d. Relative paths start at this file's folder.
# docs/configuration.md has the details.

database: ""              # lull.db in your state folder
timezone: ""              # an IANA name, such as Europe/Madrid; else this machine's
language: en              # of lull's own notices: en, or model-translated es, pt, fr, de, ru, uk, zh, hi, ml, ar or id

telegram:
  token: ""               # from @BotFather; else $TELEGRAM_BOT_TOKEN
  token_file: ""          # a file that holds the token
  api_url: https://api.telegram.org  # or your own Bot API server
  allow: []               # user and group IDs, or everyone
  owners: []              # user IDs that are always allowed and get alerts
  when_unsure: ask        # if a reply may not have arrived: ask offers /resend, resend risks a double
  drafts: false           # stream the reply as a draft in private chats
  send_rate: 30           # sends a second; 0 turns all pacing off

discord:
  token: ""               # from the developer portal; else $DISCORD_BOT_TOKEN
  token_file: ""          # a file that holds the token
  api_url: https://discord.com  # scheme and host
  allow: []               # user, channel, server and role IDs, or everyone
  owners: []              # user IDs that are always allowed and get alerts
  catch_up: 24h           # how far back to read missed messages; 0 is off, 7d at most
  drafts: false           # show a slow reply as a message that grows

model:
  base_url: ""            # else $OPENAI_BASE_URL, OpenAI if there is a key, or a local Ollama
  name: ""                # else $LULL_MODEL, a current small model on OpenAI, or the server's first model
  api_key: ""             # else $OPENAI_API_KEY, for OpenAI and $OPENAI_BASE_URL only
  api_key_file: ""        # a file that holds the key
  api: auto               # or chat, responses; auto is responses on OpenAI, and chat elsewhere
  headers: {}             # further headers for this server, kept as secret as the key
  # What the model is told before each conversation.
  system_prompt: You are a helpful assistant in a chat. Answer briefly, in the language you are addressed in.
  max_tokens: 0           # the longest reply, with its thinking; 0 leaves the cap to lull
  context_tokens: 0       # prompt and reply together; 0 asks the server
  temperature:            # 0 to 2; left to the server unless set
  reasoning_effort: ""    # such as none, low or high; not sent unless set
  extra: {}               # further fields for the request's body: {top_p: 0.9}
  timeout: 5m             # the longest silence from the model
  deadline: 20m           # the longest call, however much the model writes
  concurrency: 8          # model calls at a time in one process
  fallback: []            # models to try when this one fails: [{base_url: ..., name: ..., api_key: ...}]
  choices: []             # further models for /model, written like fallback
  transcription:
    name: ""              # a model that transcribes voice notes, or auto on OpenAI; empty is off
    base_url: ""          # else the model's
    api_key: ""           # else the model's, if base_url is the same
    api_key_file: ""      # a file that holds the key
    headers: {}           # else the model's, if base_url is the same
  speech:
    kind: openai          # any server with OpenAI's route, or piper
    base_url: ""          # the server that speaks answers; empty is off
    name: ""              # its model, if it needs one
    voice: ""             # its voice, if it needs one
    api_key: ""           # else the model's, if base_url is the same
    api_key_file: ""      # a file that holds the key
  images:
    name: ""              # a model that makes pictures, or auto; empty is off
    base_url: ""          # else the model's
    api_key: ""           # else the model's, if base_url is the same
    api_key_file: ""      # a file that holds the key

tools:
  builtin: [reminders, memory, pages, tasks, calculator, lists, files]  # [] offers none
  search:
    kind: ""              # searxng, brave, tavily or ollama; empty is off
    url: ""               # your SearXNG's address; the others have their own
    api_key: ""           # for brave, tavily and ollama
    api_key_file: ""      # a file that holds the key
  private_hosts: []       # hosts on your own network whose pages the model may read
  open_hosts: []          # hosts on which the model may make up addresses: [wttr.in, "*.wikipedia.org"]
  max_steps: 8            # rounds of tool calls for one reply
  timeout: 60s            # the longest tool call

# Further tools. The JSON from a server's README can be pasted here as it is.
mcpServers:
#  files:
#    command: mcp-server-filesystem  # a program that lull starts
#    args: [/srv/notes]
#    env: {}              # its variables; it does not get lull's
#  home:
#    url: http://192.168.1.10:8123/api/mcp  # or a server that is already running
#    headers: {Authorization: Bearer TOKEN}
#    allow: []            # user, group, channel, server and role IDs beside the owners, or everyone
#    tools: ["*"]         # or the names of the only tools to offer
#    read_only: []        # tools that change nothing, although the server does not say so
#    confirm: destructive # which calls wait for a yes: destructive, always or never
#    trust_results: false # true if what it reads holds no stranger's text
#    disabled: false

debounce:
  quiet: 1.5s             # the silence that ends a burst
  max_wait: 30s           # this long after a burst begins, new messages no longer put off its answer
  max_restarts: 3         # replies discarded in a row before one is kept regardless
  head_start: false       # generate during the quiet time: faster, but more cancelled calls
  crossed: replace        # if a reply appears while someone still types: replace lets the model take it back, keep leaves it

groups:
  context: 0              # recent messages not meant for lull that the model sees; 100 at most; /listen overrides it

lease:
  ttl: 15s                # how soon another process takes over a crashed one's turn

retry:
  schedule: [2s, 10s, 1m, 5m, 15m]  # the waits between attempts; then a dead letter

shutdown:
  timeout: 30s            # how long running turns get to finish

limits:
  replies_per_day: 0      # for each person but the owners; 0 is no limit
  pictures_per_day: 10    # for each person but the owners; 0 is no limit
  tokens_per_month: 0     # for the whole bot; 0 is no limit
  waiting_chars: 200000   # unanswered text that one conversation may hold
  file_mb: 10             # the largest attachment; 20 at most
  task_interval: 15m      # the shortest repeat of a task or a watch

retention:
  history: 90d            # how long messages are kept; 0 is for ever; docs/retention.md has the exceptions

admin:
  listen: 127.0.0.1:8787  # health, metrics and the status page; empty is off
  token: ""               # required unless listen is a loopback address
  token_file: ""          # a file that holds the token

log:
  level: info             # debug, info, warn or error
  format: text            # or json
