import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { caseless, requireGuid } from "./private/ids";
import { IEntraApplication } from "./types";
import { Ids, refuseSecretImport } from "../../kit";
import {
  Adopt,
  Adoption,
  CredentialBase,
  Duration,
  Expiry,
  ExpiryOptions,
  Hcl,
  Marker,
  PropagationDelay,
  Props,
  RawDataSource,
  RawResource,
  ResourceOptions,
  Resources,
  Rotation,
  RotationProps,
  SecretValue,
} from "../../public";

/** The props of `RotatingClientSecret`. */
export interface RotatingClientSecretProps extends RotationProps, ExpiryOptions, ResourceOptions {
  /** The application that gets the secret. Its other secrets are left alone. Changing it issues a new secret. */
  readonly application: IEntraApplication;

  /**
   * How long each secret is valid: whole hours, up to Entra ID's 730 days. Changing it issues a new secret.
   *
   * It must be longer than the period, `activateAfter` and the overlap together, and within any limit that the tenant's
   * application management policy sets.
   *
   * @default Duration.days(730)
   */
  readonly validity?: Duration;

  /**
   * The secret's description in Entra ID. Changing it issues no new secret: the next one gets it.
   *
   * @default "Rotated by Terraform"
   */
  readonly displayName?: string;

  /**
   * A live `azuread_application_password` to take over by its address. It stays until the next rotation, with the end
   * date that it has.
   *
   * A secret cannot be imported, since Entra ID never shows it again.
   *
   * @default - a new secret is created
   */
  readonly adopt?: Adoption;

  /**
   * How long to wait before delivering a new secret, since Entra ID may refuse it at first: up to 10 minutes.
   *
   * Changing it issues no new secret.
   *
   * @default Duration.seconds(30)
   */
  readonly propagationDelay?: Duration;
}

/** Entra ID's limit, and its default. The validity is a rotation trigger, so this must never change. */
const TWO_YEARS = Duration.days(730);

const PREFIX = "/applications/";

/**
 * An Entra ID application's client secret that is replaced on each rotation. Needs the azuread provider, 3.0 or newer.
 *
 * Its fields are `AZURE_TENANT_ID`, `AZURE_CLIENT_ID` and `AZURE_CLIENT_SECRET`, which the Azure SDKs read from the
 * environment. State holds the secret.
 */
export class RotatingClientSecret extends CredentialBase {
  /** The value of the live secret. */
  public readonly clientSecret: SecretValue;

  /** The id under which Entra ID lists the live secret. */
  public readonly keyId: string;

  /** When the live secret expires, in RFC 3339. */
  public readonly expiresAt: string;

  constructor(scope: Construct, id: string, props: RotatingClientSecretProps) {
    super(scope, id);
    const { application, validity = TWO_YEARS, displayName = "Rotated by Terraform", provider, acceptExpiry } = props;
    const applicationId = this.idOf(application);
    Props.requireDuration(this, "validity", validity, { min: Duration.hours(1), max: TWO_YEARS, step: "hours" });
    Props.requireText(this, "displayName", displayName, "a description of the secret");
    refuseSecretImport(
      this,
      props.adopt,
      "Entra ID never shows the value of an existing secret",
      "delete the old secret",
    );

    const rotation = new Rotation(this, Ids.rotation, props);
    // A longer period may need a longer validity, which the live secret does not have.
    rotation.addTrigger("validity", Hcl.of`tostring(${validity.toHours()})`, "validity changed");
    const terms = {
      display_name: displayName,
      // From the plan that creates the secret, so that one which is created again gets the whole validity.
      end_date: Hcl.of`timeadd(plantimestamp(), format("%dh", ${validity.toHours()}))`,
      // An adopted secret may have these.
      end_date_relative: undefined,
      rotate_when_changed: undefined,
    };
    const resource = new RawResource(this, "Resource", {
      ...Props.metaArguments(this, props),
      type: "azuread_application_password",
      body: { application_id: applicationId, ...terms },
    });
    // A change of any of them would replace a live secret.
    Resources.amend(resource, { ignoreChanges: Object.keys(terms) });
    const expiry = { noun: "client secret", validity, acceptExpiry };
    Expiry.requireLongEnough(this, props, { ...expiry, resource });

    this.keyId = resource.getStringAttribute("key_id");
    this.expiresAt = resource.getStringAttribute("end_date");
    const client = new RawDataSource(this, "Client", { type: "azuread_client_config", body: {}, provider });
    Adopt.resource(this, resource, props.adopt);
    const applied = this.issue({
      resource,
      rotation,
      replace: true,
      createFirst: true,
      readyAfter: PropagationDelay.of(this, rotation, this.keyId, props.propagationDelay ?? Duration.seconds(30)),
      attributes: {
        AZURE_TENANT_ID: client.getStringAttribute("tenant_id"),
        AZURE_CLIENT_ID: this.clientIdOf(rotation, resource, applicationId, application.clientId),
      },
      secrets: { AZURE_CLIENT_SECRET: SecretValue.fromToken(resource.getStringAttribute("value")) },
    });
    this.clientSecret = this.fields.AZURE_CLIENT_SECRET;
    Expiry.watch(this, props, { ...expiry, rotation, gate: applied.resource, expiresAt: this.expiresAt });
    this.stopOnceExpired(rotation, applied.resource);
  }

  /** The provider plans nothing for a secret that has expired, so this holds even if the user has accepted the expiry. */
  private stopOnceExpired(rotation: Rotation, gate: TerraformResource): void {
    // The newest, or with activateAfter the rotation that replaces an expired secret would be stopped too.
    const end = rotation.generations?.next(this.expiresAt) ?? this.expiresAt;
    Resources.amend(gate, {
      postcondition: {
        condition: Hcl.of`(timecmp(${end}, plantimestamp()) > 0)`,
        message: `${this.node.path}: the client secret expired at ${end}, and Entra ID refuses it.`,
        remedy: rotation.remedy.withRisk("issues a client secret that no schedule or trigger asked for"),
      },
    });
  }

  /** The application's id as the provider wants it. */
  private idOf(application: IEntraApplication): string {
    const { id, clientId } = application ?? {};
    const objectId = typeof id === "string" && id.startsWith(PREFIX) ? id.slice(PREFIX.length) : id;
    requireGuid(this, "application.id", objectId, "the application's object ID");
    requireGuid(this, "application.clientId", clientId, "the application's client ID");
    if (caseless(objectId) === caseless(clientId)) {
      const fix = "give the object ID as id, and the application (client) ID as clientId";
      throw Props.error(this, "application.id", "is the same as clientId", fix);
    }
    return PREFIX + (Hcl.isToken(objectId) ? Hcl.of`trimprefix(${objectId}, ${PREFIX})` : objectId);
  }

  /** Under `keepPrevious`, another application gets the next secret, and older ones keep their own client ID. */
  private clientIdOf(rotation: Rotation, secret: TerraformResource, applicationId: string, clientId: string): string {
    if (!rotation.generations) {
      return clientId;
    }
    rotation.addTrigger("application", `${applicationId} ${clientId}`, "application changed");
    Resources.amend(secret, { ignoreChanges: ["application_id"] });
    const atIssue = new Marker(this, "ClientId", { triggers: { secret: this.keyId }, record: clientId });
    rotation.generations.repeat(atIssue);
    return atIssue.recorded;
  }
}
