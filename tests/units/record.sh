#!/usr/bin/env bash
# Records Terragrunt's runs of live/ beside this script. It needs no provider and no network.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -r "$here/live" "$scratch"
cd "$scratch/live"
export TG_NON_INTERACTIVE=true
out=$scratch/out
mkdir "$out" "$out/replaced" "$out/failed"

terragrunt run --all -- apply
terragrunt find --json --dependencies >"$out/units.json"
terragrunt dag graph >"$out/units.dot"

# The network is replaced, and the two units below it read "no changes".
RANGE=10.1.0.0/16 terragrunt run --all --json-out-dir "$out/replaced/plans" \
  --report-file "$out/replaced/run.json" -- plan

# The database's plan fails, so the application is never planned.
export TF_VAR_size=0
fail() { terragrunt run --all "$@" -- plan 2>&1 | grep -v -i "info.*terraform" || true; }
fail --json-out-dir "$out/failed/plans" --report-file "$out/failed/run.csv" >"$out/failed/pretty.log"
fail --log-format json --no-color --report-file "$out/failed/run.json" >"$out/failed/json.log"
fail --log-format key-value --no-color >"$out/failed/key-value.log"

find "$out" -type f -exec sed -i "s|$scratch|/srv|g" {} +
cp -r "$out/." "$here"
