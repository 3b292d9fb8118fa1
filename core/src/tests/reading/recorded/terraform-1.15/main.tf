variable "v" { type = number }

resource "local_file" "note" {
  filename = "note.txt"
  content  = "kept"
}

resource "terraform_data" "app" {
  input = { release = var.v, ratio = var.v / 10 }
  lifecycle {
    action_trigger {
      events  = [after_update]
      actions = [action.local_command.migrate]
    }
    precondition {
      condition     = var.v < 3
      error_message = "Release ${var.v} is not approved."
    }
  }
}

resource "terraform_data" "ledger" {
  triggers_replace = var.v == 0
  lifecycle { prevent_destroy = true }
}

action "local_command" "migrate" {
  config {
    command   = "echo"
    arguments = ["migrate"]
  }
}

check "fresh" {
  assert {
    condition     = var.v == 1
    error_message = "Release ${var.v} is untested."
  }
}

output "release" { value = "r${var.v}" }
output "note" { value = local_file.note.id }
output "same" { value = ["a"] }
output "token" {
  value     = "CANARY-output-${var.v}"
  sensitive = true
}
