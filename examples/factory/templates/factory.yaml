# Every setting is optional, and every path may be absolute.

agent:
  # What `factory run` starts, unless --agent says otherwise. It gets the prompt on stdin.
  # A bare name is looked up on PATH; a path is taken from this file's directory.
  # program: ./scripts/agent.sh
  args: []

# Taken from this file's directory. Either can be replaced without the other.
prompts:
  system: .factory/prompts/system.md
  user: .factory/prompts/user.md

# Taken from the target's root, so that targets which share a config do not share their state.
data_dir: .factory/data
# database: .factory/data/factory.db
# database_wait_seconds: 60
# env_file: .factory/.env
