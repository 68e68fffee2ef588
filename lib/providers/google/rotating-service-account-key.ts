import { Construct } from "constructs";
import { requireAccess, requireDeletion, warnOfRefusedDelete } from "./private/key-checks";
import { requireServiceAccount } from "./private/names";
import { Ids, refuseSecretImport } from "../../kit";
import {
  Adopt,
  Adoption,
  CredentialBase,
  Duration,
  Expiry,
  Hcl,
  PropagationDelay,
  Props,
  RawResource,
  ResourceOptions,
  Resources,
  Rotation,
  RotationProps,
  SecretValue,
} from "../../public";

/** The props of `RotatingServiceAccountKey`. */
export interface RotatingServiceAccountKeyProps extends RotationProps, ResourceOptions {
  /**
   * The service account's email address, alone or as `projects/<project>/serviceAccounts/<email>`.
   *
   * Changing it to another account issues a new key; changing between the two forms does not.
   */
  readonly serviceAccount: string;

  /**
   * A live `google_service_account_key` to take over by its address; it stays until the next rotation.
   *
   * A key cannot be imported, since Google never shows its private half again.
   *
   * @default - a new key is created
   */
  readonly adopt?: Adoption;

  /**
   * How long to wait before delivering a new key, since Google takes a while to spread it: up to 10 minutes.
   *
   * Changing it issues no new key.
   *
   * @default Duration.minutes(1)
   */
  readonly propagationDelay?: Duration;
}

const FILE = "key.json";

/** The members of Google's key file, each with the value that clients assume if an older file lacks it. */
const MEMBERS = {
  type: "",
  project_id: "",
  private_key_id: "",
  private_key: "",
  client_email: "",
  client_id: "",
  auth_uri: "",
  token_uri: "",
  auth_provider_x509_cert_url: "",
  client_x509_cert_url: "",
  universe_domain: "googleapis.com",
};

/** Each of these would replace an adopted key, or an older generation. A new key gets the configured values. */
const SET_AT_CREATION = [
  "service_account_id",
  "keepers",
  "key_algorithm",
  "private_key_type",
  "public_key_data",
  "public_key_type",
];

/**
 * A Google service account's key that is replaced on each rotation. Needs the google provider.
 *
 * Its one field is `key.json`, the file that `GOOGLE_APPLICATION_CREDENTIALS` names. Its `document` is that file's
 * JSON object, so a secret store holds what Google's clients expect.
 */
export class RotatingServiceAccountKey extends CredentialBase {
  /** The id of the live key, as `gcloud iam service-accounts keys list` shows it. */
  public readonly keyId: string;

  /** The JSON file of the live key, as Google issued it. */
  public readonly keyFile: SecretValue;

  constructor(scope: Construct, id: string, props: RotatingServiceAccountKeyProps) {
    super(scope, id);
    const { serviceAccount, adopt, propagationDelay = Duration.minutes(1) } = props;
    requireServiceAccount(this, serviceAccount);
    refuseSecretImport(this, adopt, "Google never shows the private half of an existing key", "delete the old key");
    const metaArguments = Props.metaArguments(this, props);
    const rotation = new Rotation(this, Ids.rotation, props);
    const email = Hcl.of`lower(regex("[^/]*$", ${serviceAccount}))`;
    rotation.addTrigger("account", email, "service account changed");

    const body = { service_account_id: serviceAccount };
    const key = new RawResource(this, "Resource", { ...metaArguments, type: "google_service_account_key", body });
    Resources.amend(key, { ignoreChanges: SET_AT_CREATION });
    const name = key.getStringAttribute("name");
    const waits = PropagationDelay.of(this, rotation, name, propagationDelay);
    // An adopted key may be a PKCS #12 file, or have no private half. The credential's own check reports that.
    const file = Hcl.of`try(base64decode(${key.getStringAttribute("private_key")}), "")`;
    const secrets = { [FILE]: SecretValue.fromToken(file) };
    Adopt.resource(this, key, adopt);
    const applied = this.issue({
      resource: key,
      rotation,
      replace: true,
      createFirst: true,
      readyAfter: waits,
      secrets,
    });
    this.keyId = Hcl.of`regex("[^/]*$", ${name})`;
    this.keyFile = this.fields[FILE];

    requireAccess(this, serviceAccount, metaArguments);
    warnOfRefusedDelete(this, rotation);
    requireDeletion(this, key, applied.resource);
    // An organization policy can make keys expire. The provider keeps an expired key in state.
    const expiresAt = key.getStringAttribute("valid_before");
    Expiry.watch(this, props, { noun: "key", expiresAt, rotation, gate: applied.resource });
  }

  /** The JSON object of the key file. Each member, such as `client_email`, can also be named as a field. */
  public get document(): Record<string, SecretValue> {
    // Within `try`, because the error of `jsondecode` quotes a part of the text.
    const member = (name: string, otherwise: string): SecretValue =>
      this.keyFile.derive({ from: (file) => Hcl.of`try(jsondecode(${file})[${name}], ${otherwise})` });
    return Object.fromEntries(Object.entries(MEMBERS).map(([name, otherwise]) => [name, member(name, otherwise)]));
  }
}
