#!/usr/bin/env bash
# Records a reviewed plan of main.tf and four later ones, with the real AWS provider against moto.
# It needs terraform, moto_server and a python with boto3 on PATH, and the provider's folder in AWS_PROVIDER_DIR.
set -euo pipefail
[[ ${1-} == offline ]] || exec unshare --net bash "$0" offline
ip link set lo up

here=$(dirname "$(realpath "$0")")
work=$(mktemp -d)
moto_server -H 127.0.0.1 -p 5555 &>/dev/null &
emulator=$!
trap 'kill "$emulator"; rm -r "$work"' EXIT
cd "$work"
cp "$here/main.tf" .
printf 'provider_installation {\ndev_overrides {\n"hashicorp/aws" = "%s"\n}\n}\n' "$AWS_PROVIDER_DIR" >settings.tfrc
export TF_CLI_CONFIG_FILE=$work/settings.tfrc CHECKPOINT_DISABLE=1 AWS_EC2_METADATA_DISABLED=true
export AWS_ENDPOINT_URL=http://127.0.0.1:5555 AWS_DEFAULT_REGION=eu-central-1
export AWS_ACCESS_KEY_ID=test AWS_SECRET_ACCESS_KEY=test
curl --silent --output /dev/null --noproxy '*' --retry 60 --retry-delay 2 --retry-connrefused "$AWS_ENDPOINT_URL/moto-api/"

# record NAME PUSH
record() {
  mkdir -p "$here/$1"
  terraform plan -var "push=$2" -out="$here/$1/tfplan"
  terraform show -json "$here/$1/tfplan" >"$here/$1/plan.json"
  terraform show -no-color "$here/$1/tfplan" >"$here/$1/plan.txt"
}

# by_hand CALL: changes a log group outside Terraform.
by_hand() {
  python -c "import boto3; boto3.client('logs').$1"
}

terraform apply -auto-approve -var push=1
record reviewed 2
record planned-again 2
record second-push 3
by_hand "put_retention_policy(logGroupName='audit', retentionInDays=365)"
record drifted 2
by_hand "put_retention_policy(logGroupName='audit', retentionInDays=30)"
# The new log group's name is taken, so the apply fails after it has deleted the old one.
by_hand "create_log_group(logGroupName='shop')"
if terraform apply "$here/reviewed/tfplan"; then exit 1; fi
record partly-applied 2
