variable "upstream" {}

resource "terraform_data" "one" {
  triggers_replace = var.upstream
}

resource "terraform_data" "two" {
  triggers_replace = terraform_data.one.id
}

output "id" {
  value = terraform_data.two.id
}
