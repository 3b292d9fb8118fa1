variable "topics" {
  default = ["paid", "shipped", "returned"]
}

resource "aws_sns_topic" "events" {
  count = length(var.topics)
  name  = var.topics[count.index]
}
