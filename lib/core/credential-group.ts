import { dependable, TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { ICredential, IDelivery } from "./credential";
import { Props, SecretValue } from "../props";
import { Hcl, Marker } from "../terraform";
import { bindDelivery } from "./private/bind-delivery";
import { fieldOf } from "./private/content";
import { Handover, handoversOf } from "./private/handover";

/** A credential in a group, and the names that its fields have there. */
export interface GroupMember {
  /** The credential. It must be in the group's stack, and may be in other groups and have deliveries of its own. */
  readonly credential: ICredential;

  /**
   * Text to put before each of its names in the group, such as `db_`. Changing it issues no new credential.
   *
   * @default - none
   */
  readonly prefix?: string;

  /**
   * The field to take under each name, such as `{ DB_PASSWORD: "password" }`. Changing it issues no new credential.
   *
   * @default - all its fields, under their own names
   */
  readonly keys?: Record<string, string>;
}

/** The props of `CredentialGroup`. */
export interface CredentialGroupProps {
  /**
   * The credentials, in any order. Adding or removing one issues no new credential, but restarts the workloads once.
   */
  readonly members: GroupMember[];
}

type Fields = Record<string, SecretValue>;

const NAME = /^[\w.-]+$/;
const NAME_RULE = "letters, digits, _, . and -";

/**
 * Several credentials as one, so that they can go into one Kubernetes Secret or one JSON secret.
 *
 * Each member still rotates by itself. One with overlap keeps its old credential until the group's deliveries were
 * written and its workloads restarted.
 */
export class CredentialGroup extends Construct implements ICredential {
  /** The members' fields, by their names in the group. A Kubernetes Secret gets them all by default. */
  public readonly fields: Record<string, SecretValue>;

  /** The members' documents as one flat JSON object, with the same prefixes and keys. */
  public readonly document: Record<string, SecretValue>;

  /** A value that is not secret and that changes exactly when a member does, or the set of members. */
  public readonly version: string;

  private readonly members: GroupMember[];
  private readonly credentials: ICredential[];
  private ready?: Marker;

  constructor(scope: Construct, id: string, props: CredentialGroupProps) {
    super(scope, id);
    const { members } = props;
    if (!Array.isArray(members) || Hcl.isToken(members) || members.length === 0) {
      throw Props.error(this, "members", "is empty or not a list", "list at least one, as { credential }");
    }
    members.forEach((member, i) => this.check(`members[${i}]`, member));
    this.members = [...members];
    this.credentials = [...new Set(members.map(({ credential }) => credential))];

    this.fields = this.merged((credential) => credential.fields);
    this.document = this.merged((credential) => credential.document);
    // `field` finds a name in either, so one member's field must not hide a part of another's document.
    this.merged((credential) => ({ ...credential.document, ...credential.fields }));
    // Sorted by Terraform, so that neither the order of the list nor the members' paths count.
    this.version = Hcl.of`sha256(jsonencode(sort(${this.credentials.map(({ version }) => version)})))`;
  }

  /** @internal */
  public get _handovers(): Handover[] {
    return this.credentials.flatMap(handoversOf);
  }

  /** Lets `dependsOn` wait until every member is live. */
  public get fqn(): string {
    if (!this.ready) {
      this.ready = new Marker(this, "Ready", { triggers: { version: this.version } });
      this.ready.dependsOn = this.credentials.map(dependable);
    }
    return this.ready.fqn;
  }

  /** One field, by its name in the group. Throws if there is none of that name. */
  public field(name: string): SecretValue {
    const listed = { ...this.document, ...this.fields };
    const found = Object.hasOwn(listed, name) ? [listed[name]] : this.members.flatMap((one) => unlisted(one, name));
    if (found.length > 1) {
      const problem = `several members have a field ${Props.shown(name)}`;
      throw Props.error(this, "field", problem, "give them a prefix, or name the field in keys");
    }
    if (found.length === 0) {
      const fix = `use one of ${Object.keys(listed).join(", ")}`;
      throw Props.error(this, "field", `there is no field ${Props.shown(name)}`, fix);
    }
    return found[0];
  }

  /**
   * Keeps one copy of all the live credentials somewhere. Adding or removing a delivery issues no new credential.
   *
   * @returns the resource that holds the copy
   */
  public deliverTo(delivery: IDelivery): TerraformResource {
    const { resource, followedBy } = bindDelivery(this, delivery);
    // Each member gets a delivery that creates nothing and returns the group's resources. That makes the member's
    // overlap wait for them.
    const shared: IDelivery = { id: `${this.node.path}/${delivery.id}`, bind: () => ({ resource, followedBy }) };
    this.credentials.forEach((credential) => credential.deliverTo(shared));
    return resource;
  }

  private check(prop: string, member: GroupMember): void {
    if (typeof member?.credential?.deliverTo !== "function") {
      throw Props.error(this, `${prop}.credential`, "is not a credential", "write each member as { credential }");
    }
    const { credential, prefix, keys } = member;
    Props.requireSameStack(this, `${prop}.credential`, credential);
    Props.requireWrittenOut(this, { [`${prop}.prefix`]: prefix, [`${prop}.keys`]: keys });
    if (prefix !== undefined && prefix !== "") {
      Props.requireMatch(this, `${prop}.prefix`, prefix, NAME, NAME_RULE);
    }
    if (keys !== undefined && (typeof keys !== "object" || Array.isArray(keys) || !Object.keys(keys ?? {}).length)) {
      const fix = 'name at least one field, as in { DB_PASSWORD: "password" }, or leave keys out';
      throw Props.error(this, `${prop}.keys`, "is empty or not a map", fix);
    }
    for (const key of Object.keys(keys ?? {})) {
      Props.requireWrittenOut(this, { [`${prop}.keys`]: key });
      Props.requireMatch(this, `${prop}.keys`, key, NAME, NAME_RULE);
    }
  }

  /** @param defaults What a member without `keys` brings. */
  private merged(defaults: (credential: ICredential) => Fields): Fields {
    const owners = new Map<string, ICredential>();
    const entries = this.members.flatMap(({ credential, prefix = "", keys }, i) => {
      const own: [string, SecretValue][] = keys
        ? Object.entries(keys).map(([key, name]) => [key, fieldOf(this, `members[${i}].keys.${key}`, credential, name)])
        : Object.entries(defaults(credential));
      return own.map(([key, secret]) => {
        const name = prefix + key;
        const other = owners.get(name);
        if (other) {
          const problem = `${other.node.path} and ${credential.node.path} both have the key ${Props.shown(name)}`;
          throw Props.error(this, `members[${i}]`, problem, "give one of them a prefix, or other keys");
        }
        owners.set(name, credential);
        return [name, secret];
      });
    });
    return Object.fromEntries(entries);
  }
}

/** A field that a member does not list, but gives when it is asked by name. */
function unlisted({ credential, prefix = "", keys }: GroupMember, name: string): SecretValue[] {
  try {
    return !keys && name.startsWith(prefix) ? [credential.field(name.slice(prefix.length))] : [];
  } catch {
    return [];
  }
}
