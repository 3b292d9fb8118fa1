locals {
  revision = "1"
  ids      = { for name, node in terraform_data.pool : name => node.id }
  joined   = <<-EOT
    %{for id in terraform_data.counted[*].id}${id} %{endfor}
  EOT
}

resource "terraform_data" "base" {
  triggers_replace = local.revision
}

resource "terraform_data" "pool" {
  for_each         = toset(["a", "b"])
  triggers_replace = local.revision
}

resource "terraform_data" "counted" {
  count            = 2
  triggers_replace = local.revision
}

resource "terraform_data" "through_local" {
  input = local.ids
}

resource "terraform_data" "through_template" {
  input = local.joined
}

resource "terraform_data" "one_key" {
  input = terraform_data.pool["b"].id
}

resource "terraform_data" "shadowed" {
  input = [for terraform_data in [{ base = local.revision }] : terraform_data.base]
}

resource "terraform_data" "triggered" {
  input = local.revision

  lifecycle {
    ignore_changes       = [input]
    replace_triggered_by = [terraform_data.base.id]
  }
}

resource "terraform_data" "guarded" {
  input = local.revision

  lifecycle {
    precondition {
      condition     = terraform_data.counted[1].id != ""
      error_message = "It needs an id."
    }
  }
}

resource "terraform_data" "provisioned" {
  triggers_replace = local.revision

  provisioner "local-exec" {
    command = "echo ${terraform_data.one_key.id}"
  }

  provisioner "local-exec" {
    when    = destroy
    command = "echo ${self.id}"
  }
}

module "outer" {
  source   = "./modules/outer"
  upstream = terraform_data.base.id
}

resource "terraform_data" "create_first" {
  triggers_replace = module.outer.id

  lifecycle {
    create_before_destroy = true
  }
}
