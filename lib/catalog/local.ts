/** Types that call no service: markers, clocks and generators. */
import { holder, TypeTable } from "../kit/facts";

const PRIVATE_KEY_FORMS = ["private_key_pem", "private_key_openssh", "private_key_pem_pkcs8"];

const CERTIFICATE = {
  certificate: "cert_pem",
  issuedAt: "validity_start_time",
  expiresAt: "validity_end_time",
  renewal: { before: "early_renewal_hours", lifetime: "validity_period_hours", unit: 3600 },
};
const TIME = ["id", "triggers", "rfc3339", "unix", "year", "month", "day", "hour", "minute", "second"];
const units = (prefix: string, ...more: string[]): string[] =>
  ["years", "months", "days", "hours", "minutes", ...more].map((unit) => `${prefix}_${unit}`);

export const LOCAL: TypeTable = {
  terraform_data: { role: "marker", attributes: ["id", "input", "output", "triggers_replace", "store"] },
  null_resource: { role: "marker", attributes: ["id", "triggers"] },
  time_static: { role: "marker", rotatedBy: ["rfc3339"], attributes: TIME },
  time_offset: {
    role: "marker",
    rotatedBy: ["base_rfc3339"],
    attributes: [...TIME, "base_rfc3339", ...units("offset", "seconds")],
  },
  time_sleep: { role: "marker" },
  time_rotating: { role: "clock", attributes: [...TIME, ...units("rotation", "rfc3339")] },
  random_id: { role: "marker", generates: ["hex", "b64_std", "b64_url", "dec"] },
  random_pet: { role: "marker", generates: ["id"] },
  random_string: { role: "marker", generates: ["result"] },
  random_uuid: { role: "marker", generates: ["result"] },

  random_password: {
    role: "generator",
    issued: ["result"],
    digests: ["bcrypt_hash"],
    replacedBy: [
      ...["length", "lower", "upper", "numeric", "special", "override_special"],
      ...["min_lower", "min_upper", "min_numeric", "min_special"],
    ],
  },
  random_bytes: { role: "generator", issued: ["base64", "hex"], replacedBy: ["length"] },
  tls_private_key: {
    role: "generator",
    issued: PRIVATE_KEY_FORMS,
    replacedBy: ["algorithm", "ecdsa_curve", "rsa_bits"],
  },
  // Names and validity replace these too, but a new certificate for the same key costs no secret.
  tls_cert_request: { namedBy: ["subject.common_name"], ...holder("private_key_pem"), replacedBy: ["private_key_pem"] },
  tls_self_signed_cert: {
    namedBy: ["subject.common_name"],
    ...CERTIFICATE,
    ...holder("private_key_pem"),
    replacedBy: ["private_key_pem"],
  },
  tls_locally_signed_cert: {
    ...CERTIFICATE,
    ...holder("ca_private_key_pem"),
    replacedBy: ["cert_request_pem", "ca_private_key_pem"],
  },
  "ephemeral.random_password": { role: "generator", issued: ["result"] },
  "ephemeral.tls_private_key": { role: "generator", issued: PRIVATE_KEY_FORMS },
  "ephemeral.tls_public_key": { given: ["private_key_pem", "private_key_openssh"] },
};
