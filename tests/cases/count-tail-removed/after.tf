variable "topics" {
  default = ["paid", "shipped"]
}

resource "aws_sns_topic" "events" {
  count = length(var.topics)
  name  = var.topics[count.index]
}
