import { TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { BLOCKS, checkSettings, RESET } from "./settings";
import { Ids } from "../../kit";
import {
  Adoption,
  CredentialBase,
  GeneratedPassword,
  Hcl,
  IPasswordStore,
  KeptSettings,
  PasswordRules,
  Props,
  RawResource,
  ResourceOptions,
  Resources,
  Rotation,
  RotationOptions,
  SecretValue,
} from "../../public";

/** The props of `RotatingKeycloakSecret`. It takes no `strategy`, since a client has one secret. */
export interface RotatingKeycloakSecretProps extends RotationOptions, ResourceOptions {
  /** The realm's name. Changing it replaces the client. */
  readonly realm: string;

  /** The name with which the client logs in. Changing it renames the client, and issues no new secret. */
  readonly clientId: string;

  /**
   * Further arguments of `keycloak_openid_client` by their Terraform names, such as `valid_redirect_uris`. Changing
   * them issues no new secret.
   *
   * @default - a confidential client with a service account, and no other way to log in
   */
  readonly settings?: Record<string, unknown>;

  /**
   * What the secret looks like. Changing a rule issues a new one.
   *
   * @default - 32 letters and digits
   */
  readonly passwordRules?: PasswordRules;

  /**
   * Keeps the secret here and out of Terraform's state. Needs Terraform or OpenTofu 1.11.
   *
   * Adding or removing it rotates the secret once.
   *
   * @default - state holds the secret
   */
  readonly passwordStore?: IPasswordStore;

  /**
   * A live client to take over. It keeps its secret until the next rotation. Keep this prop until then.
   *
   * @default - a new client is created
   */
  readonly adopt?: Adoption;
}

/**
 * A confidential Keycloak client whose secret is new with each rotation. Needs the keycloak provider, 5.7 or newer.
 *
 * Its fields are `client_id` and `client_secret`. Its `resource` is the `keycloak_openid_client`.
 */
export class RotatingKeycloakSecret extends CredentialBase {
  /** The live secret. It is ephemeral with a `passwordStore`. */
  public readonly clientSecret: SecretValue;

  constructor(scope: Construct, id: string, props: RotatingKeycloakSecretProps) {
    super(scope, id);
    const { realm, clientId, settings = {}, passwordRules, passwordStore, adopt } = props;
    const rotation = new Rotation(this, Ids.rotation, props);
    this.check(props, rotation);

    const generated = GeneratedPassword.of(this, { rotation, passwordRules, passwordStore, username: clientId });
    const stored = generated.ephemeralVersion;
    // Given none, the provider keeps the client's secret, and reads it into state.
    const inUse = adopt
      ? rotation.keepUntilNextRotation(Hcl.of`null`, generated.unsafeUnwrap())
      : generated.unsafeUnwrap();
    const secret =
      stored === undefined
        ? { client_secret: inUse }
        : { client_secret_wo: inUse, client_secret_wo_version: Hcl.revision(Hcl.of`sha256(${stored})`) };
    const resource = new RawResource(this, "Resource", {
      ...Props.metaArguments(this, props),
      type: "keycloak_openid_client",
      body: { ...settings, ...secret, realm_id: realm, client_id: clientId, access_type: "CONFIDENTIAL" },
    });
    const defaults = Object.fromEntries(Object.entries(RESET).filter(([, value]) => value !== undefined));
    new KeptSettings(this, "Kept", { resource, adopted: adopt !== undefined, paths: Object.keys(RESET), defaults });
    // A change of `import` replaces the client. Removing the other one makes Keycloak generate a new secret.
    const unused = ["import", "client_secret_regenerate_when_changed"];
    Resources.amend(resource, { ignoreChanges: [...BLOCKS.filter((name) => !(name in settings)), ...unused] });
    if (stored !== undefined) {
      this.refuseStaleSecret(resource);
    }
    if (adopt) {
      this.requireUpdatable(resource);
    }

    this.issue({
      resource,
      rotation,
      adopt,
      triggers: { secret: stored ?? Hcl.fingerprint(inUse) },
      attributes: { client_id: resource.getStringAttribute("client_id") },
      secrets: {
        client_secret: adopt ? SecretValue.fromToken(resource.getStringAttribute("client_secret")) : generated,
      },
    });
    this.clientSecret = this.fields.client_secret;
  }

  private check(props: RotatingKeycloakSecretProps, rotation: Rotation): void {
    Props.requireMatch(this, "realm", props.realm, /^[^\s/]+$/, "the realm's name, such as shop");
    Props.requireText(this, "clientId", props.clientId, "the name with which the client logs in");
    checkSettings(this, props.settings ?? {});
    if (rotation.overlaps) {
      throw Props.error(this, "strategy", "a Keycloak client has one secret", "remove it, and so rotate in place");
    }
    if (props.adopt && props.passwordStore) {
      const fix = "adopt first, and add the passwordStore later in place of adopt, which rotates once";
      throw Props.error(this, "adopt", "a secret that stays out of state cannot be kept", fix);
    }
  }

  /** Keycloak allows such a client, but the provider would refuse its first rotation. */
  private requireUpdatable(client: TerraformResource): void {
    const redirects = Hcl.of`(self.standard_flow_enabled == true || self.implicit_flow_enabled == true)`;
    const problem = "the provider cannot update a client that has the standard or implicit flow and no redirect URI";
    const fix = "give valid_redirect_uris, or set standard_flow_enabled and implicit_flow_enabled to false";
    Resources.amend(client, {
      postcondition: {
        condition: Hcl.of`(!${redirects} || try(length(self.valid_redirect_uris), 0) > 0)`,
        message: Props.message(this, "settings", problem, fix),
      },
    });
  }

  /**
   * State goes on holding the secret from before the store. Before 5.8.0, the provider sends that with each update of
   * another argument, and so brings it back in place of the live one. That release also added the attribute named here.
   */
  private refuseStaleSecret(client: TerraformResource): void {
    const isMended = Hcl.of`contains(keys(self), "oauth2_jwt_authorization_grant_enabled")`;
    const problem = "before 5.8.0 the keycloak provider would bring back the secret that this client had in state";
    Resources.amend(client, {
      postcondition: {
        condition: Hcl.of`nonsensitive(sensitive(${isMended} || self.client_secret == null || self.client_secret == ""))`,
        message: Props.message(this, "passwordStore", problem, "upgrade the provider, or remove passwordStore"),
      },
    });
  }
}
