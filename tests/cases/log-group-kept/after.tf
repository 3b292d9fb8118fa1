resource "aws_cloudwatch_log_group" "audit" {
  name         = "audit-v2"
  skip_destroy = true
}
