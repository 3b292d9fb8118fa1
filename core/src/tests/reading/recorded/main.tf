variable "v" {
  type    = number
  default = 1
}
variable "s" {
  default   = "hunter2-secret"
  sensitive = true
}
locals { two = var.v == 2 }
resource "terraform_data" "up" { triggers_replace = var.v }
resource "terraform_data" "n" {
  input = {
    list          = local.two ? ["a", "b", "c", "d", "X", "f", "g"] : ["a", "b", "c", "d", "e", "f", "g"]
    "odd key = {" = var.v
    doc           = local.two ? "a: 1\nb:\n  - x\n  - z\n\nEOT\n# a.b will be destroyed\n}\n" : "a: 1\nb:\n  - x\n  - y\n\nEOT\n# a.b will be destroyed\n}\n"
    doc2          = local.two ? terraform_data.up.id : "l1\nl2"
    one2many      = local.two ? "l1\nl2" : "l1"
    js            = jsonencode({ a = [1, { b = var.v }], c = "x", "d:e" = null })
    jsarr         = jsonencode([{ n = var.v, m = 1 }])
    js2unk        = local.two ? terraform_data.up.id : jsonencode({ a = 1 })
    js2str        = local.two ? "plain" : jsonencode({ a = 1 })
    str2js        = local.two ? jsonencode({ a = 1 }) : "plain"
    ws            = local.two ? "{\"a\": 1}" : "{\"a\":1}"
    ej            = local.two ? "{}" : "[]"
    sec           = "${var.s}${var.v}"
    tosec         = local.two ? var.s : "pub"
    typ           = [["a"], { x = 1 }][var.v - 1]
    typ2          = ["a", { x = 1 }][var.v - 1]
    neg           = -var.v
    negs          = [-1, -var.v, -5]
    docs          = ["a\nb${var.v}", "same\nx"]
    tpl           = "$${foo} ${var.v}"
  }
}
resource "terraform_data" "cbd" {
  triggers_replace = [var.v]
  lifecycle { create_before_destroy = true }
}
resource "terraform_data" "bad" {
  count = var.v - 1
  provisioner "local-exec" { command = "sleep 11; exit 3" }
}
output "o" { value = { a = var.v, b = "x\ny" } }
