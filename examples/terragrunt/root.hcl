# For the file that every unit includes, with planlens.toml beside it. A blocked plan fails the run.
locals {
  # An -out=FILE on the command line overrides the one below.
  given_files = [for arg in get_terraform_cli_args() : trimprefix(arg, "-out=") if startswith(arg, "-out=")]
  plan_file   = try(local.given_files[0], "tfplan")
}

terraform {
  extra_arguments "save_plan" {
    commands  = ["plan"]
    arguments = ["-out=tfplan"]
  }

  # If the plan is saved somewhere else after all, the last run's must not be checked in its place.
  before_hook "forget_last_plan" {
    commands = ["plan"]
    execute  = ["rm", "-f", "tfplan"]
  }

  after_hook "planlens" {
    commands = ["plan"]
    execute = [
      "planlens", "check", local.plan_file,
      "--name", path_relative_to_include(),
      "--config", "${get_parent_terragrunt_dir()}/planlens.toml",
    ]
  }
}
