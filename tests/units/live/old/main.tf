# Terragrunt never runs this unit.
