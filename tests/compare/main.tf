provider "aws" {
  region                  = "eu-central-1"
  skip_metadata_api_check = true
  max_retries             = 2
}

# 1 is what is deployed, 2 the first push and 3 the second.
variable "push" { type = number }

locals { is_changed = var.push > 1 }

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_security_group" "jobs" {
  count  = local.is_changed ? 1 : 0
  name   = "jobs"
  vpc_id = aws_vpc.main.id
}

resource "aws_security_group" "database" {
  name   = "database"
  vpc_id = aws_vpc.main.id
  tags   = { logs = aws_cloudwatch_log_group.app.arn }

  ingress {
    protocol    = "tcp"
    from_port   = 5432
    to_port     = 5432
    cidr_blocks = [var.push == 3 ? "0.0.0.0/0" : "10.0.1.0/24"]
  }

  dynamic "ingress" {
    for_each = aws_security_group.jobs
    content {
      protocol        = "tcp"
      from_port       = 6432
      to_port         = 6432
      security_groups = [ingress.value.id]
    }
  }
}

resource "aws_cloudwatch_log_group" "app" {
  name              = local.is_changed ? "shop" : "app"
  retention_in_days = local.is_changed ? 30 : 14
}

resource "aws_cloudwatch_log_group" "audit" {
  name              = "audit"
  retention_in_days = local.is_changed ? 90 : 30
}

resource "aws_iam_policy" "jobs" {
  name = "jobs"
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect   = "Allow"
      Action   = slice(["s3:GetObject", "s3:PutObject", "s3:DeleteObject"], 0, var.push)
      Resource = "arn:aws:s3:::shop/*"
    }]
  })
}

output "jobs_group" { value = one(aws_security_group.jobs[*].id) }
