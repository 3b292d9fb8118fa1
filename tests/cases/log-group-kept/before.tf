resource "aws_cloudwatch_log_group" "audit" {
  name         = "audit"
  skip_destroy = true
}
