# For the file that every unit includes, with planlens.toml beside it. A blocked plan fails
# `terragrunt plan`, and stops `terragrunt apply` and `destroy` before they change anything.
locals {
  # Hooks cannot see extra_arguments. Repeat here any that shape a plan, such as -var-file.
  shaping_arguments = []

  arguments = try(slice(get_terraform_cli_args(), 1, length(get_terraform_cli_args())), [])
  previous  = concat([""], local.arguments)

  # `-out FILE` or `-out=FILE`. The last one holds.
  out_files = [
    for at, argument in local.arguments : replace(argument, "/^--?out=/", "")
    if can(regex("^--?out=", argument)) || can(regex("^--?out$", local.previous[at]))
  ]
  plan_file = try(reverse(local.out_files)[0], "tfplan")

  # The argument of `apply FILE`: neither a flag nor a flag's value.
  takes_value = "^--?(var|var-file|(target|exclude)(-file)?|replace|lock-timeout|parallelism|state|state-out|backup)$"
  saved_plans = [
    for at, argument in local.arguments : argument
    if !startswith(argument, "-") && !can(regex(local.takes_value, local.previous[at]))
  ]

  check = [
    "planlens", "check",
    "--name", path_relative_to_include(),
    "--config", "${get_parent_terragrunt_dir()}/planlens.toml",
  ]
}

terraform {
  extra_arguments "save_plan" {
    commands  = ["plan"]
    arguments = length(local.out_files) == 0 ? ["-out=tfplan"] : []
  }

  # If the plan is saved somewhere else after all, the last run's must not be checked in its place.
  before_hook "forget_last_plan" {
    commands = ["plan"]
    execute  = ["rm", "-f", local.plan_file]
  }

  after_hook "check_plan" {
    commands = ["plan"]
    execute  = concat(local.check, [local.plan_file])
  }

  # Without a saved plan, make the one that the apply is about to make.
  before_hook "plan_apply" {
    commands        = ["apply", "destroy"]
    if              = length(local.saved_plans) == 0
    suppress_stdout = true
    execute = concat(
      ["sh", "-c", "exec \"$TG_CTX_TF_PATH\" plan -input=false -out=before-apply.tfplan \"$@\"", "sh"],
      get_terraform_command() == "destroy" ? ["-destroy"] : [],
      local.shaping_arguments,
      [for argument in local.arguments : argument if !can(regex("^--?auto-approve", argument))],
    )
  }

  before_hook "check_apply" {
    commands = ["apply", "destroy"]
    execute  = concat(local.check, [try(local.saved_plans[0], "before-apply.tfplan")])
  }
}
