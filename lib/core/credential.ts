import { ITerraformDependable, TerraformResource } from "cdktf";
import { Construct, IConstruct } from "constructs";
import { Adopt, Adoption } from "./adoption";
import { bindDelivery } from "./private/bind-delivery";
import { secretFrom, template } from "./private/content";
import { fieldAdvice, generationField, refuseImport } from "./private/generation-fields";
import { refuseGivenSecrets } from "./private/given-secrets";
import { Handover } from "./private/handover";
import { afterParts } from "./private/parts";
import { latestOf } from "./private/revocation";
import { Rotation } from "./rotation";
import { TrackOptions } from "./rotation-options";
import { AfterApply } from "../guards";
import { Props, SecretValue } from "../props";
import { Hcl, Remedy, Resources } from "../terraform";
import { describeAdoption, describeCredential } from "../terraform/private/description";
import { LifecycleError } from "../terraform/private/errors";
import { checkedOnUse } from "../terraform/private/expression";
import { Ids } from "../terraform/private/ids";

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

/** A place for a copy of a credential. `Delivery` makes the built-in ones; extend `DeliveryBase` for another. */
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

/** A convention that a credential's fields follow. A delivery may then label its copy as such. */
export enum CredentialFormat {
  /** A certificate in the field `tls.crt`, and its private key in `tls.key`, both as PEM. */
  TLS = "TLS",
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
   * Further secret fields, as templates of the others: `{ dsn: "{{username}}:{{password|url}}" }`.
   *
   * The syntax is that of a delivery's `templates`. For any other computation, pass `secret.derive(...)` in `secrets`.
   *
   * @default - none
   */
  readonly derived?: Record<string, string>;

  /**
   * The other resources that the credential is made of, such as a key's certificate.
   *
   * Consumers wait for all of them. `version` then changes when any of them is replaced, or when any of `secrets` and
   * `attributes` changes, and once when you add this prop. With overlap, each old part stays for the grace period.
   *
   * @default - the credential is `resource` alone
   */
  readonly parts?: TerraformResource[];

  /**
   * A live resource for `resource` to take over. It keeps its secret unless one of its arguments changes; for the
   * argument that takes the rotation's `version`, use `Rotation.keepUntilNextRotation`.
   *
   * @default - `resource` is created, or is already at its address
   */
  readonly adopt?: Adoption;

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

  /**
   * The convention that the fields follow. Changing it issues no new credential, but may recreate a delivery.
   *
   * @default - none
   */
  readonly format?: CredentialFormat;
}

/** The base of the constructs that yield a credential. A subclass creates its resources, then calls `issue`. */
export abstract class CredentialBase extends Construct implements ICredential {
  private issued?: { props: CredentialProps; applied: AfterApply; fields: Record<string, SecretValue> };
  private readonly copies: TerraformResource[] = [];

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

  /** The convention that the fields follow, if any. */
  public get format(): CredentialFormat | undefined {
    return this.state.props.format;
  }

  /** @internal */
  public get _handovers(): Handover[] {
    const { rotation } = this.state.props;
    const changedAt = latestOf(this.state.applied.resource.getStringAttribute("input"), rotation?.startedAt) as string;
    return [
      {
        changedAt,
        startedAt: rotation?.startedAt,
        revokedAt: rotation?.revokedAt,
        hasPredecessor: rotation?._hasPredecessor,
      },
    ];
  }

  /**
   * Whether the fields have the forms `previous_`, `next_` and `all_`.
   *
   * @internal
   */
  public get _hasGenerations(): boolean {
    return this.state.props.rotation?.generations !== undefined;
  }

  /** Lets `dependsOn` wait until the credential is live. */
  public get fqn(): string {
    return this.state.applied.fqn;
  }

  /**
   * One field. Throws if there is none of that name.
   *
   * With `keepPrevious`, each field also has the forms `previous_<name>`, `next_<name>` and `all_<name>`.
   */
  public field(name: string): SecretValue {
    const fields = { ...this.document, ...this.fields };
    const found = Object.hasOwn(fields, name)
      ? fields[name]
      : generationField(fields, name, this.state.props.rotation?.generations);
    if (!found) {
      throw Props.error(
        this,
        "field",
        `there is no field ${Props.shown(name)}`,
        fieldAdvice(Object.keys(fields), name),
      );
    }
    return found;
  }

  /**
   * Keeps a copy of the live credential somewhere. Adding or removing a delivery issues no new credential.
   *
   * @returns the resource that holds the copy
   */
  public deliverTo(delivery: IDelivery): TerraformResource {
    const { resource, followedBy = [] } = bindDelivery(this, delivery);
    this.waitFor(resource, ...followedBy);
    this.copies.push(resource);
    return resource;
  }

  /**
   * Keeps the old credential until these resources were applied, as overlap and `keepPrevious` do for deliveries.
   *
   * Give it each resource of your own that reads the credential. With `inPlace`, it has no effect.
   */
  public waitFor(...consumers: TerraformResource[]): void {
    this.state.props.rotation?.waitFor(...consumers);
  }

  /** Wires the resource and its fields. Call it once, in the constructor. */
  protected issue(props: CredentialProps): AfterApply {
    const { resource, rotation, parts = [], derived = {} } = props;
    Props.requireSingleResource(this, "resource", resource);
    Props.requireSameStack(this, "rotation", rotation);
    Props.requireSameStack(this, "readyAfter", ...(props.readyAfter ?? []));
    Props.requireWrittenOut(this, { secrets: props.secrets, attributes: props.attributes, derived, parts });
    Object.entries(props.secrets).forEach(([name, secret]) => Props.requireSecret(this, `secrets.${name}`, secret));
    refuseImport(this, rotation, props.adopt);
    Adopt.resource(this, resource, props.adopt);
    if (props.adopt) {
      // The resource may have no date of its own, by which status could tell it from its successor.
      rotation?._adoption();
    }
    const written = rotation
      ? rotation.track(resource, { ...props, adopted: props.adopted ?? props.adopt !== undefined })
      : new AfterApply(this, Ids.applied, props);
    rotation?._guardGenerations();
    const applied = parts.length > 0 ? afterParts(this, written, props) : written;
    Resources.amend(applied.resource, { dependsOn: props.readyAfter });
    describeCredential(this, () => ({
      rotation: rotation?.node.path,
      resource: Resources.address(resource),
      gate: Resources.address(applied.resource),
      strategy: rotation?._strategy,
      deliveries: this.copies.map(Resources.address).sort(),
      kind: this.constructor.name,
      ...(parts.length > 0 && { parts: parts.map(Resources.address), written: Resources.address(written.resource) }),
      ...(staysOutOfState(Object.values(props.secrets)) && { ephemeral: true }),
    }));
    if (props.adopted) {
      describeAdoption(resource);
    }

    const fields: Record<string, SecretValue> = {};
    this.issued = { props, applied, fields };
    for (const [name, value] of Object.entries(props.attributes ?? {})) {
      fields[name] = SecretValue.fromToken(Hcl.of`${value}`);
    }
    for (const [name, secret] of Object.entries(props.secrets)) {
      fields[name] = this.live(secret);
      if (secret.ephemeralVersion === undefined) {
        const remedy = rotation?.remedy ?? Remedy.replace(resource);
        Resources.amend(applied.resource, {
          postcondition: {
            // Reading it through self.id puts the check off until the apply whenever the marker is replaced. Otherwise
            // an empty value in state would stop the very plan that renews it.
            condition: Hcl.of`try(length(element([${secret.unsafeUnwrap()}], length(self.id))) > 0, false)`,
            message: `${this.node.path}: the provider returned no ${name}, so nothing was delivered.`,
            remedy: remedy.withRisk(
              "resets an account that may be someone else's, since Terraform has no secret of it",
            ),
          },
        });
      }
    }
    for (const [name, source] of Object.entries(derived)) {
      this.addField(name, secretFrom(template(this, `derived.${name}`, this, source)));
    }
    return applied;
  }

  /** Adds a field that is computed from the other fields. Call it in the constructor, after `issue`. */
  protected addField(name: string, secret: SecretValue): void {
    if (Object.hasOwn(this.state.fields, name)) {
      throw Props.error(this, `derived.${name}`, "is the name of another field", "choose another name");
    }
    this.state.fields[name] = secret;
  }

  /** A secret of the resource as consumers may use it: read after the resource was applied, and only in this stack. */
  protected live(secret: SecretValue): SecretValue {
    const home = this.resource.cdktfStack;
    const check = (user: IConstruct): void => {
      if (!user.node.scopes.includes(home)) {
        const problem = `is used in ${user.node.path}, which would export the secret through remote state`;
        const fix = "deliver it to a secret store, and read that in the other stack with StoredCredential";
        throw Props.error(this, "field", problem, fix);
      }
    };
    return this.state.applied.readSecret(secret).derive({ from: (value) => checkedOnUse(value, check) });
  }

  private get state(): NonNullable<CredentialBase["issued"]> {
    if (!this.issued) {
      throw new LifecycleError(
        "no-credential-yet",
        `${this.node.path}: the credential has no resource yet; call issue() in its constructor`,
      );
    }
    return this.issued;
  }
}

function staysOutOfState(secrets: SecretValue[]): boolean {
  return secrets.length > 0 && secrets.every(({ ephemeralVersion }) => ephemeralVersion !== undefined);
}

/** Turns any provider's resource into a credential that rotates safely and can go to any delivery. */
export class Credential extends CredentialBase {
  constructor(scope: Construct, id: string, props: CredentialProps) {
    super(scope, id);
    this.issue(props);
    refuseGivenSecrets(this, props.secrets, props.rotation);
  }
}
