resource "terraform_data" "two" {
  triggers_replace = var.upstream
}
