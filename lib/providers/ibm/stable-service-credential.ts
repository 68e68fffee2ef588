import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { requireCrn } from "./private/crn";
import { Lifetime } from "./private/lifetime";
import { parameters } from "./private/parameters";
import { StableServiceCredentialProps } from "./service-credential-props";
import {
  Adopt,
  CredentialBase,
  Hcl,
  KeptSettings,
  OnChange,
  PinnedArgument,
  Props,
  RawResource,
  ReplaceOnChange,
  Remedy,
  Resources,
  SecretValue,
  StableArgument,
} from "../../public";

/** The typed fields, and their keys in the resource's `credentials`. */
const KEYS = new Map([
  ["apikey", "apikey"],
  ["access_key_id", "cos_hmac_keys.access_key_id"],
  ["secret_access_key", "cos_hmac_keys.secret_access_key"],
]);

const MAX_NAME = 256;
const GENERATION = "YYYYMMDDhhmmss";

/**
 * A service credential in IBM Cloud Secrets Manager that is issued anew only on a real change.
 *
 * The raw resource destroys a live credential when `parameters = { HMAC = false }`, the default, is written out:
 * https://github.com/IBM-Cloud/terraform-provider-ibm/issues/5739
 */
export class StableServiceCredential extends CredentialBase {
  /** The secret's id within its instance. */
  public readonly secretId: string;

  /** The secret's CRN. */
  public readonly secretCrn: string;

  /** The secret's name. With `OnChange.CREATE_FIRST`, each new credential has another. */
  public readonly secretName: string;

  /** When the current version is revoked, in RFC 3339; empty or null if it does not expire. */
  public readonly expiration: string;

  /** When the service issues the next version, in RFC 3339; empty if it does not rotate. */
  public readonly nextRotation: string;

  private readonly hmac?: boolean;

  constructor(scope: Construct, id: string, props: StableServiceCredentialProps) {
    super(scope, id);
    Props.requireWrittenOut(this, { onChange: props.onChange });
    const onChange = Props.oneOf(
      this,
      "onChange",
      props.onChange ?? OnChange.REPLACE,
      Object.values(OnChange),
    ) as OnChange;
    const overlaps = onChange === OnChange.CREATE_FIRST;
    this.check(props, overlaps);
    const { argument, defaults, hmac, precondition } = parameters(this, props.parameters, props.parameterDefaults);
    const lifetime = new Lifetime(this, props.ttl, props.rotateEvery);
    this.hmac = hmac;

    const { name, roleCrn, endpointType } = props;
    const body = {
      instance_id: props.instanceId,
      region: props.region,
      secret_group_id: props.secretGroupId,
      endpoint_type: endpointType && Props.oneOf(this, "endpointType", endpointType, ["public", "private"]),
      // Names are unique in an instance, so each attempt to create a successor takes a new one.
      name: overlaps ? `${name}-${Hcl.of`formatdate(${GENERATION}, plantimestamp())`}` : name,
      description: props.description,
      labels: props.labels,
      ...lifetime.arguments,
      source_service: {
        instance: { crn: props.sourceServiceCrn },
        role: roleCrn && { crn: roleCrn },
        parameters: argument,
      },
    };
    const type = "ibm_sm_service_credentials_secret";
    const resource = new RawResource(this, "Resource", { ...Props.metaArguments(this, props), type, body });
    Resources.amend(resource, { precondition });
    Adopt.resource(this, resource, props.adopt);
    new KeptSettings(this, "Kept", {
      resource,
      adopted: props.adopt !== undefined,
      paths: ["description", "labels", "rotation[0].auto_rotate", "rotation[0].interval", "rotation[0].unit"],
      // Leaving these out would leave the labels and a rotation on.
      defaults: { labels: [], "rotation[0].auto_rotate": false },
    });

    new StableArgument(this, "Parameters", { resource, path: "source_service[0].parameters", defaults, onChange });
    new ReplaceOnChange(this, "Replace", {
      resource,
      triggers: { manual: props.trigger ?? "" },
      causes: { manual: "trigger changed" },
      isRotation: true,
    });
    lifetime.guard(resource, props.adopt !== undefined);
    if (onChange === OnChange.REFUSE || props.adopt) {
      this.refuseReplacement(resource, props);
    }
    if (overlaps) {
      this.keepName(resource, name);
    }

    // The service rotates outside Terraform, and a refresh brings the new values.
    const triggers = { credentials: Hcl.fingerprint(resource.getStringAttribute("credentials")) };
    this.issue({ resource, triggers, secrets: {} });
    this.secretId = resource.getStringAttribute("secret_id");
    this.secretCrn = resource.getStringAttribute("crn");
    this.secretName = resource.getStringAttribute("name");
    this.expiration = resource.getStringAttribute("expiration_date");
    this.nextRotation = resource.getStringAttribute("next_rotation_date");
  }

  /** The IAM API key: the field `apikey`. */
  public get apiKey(): SecretValue {
    return this.field("apikey");
  }

  /** The HMAC access key id: the field `access_key_id`. Needs the parameter `HMAC: true`. */
  public get accessKeyId(): SecretValue {
    return this.field("access_key_id");
  }

  /** The HMAC secret key: the field `secret_access_key`. Needs the parameter `HMAC: true`. */
  public get secretAccessKey(): SecretValue {
    return this.field("secret_access_key");
  }

  /** What a delivery gets by default: `apikey`, and the two HMAC keys if `HMAC` is true and not a token. */
  public get fields(): Record<string, SecretValue> {
    const names = this.hmac ? [...KEYS.keys()] : ["apikey"];
    return Object.fromEntries(names.map((name) => [name, this.field(name)]));
  }

  /**
   * A typed field, or any other key of the credential, with dots between nested keys: such as `iam_role_crn`.
   *
   * Only the service knows the other keys, so one that does not exist fails in Terraform, before it is delivered.
   */
  public field(name: string): SecretValue {
    Props.requireText(this, "field", name, "a key of the credential, such as apikey");
    const bare = (spelling: string): string => spelling.toLowerCase().replace(/[_-]/g, "");
    const meant = [...KEYS.keys()].find((typed) => bare(typed) === bare(name));
    if (meant !== undefined && meant !== name) {
      throw Props.error(this, "field", `there is no field ${Props.shown(name)}`, `use ${meant}`);
    }
    const key = KEYS.get(name) ?? name;
    if (this.hmac === false && key.startsWith("cos_hmac_keys.")) {
      const fix = "set parameters: { HMAC: true }, which issues a new credential";
      throw Props.error(this, "field", `there is no field ${Props.shown(name)} without HMAC keys`, fix);
    }
    return this.live(SecretValue.fromToken(Hcl.of`${this.resource.getStringAttribute("credentials")}[${key}]`));
  }

  /** Stops the plan on a change to the other arguments for which the provider would replace the secret. */
  private refuseReplacement(resource: TerraformResource, props: StableServiceCredentialProps): void {
    const given = {
      instance_id: props.instanceId,
      region: props.region,
      secret_group_id: props.secretGroupId,
      "source_service[0].instance[0].crn": props.sourceServiceCrn,
      "source_service[0].role[0].crn": props.roleCrn,
    };
    Object.entries(given)
      .filter(([, value]) => value !== undefined)
      .forEach(([path]) => new PinnedArgument(this, `Pinned-${path}`, { resource, path }));
  }

  /** A secret keeps the name that it was created or adopted with. */
  private keepName(resource: TerraformResource, name: string): void {
    const base = Hcl.of`replace(self.name, ${`/-[0-9]{${GENERATION.length}}$/`}, "")`;
    Resources.amend(resource, {
      ignoreChanges: ["name"],
      postcondition: {
        condition: Hcl.of`contains([self.name, ${base}], ${name})`,
        message:
          `${this.node.path}: name differs from the live one, and with CREATE_FIRST only a new credential takes a new ` +
          "name. Configure the live name, or replace the secret.",
        remedy: Remedy.replace(resource).withRisk("destroys the live credential"),
      },
    });
  }

  private check(props: StableServiceCredentialProps, overlaps: boolean): void {
    const max = overlaps ? MAX_NAME - GENERATION.length - 1 : MAX_NAME;
    const name = new RegExp(`^\\w[\\w.-]{0,${max - 2}}[A-Za-z0-9]$`);
    const nameRule = `2 to ${max} letters, digits, _, . and -, starting with neither . nor - and ending in a letter or digit`;
    Props.requireMatch(this, "name", props.name, name, nameRule);
    Props.requireMatch(this, "instanceId", props.instanceId, /^[\w-]+$/, "the instance's GUID, not its CRN");
    requireCrn(this, "sourceServiceCrn", props.sourceServiceCrn, "instance");
    if (props.roleCrn !== undefined) {
      requireCrn(this, "roleCrn", props.roleCrn, "role");
    }
    if (props.secretGroupId !== undefined) {
      Props.requireMatch(this, "secretGroupId", props.secretGroupId, /^[\w-]+$/, "the group's id, or default");
    }
    if (props.region !== undefined) {
      Props.requireMatch(this, "region", props.region, /^[a-z\d-]+$/, "a region in lower case, such as eu-de");
    }
    if (props.labels !== undefined && !Hcl.isToken(props.labels)) {
      if (!Array.isArray(props.labels)) {
        throw Props.error(this, "labels", "is not a list", 'use one such as ["team:shop"]');
      }
      props.labels.forEach((label, i) => Props.requireText(this, `labels[${i}]`, label, "text that is not blank"));
    }
  }
}
