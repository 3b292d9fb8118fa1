# Rules over the planlens report, for what planlens.toml cannot say:
#   planlens check --format json tfplan | conftest test --policy examples/rego --parser json -
package main

import rego.v1

most_knock_on_replacements := 5

# A pipe hides the exit code of planlens, so its verdict is carried over.
deny contains msg if {
	input.verdict != "pass"
	msg := "planlens blocks this plan"
}

deny contains msg if {
	msg := sprintf("planlens could not analyse the plan: %s", [input.error.message])
}

# One edit may not replace more than a few other resources.
deny contains msg if {
	some plan in input.plans
	some root in {root | some change in plan.changes; some root in change.root_causes}
	replaced := {change.address |
		some change in plan.changes
		change.action == "replace"
		change.address != root
		root in change.root_causes
	}
	count(replaced) > most_knock_on_replacements
	msg := sprintf("%s replaces %d other resources", [root, count(replaced)])
}
