/** The kubernetes provider. */
import { holder, TypeTable } from "../../kit/facts";

const RESOURCE_VERSION = { attribute: "metadata.resource_version", after: ["data", "binary_data"] };
const KUBERNETES_SECRET = {
  ...holder("data", "binary_data", "data_wo", "binary_data_wo"),
  namedBy: ["metadata.namespace", "metadata.name"],
  revision: RESOURCE_VERSION.attribute,
  stale: { ...RESOURCE_VERSION, after: [...RESOURCE_VERSION.after, "data_wo_revision", "binary_data_wo_revision"] },
};

export const KUBERNETES: TypeTable = {
  kubernetes_secret: KUBERNETES_SECRET,
  kubernetes_secret_v1: KUBERNETES_SECRET,
  kubernetes_config_map: { stale: RESOURCE_VERSION },
  kubernetes_config_map_v1: { stale: RESOURCE_VERSION },
  "data.kubernetes_secret": { issued: ["data", "binary_data"] },
  "data.kubernetes_secret_v1": { issued: ["data", "binary_data"] },
};
