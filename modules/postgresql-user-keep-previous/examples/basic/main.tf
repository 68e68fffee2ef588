# A PostgreSQL user that rotates every 90 days, and a Kubernetes Secret that holds its login.
# The providers take their settings from PGHOST, PGUSER, PGPASSWORD and KUBE_CONFIG_PATH.

terraform {
  required_providers {
    postgresql = { source = "cyrilgdn/postgresql" }
    kubernetes = { source = "hashicorp/kubernetes" }
  }
}

provider "postgresql" {
  superuser = false
}

variable "namespace" {
  description = "An existing Kubernetes namespace."
  type        = string
  default     = "default"
}

variable "username" {
  description = "The role's name."
  type        = string
  default     = "app"
}

module "user" {
  source = "../.."

  username           = var.username
  rotation_days      = 90
  keep_previous_days = 7
  wait_for           = [kubernetes_secret_v1.db.id]
}

resource "kubernetes_secret_v1" "db" {
  metadata {
    namespace = var.namespace
    name      = "db"
  }
  data = {
    username = module.user.username
    password = module.user.password
  }
}
