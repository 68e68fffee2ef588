# A MongoDB user whose password is reset, and a Kubernetes Secret that holds it. With the raw resource, the Secret
# keeps the dead password until a second apply. Here, one apply with -var=reset=1 writes both.
# The providers take their settings from the environment, such as KUBE_CONFIG_PATH.

terraform {
  required_providers {
    ovh        = { source = "ovh/ovh" }
    kubernetes = { source = "hashicorp/kubernetes" }
  }
}

variable "namespace" {
  description = "An existing Kubernetes namespace."
  type        = string
  default     = "default"
}

variable "service_name" {
  description = "The id of the Public Cloud project."
  type        = string
}

variable "cluster_id" {
  description = "The id of the MongoDB cluster."
  type        = string
}

variable "reset" {
  description = "Change it to reset the password."
  type        = string
  default     = ""
}

module "user" {
  source = "../.."

  service_name  = var.service_name
  cluster_id    = var.cluster_id
  username      = "app"
  roles         = ["readWrite@shop"]
  rotation_days = 90
  trigger       = var.reset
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
