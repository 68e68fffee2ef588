/** The ibm provider. */
import { TypeTable } from "../../kit/facts";

export const IBM: TypeTable = {
  // https://github.com/IBM-Cloud/terraform-provider-ibm/issues/5739
  ibm_sm_service_credentials_secret: {
    role: "credential",
    namedBy: ["name"],
    issuedAt: "created_at",
    expiresAt: "expiration_date",
    serviceRotation: {
      when: "rotation.auto_rotate",
      every: "rotation.interval",
      unit: "rotation.unit",
      nextAt: "next_rotation_date",
      versions: "versions_total",
    },
    issued: ["credentials.apikey", "credentials.cos_hmac_keys.secret_access_key"],
    replacedBy: ["instance_id", "region", "secret_group_id", "source_service"],
    defaults: { argument: "source_service.parameters", values: { HMAC: "false" } },
    cure: "StableServiceCredential",
  },
};
