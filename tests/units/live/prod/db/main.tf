variable "upstream" {}

resource "terraform_data" "this" {
  triggers_replace = var.upstream
}

output "id" {
  value = terraform_data.this.id
}
variable "size" {
  default = 1
  validation {
    condition     = var.size > 0
    error_message = "The size must be positive."
  }
}
