resource "azurerm_storage_account" "media" {
  name                     = "shopmedia"
  location                 = "westeurope"
  resource_group_name      = "shop"
  account_tier             = "Standard"
  account_replication_type = "ZRS"
}
