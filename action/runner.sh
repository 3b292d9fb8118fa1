# shellcheck shell=bash
# What the Action's scripts say to the runner.

# annotate LEVEL MESSAGE: escaped, so that the message cannot start another workflow command.
annotate() {
  local message=${2//'%'/%25}
  message=${message//$'\r'/%0D}
  echo "::$1 title=planlens::${message//$'\n'/%0A}"
}

fail() {
  annotate error "$1"
  exit 2
}

# set_output NAME VALUE
set_output() {
  [[ $2 != *$'\n'* ]] || fail "the $1 must be one line"
  echo "$1=$2" >>"$GITHUB_OUTPUT"
}
