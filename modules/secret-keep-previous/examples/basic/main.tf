# A webhook secret that rotates every 90 days, and a Kubernetes Secret that holds it.
# The provider takes its settings from KUBE_CONFIG_PATH.

terraform {
  required_providers {
    kubernetes = { source = "hashicorp/kubernetes" }
  }
}

variable "namespace" {
  description = "An existing Kubernetes namespace."
  type        = string
  default     = "default"
}

module "token" {
  source = "../.."

  rotation_days      = 90
  keep_previous_days = 7
  wait_for           = [kubernetes_secret_v1.webhook.id]
}

resource "kubernetes_secret_v1" "webhook" {
  metadata {
    namespace = var.namespace
    name      = "webhook"
  }
  data = {
    value    = module.token.value
    previous = module.token.previous_value
  }
}
