import { Construct } from "constructs";
import { GitLabOwnerOptions, ownerOf } from "./owner";
import { Ids, refuseSecretImport, shortValidity } from "../../kit";
import {
  Adopt,
  Adoption,
  CredentialBase,
  Duration,
  Expiry,
  ExpiryOptions,
  Hcl,
  Props,
  RawResource,
  ResourceOptions,
  Resources,
  Rotation,
  RotationProps,
  SecretValue,
} from "../../public";

/** The props of `RotatingGitLabToken`. Changing `project` or `group` issues a new token. */
export interface RotatingGitLabTokenProps extends GitLabOwnerOptions, RotationProps, ExpiryOptions, ResourceOptions {
  /** The name under which GitLab lists the token and its bot user. Changing it issues no new token: the next one gets it. */
  readonly name: string;

  /** What the token may do, such as `read_registry`. Changing them issues a new token; their order does not count. */
  readonly scopes: string[];

  /**
   * The role of the token's bot user, such as `guest` or `developer`. Changing it issues a new token.
   *
   * @default "reporter"
   */
  readonly accessLevel?: string;

  /**
   * For how long each token is valid at the least: whole days, up to 364. Changing it issues a new token.
   *
   * @default - the time for which it is in use and half as much again, with at least 7 days to spare
   */
  readonly validity?: Duration;

  /**
   * A live token to take over by its address. It stays until the next rotation, with the scopes and the end date that
   * it has. A token cannot be imported, since GitLab never shows it again.
   *
   * @default - a new token is created
   */
  readonly adopt?: Adoption;
}

/** GitLab allows an end date up to 365 days ahead, and a token ends when that day begins. */
const LONGEST = Duration.days(364);

const LEVELS = ["guest", "planner", "reporter", "developer", "maintainer", "owner"];

/**
 * An access token of a GitLab project or group that is replaced on each rotation. Needs the gitlab provider.
 *
 * Its fields are `token` and `username`, which together log in to Git and to the registry. State holds the token.
 */
export class RotatingGitLabToken extends CredentialBase {
  /** The live token. */
  public readonly token: SecretValue;

  /** When the live token expires, in RFC 3339. */
  public readonly expiresAt: string;

  constructor(scope: Construct, id: string, props: RotatingGitLabTokenProps) {
    super(scope, id);
    const { name, scopes, adopt, acceptExpiry, validity = shortValidity(props, LONGEST) } = props;
    const owner = ownerOf(this, props);
    const accessLevel = Props.oneOf(this, "accessLevel", props.accessLevel ?? "reporter", LEVELS);
    this.check(props);

    const rotation = new Rotation(this, Ids.rotation, props);
    rotation.addTrigger("owner", owner.id, `${owner.kind} changed`);
    rotation.addTrigger("scopes", Hcl.of`join(" ", sort(distinct(${scopes})))`, "scopes changed");
    rotation.addTrigger("accessLevel", accessLevel, "accessLevel changed");
    rotation.addTrigger("validity", props.validity && Hcl.of`tostring(${validity.toHours()})`, "validity changed");
    const end = Hcl.of`timeadd(plantimestamp(), format("%dh", ${validity.toHours()} + 24))`;
    const resource = new RawResource(this, "Resource", {
      ...Props.metaArguments(this, props),
      type: `gitlab_${owner.kind}_access_token`,
      body: {
        [owner.kind]: owner.id,
        name,
        scopes,
        access_level: accessLevel,
        expires_at: Hcl.of`formatdate("YYYY-MM-DD", ${end})`,
      },
    });
    // Any change ends a live token at once: by replacing it, or from provider 16.11 on by having GitLab rotate it.
    resource.lifecycle = { ignoreChanges: "all" };
    const expiry = { noun: "token", validity, acceptExpiry };
    Expiry.requireLongEnough(this, props, { ...expiry, resource });

    Adopt.resource(this, resource, adopt);
    const { resource: gate } = this.issue({
      resource,
      rotation,
      replace: true,
      createFirst: true,
      // GitLab takes any user name with a token. The token's own name may have a colon, which a login cannot.
      attributes: { username: "token" },
      secrets: { token: SecretValue.fromToken(resource.getStringAttribute("token")) },
    });
    this.token = this.fields.token;
    this.expiresAt = Hcl.of`try(format("%sT00:00:00Z", ${resource.getStringAttribute("expires_at")}), "never")`;
    Expiry.watch(this, props, { ...expiry, rotation, gate, expiresAt: this.expiresAt });

    // GitLab goes on listing a token that has ended, so the provider plans nothing for it.
    const isActive = resource.getStringAttribute("active");
    Resources.amend(gate, {
      postcondition: {
        condition: rotation.generations?.next(isActive) ?? isActive,
        message: `${this.node.path}: the token was revoked outside Terraform or has expired, and GitLab refuses it.`,
        remedy: rotation.remedy.withRisk("issues a token in place of one that somebody may have ended on purpose"),
      },
    });
  }

  private check({ name, scopes, validity, adopt }: RotatingGitLabTokenProps): void {
    Props.requireMatch(this, "name", name, /^(?=.*\S).{1,255}$/u, "1 to 255 characters on one line");
    if (!Hcl.isToken(scopes)) {
      if (!Array.isArray(scopes) || scopes.length === 0) {
        throw Props.error(this, "scopes", "lists none", 'list what the token may do, such as ["read_registry"]');
      }
      scopes.forEach((one) => Props.requireMatch(this, "scopes", one, /^[a-z\d_]+$/, "names such as read_registry"));
    }
    if (validity !== undefined) {
      Props.requireDuration(this, "validity", validity, { min: Duration.days(1), max: LONGEST, step: "days" });
    }
    refuseSecretImport(this, adopt, "GitLab never shows the value of an existing token", "revoke the old token");
  }
}
