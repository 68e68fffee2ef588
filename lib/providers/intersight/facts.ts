/** The intersight provider. */
import { TypeTable } from "../../kit/facts";

const DRIVE_SECRETS = [
  "key_setting.manual_key.existing_key",
  "key_setting.manual_key.new_key",
  "key_setting.remote_key.existing_key",
  "key_setting.remote_key.auth_credentials.password",
];

export const INTERSIGHT: TypeTable = {
  // https://github.com/CiscoDevNet/terraform-provider-intersight/issues/286
  intersight_storage_drive_security_policy: {
    role: "credential",
    namedBy: ["name"],
    given: DRIVE_SECRETS,
    unsettled: { paths: DRIVE_SECRETS, fixedIn: "1.0.58" },
    cure: "DriveSecurityPolicy with legacyProvider",
  },
  intersight_vnic_iscsi_boot_policy: {
    role: "credential",
    namedBy: ["name"],
    given: ["chap.password", "mutual_chap.password"],
    unsettled: { paths: ["mutual_chap.password"] },
  },
  intersight_fabric_mac_sec_policy: {
    role: "credential",
    namedBy: ["name"],
    given: ["primary_key_chain.sec_keys.octet_string", "fallback_key_chain.sec_keys.octet_string"],
    unsettled: { paths: ["primary_key_chain.sec_keys.octet_string"] },
  },
};
