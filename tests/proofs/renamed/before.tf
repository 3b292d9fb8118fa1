resource "aws_ecr_repository" "old" {
  name         = "app"
  force_delete = true
}
