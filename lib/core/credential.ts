import { ITerraformDependable, TerraformResource } from "cdktf";
import { Construct, IConstruct } from "constructs";
import { AfterApply } from "./after-apply";
import { address, amend } from "./private/amend";
import { claim } from "./private/claims";
import { checkedOnUse, hcl } from "./private/hcl";
import { inputError, requireSameStack, requireSingleResource, requireWrittenOut, shown } from "./private/input";
import { requireSecret } from "./private/secrets";
import { Rotation, TrackOptions } from "./rotation";
import { SecretValue } from "./secret-value";

/** A credential that can go to any delivery. Every construct that yields one implements this. */
export interface ICredential extends IConstruct, ITerraformDependable {
  /** The credential's fields, by name. A Kubernetes Secret gets them all by default. */
  readonly fields: Record<string, SecretValue>;

  /** The JSON object that the credential's clients expect in a secret store. */
  readonly document: Record<string, SecretValue>;

  /** A value that is not secret and that changes exactly when the credential does. */
  readonly version: string;

  /** One field. Throws if there is none of that name. */
  field(name: string): SecretValue;

  /**
   * Keeps a copy of the live credential somewhere.
   *
   * @returns the resource that holds the copy
   */
  deliverTo(delivery: IDelivery): TerraformResource;
}

/** A place for a copy of a credential. `Delivery` makes the built-in ones. */
export interface IDelivery {
  /** The construct id of the delivery within its credential. It is part of resource addresses: keep it stable. */
  readonly id: string;

  /** Creates the delivery's resources in `scope`. */
  bind(scope: Construct, credential: ICredential): DeliveryConfig;
}

/** What a delivery created. */
export interface DeliveryConfig {
  /** The resource that holds the copy. */
  readonly resource: TerraformResource;

  /**
   * Names the place, such as `the Secret shop/db`. Two deliveries to one place through one provider are refused.
   *
   * @default - the place cannot be shared
   */
  readonly target?: string;

  /**
   * Whatever else must be applied before an overlap's grace period starts.
   *
   * @default - nothing
   */
  readonly followedBy?: TerraformResource[];
}

/** The props of `Credential`. */
export interface CredentialProps extends TrackOptions {
  /** The resource that issues the credential. */
  readonly resource: TerraformResource;

  /** The secret fields. Each is read after the resource was applied, and the run stops if one is empty. */
  readonly secrets: Record<string, SecretValue>;

  /**
   * The fields that are not secret, such as a user name.
   *
   * @default - none
   */
  readonly attributes?: Record<string, string>;

  /**
   * The rotation that drives the resource.
   *
   * @default - the credential changes only with `triggers`, or when the resource is replaced
   */
  readonly rotation?: Rotation;

  /**
   * Further resources that must be applied before the credential works. Deliveries wait for them.
   *
   * @default - none
   */
  readonly readyAfter?: TerraformResource[];
}

/** The base of the constructs that yield a credential. A subclass creates its resources, then calls `issue`. */
export abstract class CredentialBase extends Construct implements ICredential {
  private issued?: { props: CredentialProps; applied: AfterApply; fields: Record<string, SecretValue> };

  /** The raw resource that issues the credential. */
  public get resource(): TerraformResource {
    return this.state.props.resource;
  }

  /** The credential's fields, by name. A Kubernetes Secret gets them all by default. */
  public get fields(): Record<string, SecretValue> {
    return this.state.fields;
  }

  /** The JSON object that the credential's clients expect in a secret store. */
  public get document(): Record<string, SecretValue> {
    return this.fields;
  }

  /** A value that is not secret and that changes exactly when the credential does. */
  public get version(): string {
    return this.state.applied.version;
  }

  /** Lets `dependsOn` wait until the credential is live. */
  public get fqn(): string {
    return this.state.applied.fqn;
  }

  /** One field. Throws if there is none of that name. */
  public field(name: string): SecretValue {
    const fields = { ...this.document, ...this.fields };
    if (!Object.hasOwn(fields, name)) {
      throw inputError(
        this,
        "field",
        `there is no field ${shown(name)}`,
        `use one of ${Object.keys(fields).join(", ")}`,
      );
    }
    return fields[name];
  }

  /**
   * Keeps a copy of the live credential somewhere. Adding or removing a delivery issues no new credential.
   *
   * @returns the resource that holds the copy
   */
  public deliverTo(delivery: IDelivery): TerraformResource {
    requireWrittenOut(this, { "deliverTo: id": delivery.id });
    if (this.node.tryFindChild(delivery.id.replace(/\//g, "--"))) {
      const fix = "remove one, or give each its own id if their targets differ";
      throw inputError(this, "deliverTo", `two deliveries have the id ${shown(delivery.id)}`, fix);
    }
    const scope = new Construct(this, delivery.id);
    const { resource, target, followedBy = [] } = delivery.bind(scope, this);
    if (target !== undefined) {
      claim(this, "deliverTo", resource, target);
    }
    this.state.props.rotation?.waitFor(resource, ...followedBy);
    return resource;
  }

  /** Wires the resource and its fields. Call it once, in the constructor. */
  protected issue(props: CredentialProps): AfterApply {
    const { resource, rotation } = props;
    requireSingleResource(this, "resource", resource);
    requireSameStack(this, "rotation", rotation);
    requireSameStack(this, "readyAfter", ...(props.readyAfter ?? []));
    requireWrittenOut(this, { secrets: props.secrets, attributes: props.attributes });
    const applied = rotation ? rotation.track(resource, props) : new AfterApply(this, "Applied", props);
    amend(applied.resource, { dependsOn: props.readyAfter });

    const fields: Record<string, SecretValue> = {};
    this.issued = { props, applied, fields };
    for (const [name, value] of Object.entries(props.attributes ?? {})) {
      fields[name] = SecretValue.fromToken(hcl`${value}`);
    }
    for (const [name, secret] of Object.entries(props.secrets)) {
      requireSecret(this, `secrets.${name}`, secret);
      fields[name] = this.live(secret);
      if (secret.ephemeralVersion === undefined) {
        const remedy = rotation?.command ?? `terraform apply -replace=${address(resource)}`;
        amend(applied.resource, {
          postcondition: {
            // Through self.id, so that a stale empty value does not stop the plan that would renew it.
            condition: hcl`try(length(element([${secret.unsafeUnwrap()}], length(self.id))) > 0, false)`,
            message: `${this.node.path}: the provider returned no ${name}, so nothing was delivered. Run: ${remedy}`,
          },
        });
      }
    }
    return applied;
  }

  /** A secret of the resource as consumers may use it: read after the resource was applied, and only in this stack. */
  protected live(secret: SecretValue): SecretValue {
    const home = this.resource.cdktfStack;
    return this.state.applied.readSecret(secret)._map((value) =>
      checkedOnUse(value, (user) => {
        if (!user.node.scopes.includes(home)) {
          const problem = `is used in ${user.node.path}, which would export the secret through remote state`;
          throw inputError(this, "field", problem, "deliver it to a secret store, and read that in the other stack");
        }
      }),
    );
  }

  private get state(): NonNullable<CredentialBase["issued"]> {
    if (!this.issued) {
      throw new Error(`${this.node.path}: the credential has no resource yet; call issue() in its constructor`);
    }
    return this.issued;
  }
}

/** Turns any provider's resource into a credential that rotates safely and can go to any delivery. */
export class Credential extends CredentialBase {
  constructor(scope: Construct, id: string, props: CredentialProps) {
    super(scope, id);
    this.issue(props);
  }
}
