variable "upstream" {}

resource "terraform_data" "this" {
  triggers_replace = var.upstream
}

output "id" {
  value = terraform_data.this.id
}
