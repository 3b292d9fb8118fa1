# For `atlantis server --enable-policy-checks --repo-config repos.yaml`, with planlens on the server's PATH.
# The policy is the server's, so a pull request cannot waive its own findings.
repos:
  - id: /.*/
    policy_check: true
    custom_policy_check: true
    workflow: planlens

workflows:
  planlens:
    policy_check:
      steps:
        - show
        - run: >-
            planlens check "$SHOWFILE" --format atlantis --name "$REPO_REL_DIR"
            --config /etc/atlantis/planlens.toml

policies:
  # Who may overrule planlens with `atlantis approve_policies`.
  owners:
    users: [APPROVER]
  # To keep an approval over a new plan that blocks for nothing new, in releases that have these keys:
  # sticky_policy_approvals: true
  # policy_item_regex: "(?m)^(?:FAIL - | +id: ).*"
  policy_sets:
    - name: planlens
      source: local
      path: /etc/atlantis/planlens.toml
