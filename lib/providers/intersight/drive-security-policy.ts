import { ITerraformDependable, TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { ManualDriveKey, RemoteDriveKey } from "./drive-keys";
import { KeySetting } from "./private/key-setting";
import { organization, tags } from "./private/objects";
import { requireFixedProvider } from "./private/provider-release";
import { Ids } from "../../kit";
import {
  Adopt,
  Adoption,
  BlankedSecret,
  ConfirmedUpdate,
  Hcl,
  KeptSettings,
  OnChange,
  Props,
  RawResource,
  ResourceOptions,
  Resources,
  Synthesis,
} from "../../public";

/** The props of `DriveSecurityPolicy`. Give one of `manualKey` and `remoteKey`. */
export interface DriveSecurityPolicyProps extends ResourceOptions {
  /** The policy's name: 1 to 64 letters, digits and `_.:-`. Changing it is an update in place. */
  readonly name: string;

  /**
   * The Moid of the organization that owns the policy. Changing it is an update in place.
   *
   * @default - the service's choice
   */
  readonly organizationMoid?: string;

  /**
   * The policy's description. Changing it is an update in place.
   *
   * @default - none
   */
  readonly description?: string;

  /**
   * The policy's tags. Changing them is an update in place, and `{}` removes them all.
   *
   * @default - the tags are left as they are
   */
  readonly tags?: Record<string, string>;

  /**
   * A key that the policy holds. A change is an update in place, except with `legacyProvider`.
   *
   * @default - give `remoteKey`
   */
  readonly manualKey?: ManualDriveKey;

  /**
   * A key that a KMIP server holds. A change is an update in place, except with `legacyProvider`.
   *
   * @default - give `manualKey`
   */
  readonly remoteKey?: RemoteDriveKey;

  /**
   * Whether to serve provider releases up to 1.0.57, which blank the secrets on every read.
   *
   * Any change to the key then takes a new policy. Setting or removing this keeps the policy; do not change a secret in
   * the apply that sets it.
   *
   * @default false - the provider must be 1.0.58 or newer
   */
  readonly legacyProvider?: boolean;

  /**
   * With `legacyProvider`, whether a change to the key destroys and recreates the policy without further consent.
   *
   * @default false - the change stops the plan, which prints the command that makes it
   */
  readonly allowReplacement?: boolean;

  /**
   * A live policy to take over, which is kept. The import id is its Moid.
   *
   * With `legacyProvider`, the policy is trusted to hold the configured secrets: nothing can read them.
   *
   * @default - a new policy is created
   */
  readonly adopt?: Adoption;
}

/**
 * An Intersight drive security policy whose secrets are sensitive, show no endless diff, and are never lost.
 *
 * See https://github.com/CiscoDevNet/terraform-provider-intersight/issues/286
 */
export class DriveSecurityPolicy extends Construct implements ITerraformDependable {
  /** The raw `intersight_storage_drive_security_policy`. */
  public readonly resource: TerraformResource;

  /** The policy's Moid, for a server profile's `policy_bucket`. */
  public readonly moid: string;

  /** Lets `dependsOn` wait until the policy holds the configured key. */
  public readonly fqn: string;

  constructor(scope: Construct, id: string, props: DriveSecurityPolicyProps) {
    super(scope, id);
    this.check(props);
    const legacy = props.legacyProvider ?? false;
    // Resending the key makes the provider warn, and Terraform prints the source of key_setting with that warning. So
    // secrets that are written out must be kept out of that source. A legacy provider never resends.
    const key = new KeySetting(this, !legacy, props.manualKey, props.remoteKey);
    // A legacy provider updates no secret, but gets this too, so that the first update after an upgrade is checked.
    const update = new ConfirmedUpdate(this, Ids.secrets, {
      values: { digest: legacy ? "" : Hcl.fingerprint(key.secrets) },
    });

    const body = {
      name: props.name,
      description: props.description,
      organization: props.organizationMoid && organization(props.organizationMoid),
      tags: props.tags && tags(props.tags),
      // The whole setting is marked sensitive. After a switch between a manual and a remote key, providers from 1.0.58
      // keep the old key's secrets here. No configured value marks those any more, so plans would print them.
      key_setting: legacy ? key.render() : Hcl.of`sensitive(${key.render(update.resending)})`,
    };
    const type = "intersight_storage_drive_security_policy";
    const resource = new RawResource(this, "Resource", { ...Props.metaArguments(this, props), type, body });
    key.preconditions.forEach((precondition) => Resources.amend(resource, { precondition }));
    Adopt.resource(this, resource, props.adopt);
    new KeptSettings(this, "Kept", { resource, adopted: props.adopt !== undefined, paths: ["description"] });
    Synthesis.nameOwner(resource, this);

    if (legacy) {
      const onChange = props.allowReplacement ? OnChange.REPLACE : OnChange.REFUSE;
      new BlankedSecret(this, "Guard", { resource, paths: key.paths, onChange, isRotation: true });
    } else {
      requireFixedProvider(this);
    }
    this.resource = resource;
    this.moid = resource.getStringAttribute("id");
    this.fqn = update.track(resource, "the configured key", props.adopt !== undefined).fqn;
  }

  private check(props: DriveSecurityPolicyProps): void {
    Props.requireMatch(this, "name", props.name, /^[\w.:-]{1,64}$/, "1 to 64 letters, digits, _, ., : and -");
    if (props.organizationMoid !== undefined) {
      Props.requireMatch(this, "organizationMoid", props.organizationMoid, /^\w+$/, "the organization's Moid");
    }
    if (props.description) {
      const allowed = "at most 1024 Latin-1 characters, starting with a letter or digit";
      Props.requireMatch(this, "description", props.description, /^[a-zA-Z0-9][^\u0100-\uffff]{0,1023}$/, allowed);
    }
    Props.requireFlatMap(this, "tags", props.tags);
    for (const prop of ["legacyProvider", "allowReplacement"] as const) {
      if (props[prop] !== undefined && typeof props[prop] !== "boolean") {
        throw Props.error(this, prop, "is not a boolean", "write out true or false");
      }
    }
    if (props.allowReplacement && !props.legacyProvider) {
      const problem = "has no effect without legacyProvider, as the key is updated in place";
      throw Props.error(this, "allowReplacement", problem, "remove it");
    }
  }
}
