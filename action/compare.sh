# shellcheck shell=bash
# The Action's comparisons: with the last push, for the comment, and with what was reviewed, as a gate.

# What GitHub takes in a comment, and the least that a comparison needs of it.
COMMENT_BYTES=65000
LEAST_BYTES=1000

# add_section FOLDER TITLE ARGUMENT...: compares, adds that to the comment and the summary, and returns the exit code.
add_section() {
  local comment=$1/planlens.md section=$1/section.md title=$2 status=0 room
  shift 2
  room=$((COMMENT_BYTES - $(wc -c <"$comment") - ${#title} - 10))
  ((room >= LEAST_BYTES)) || room=$LEAST_BYTES
  : >"$section"
  echo "$title:"
  "$PLANLENS" compare --max-bytes="$room" --output="markdown=$section" "$@" </dev/null || status=$?
  { printf '\n#### %s\n\n' "$title" && cat "$section"; } | tee -a "$comment" >>"$GITHUB_STEP_SUMMARY"
  return "$status"
}

# since_last_push FOLDER FILE: compares with the report in FILE, if there is one, and puts this run's there.
since_last_push() {
  # It only informs, so a difference or a damaged file does not fail the step.
  [[ ! -s $2 ]] || add_section "$1" "Since the last push" --no-config -- "$2" "$1/planlens.json" || true
  mkdir -p -- "$(dirname -- "$2")"
  cp -- "$1/planlens.json" "$2"
}

# since_review FOLDER FILE ARGUMENT...: holds the plans against FILE. The arguments are those of the check.
since_review() {
  local folder=$1 reviewed=$2 policy=()
  shift 2
  while [[ $1 != -- ]]; do
    [[ ! $1 =~ ^--(policy-ref=|policy-from-checkout|config=|central=|baseline=) ]] || policy+=("$1")
    shift
  done
  add_section "$folder" "Since the review" "${policy[@]}" -- "$reviewed" "${@:2}"
}
