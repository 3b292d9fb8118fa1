resource "aws_ecr_repository" "new" {
  name         = "app"
  force_delete = true
}
