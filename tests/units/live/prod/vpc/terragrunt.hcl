include "root" {
  path = find_in_parent_folders("root.hcl")
}
inputs = { upstream = get_env("RANGE", "10.0.0.0/16") }
