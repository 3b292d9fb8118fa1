name: planlens
description: Says why a Terraform or OpenTofu plan replaces things, where the apply will fail and what data is lost
branding:
  icon: search
  color: purple

inputs:
  plans:
    description: Plans in any form, or folders of plans, one on each line.
    required: true
  config:
    description: The policy's path. By default the nearest planlens.toml in or above the working directory.
    default: ""
  central-policy:
    description: >-
      The path of an organisation's policy, or several, one on each line. The repository's own policy and the other
      inputs can loosen only what it declares open. Check it out with a step of its own, or keep it outside the checkout.
    default: ""
  baseline:
    description: A baseline's path.
    default: ""
  policy-ref:
    description: >-
      The commit or branch that the policy and the baseline are read from. By default a pull request's base branch,
      so that it cannot waive its own findings. When empty, they are read from the checkout.
    default: ${{ github.event.pull_request.base.ref || github.event.merge_group.base_ref }}
  base-ref:
    description: >-
      The commit or branch that the change started from, to name the edits behind the plans. By default a pull
      request's base branch. When empty, or when the checkout is too shallow to reach it, the edits are inferred.
    default: ${{ github.event.pull_request.base.ref || github.event.merge_group.base_sha }}
  fail-on:
    description: The lowest severity that blocks (error, warning or never). By default the policy's.
    default: ""
  allow:
    description: Waivers for this run, one RULE or RULE:PATTERN on each line.
    default: ""
  args:
    description: More arguments for planlens check, one on each line, such as --root=infra.
    default: ""
  report:
    description: >-
      A file to write the JSON report to. If it holds the last push's already, the comment says what has changed since.
    default: ""
  reviewed:
    description: The report or the plan that was reviewed. The step fails unless the plans do only what that did.
    default: ""
  working-directory:
    description: A folder of the checkout. The paths above start there.
    default: .
  command:
    description: A planlens executable to use, in place of installing one.
    default: ""

outputs:
  verdict:
    description: pass, blocked, or error when something could not be analysed.
    value: ${{ steps.check.outputs.verdict }}
  sarif-file:
    description: The path of the report as SARIF, if one was written.
    value: ${{ steps.check.outputs.sarif-file }}
  markdown-file:
    description: The path of the report as a pull request comment, if one was written.
    value: ${{ steps.check.outputs.markdown-file }}

# Inputs reach the scripts only as environment variables, so no input is ever run as code.
runs:
  using: composite
  steps:
    - id: install
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
    - id: check
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/check.sh"
      working-directory: ${{ inputs.working-directory }}
      env:
        PLANLENS: ${{ steps.install.outputs.command }}
        HEAD_REPOSITORY: ${{ github.event.pull_request.head.repo.full_name }}
        INPUT_PLANS: ${{ inputs.plans }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_CENTRAL_POLICY: ${{ inputs.central-policy }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_POLICY_REF: ${{ inputs.policy-ref }}
        INPUT_BASE_REF: ${{ inputs.base-ref }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_ALLOW: ${{ inputs.allow }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_REPORT: ${{ inputs.report }}
        INPUT_REVIEWED: ${{ inputs.reviewed }}
