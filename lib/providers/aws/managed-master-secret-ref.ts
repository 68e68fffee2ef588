import { dependable, TerraformLocal, TerraformProvider, TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { ExternalSecretOptions, ManagedMasterSecretRefProps, PublishArnOptions } from "./managed-master-options";
import { arnParameter, externalSecret } from "./private/arn-consumers";
import { warnOfLimits } from "./private/database-warnings";
import { grant, readSecretStatements, requireGrantedKey } from "./private/grants";
import { storeKnownPassword } from "./private/known-password";
import { guardRemoval, managedRotation } from "./private/managed-rotation";
import { masterSource } from "./private/master-source";
import { SECRET_KEY } from "./private/secret";
import { guardSecretKey } from "./private/secret-key";
import { IRole } from "./types";
import { Ids } from "../../kit";
import { Hcl, Marker, Props, Resources } from "../../public";

/**
 * The secret that holds a database's master password, whether AWS manages that or not.
 *
 * The provider plans `master_user_secret` as unchanged in the run that switches it on or off
 * (https://github.com/hashicorp/terraform-provider-aws/issues/34094). The values here are read after the database was
 * applied, so any resource can use them. The managed password itself is never read. Needs `@cdktf/provider-aws`.
 */
export class ManagedMasterSecretRef extends Construct {
  /** The ARN of the secret that holds the live `username` and `password`. Never empty. */
  public readonly secretArn: string;

  /** The ARN of the key that encrypts that secret, or of the key's alias where no more than that is known. */
  public readonly kmsKeyArn: string;

  /** The master username. */
  public readonly username: string;

  /**
   * The `terraform_data` that checks that AWS's secret matches the database's settings. Every value here waits for it.
   */
  public readonly resource: TerraformResource;

  /** The `aws_secretsmanager_secret` for `knownPassword`, if that was given. */
  public readonly knownPasswordResource?: TerraformResource;

  /** The `aws_secretsmanager_secret_rotation`, if `rotation` was given. Its `count` is 0 while unmanaged. */
  public readonly rotationResource?: TerraformResource;

  private readonly provider?: TerraformProvider;
  private readonly region?: unknown;

  constructor(scope: Construct, id: string, props: ManagedMasterSecretRefProps) {
    super(scope, id);
    const { knownPassword, knownPasswordSecret, rotation } = props;
    if (knownPassword !== undefined) {
      Props.requireSecret(this, "knownPassword", knownPassword);
    } else if (knownPasswordSecret !== undefined) {
      throw Props.error(this, "knownPasswordSecret", "there is no password to keep in it", "give knownPassword too");
    }
    const provider = props.provider ?? props.database?.provider;
    const source = masterSource(this, { ...props, provider });
    const { managed } = source;
    this.provider = provider;
    this.region = source.region;

    const checked = new Marker(this, "Resource", { triggers: { switched: source.own?.gate.version ?? "" } });
    checked.dependsOn = Props.metaArguments(this, props).dependsOn?.map(dependable);
    source.conditions.forEach((precondition) => Resources.amend(checked, { precondition }));
    if (source.own) {
      guardSecretKey(this, source, source.own, checked);
      warnOfLimits(this, source.own, knownPassword !== undefined);
    }
    // Refers to `checked`, so that the value is unknown until the checks have passed. `join` gives that unknown value a
    // type, without which `kubernetes_manifest` cannot plan it.
    const afterCheck = (value: string): string => Hcl.of`join("", [element([${value}], length(${checked.id}))])`;
    this.resource = checked;

    let { secretArn, key } = source;
    if (knownPassword !== undefined) {
      const options = { ...knownPasswordSecret, provider: knownPasswordSecret?.provider ?? provider };
      const home = new Construct(this, Ids.knownPassword);
      const { secret, version } = storeKnownPassword(home, source, knownPassword, options, checked);
      [secret, version].forEach((resource) => this.besideDatabase(resource, knownPasswordSecret?.provider));
      // The ARN also refers to the secret's version, so that no consumer gets it before the secret has its value.
      secretArn = Hcl.of`(${managed} ? ${secretArn} : [${secret.getStringAttribute("id")}, ${version.getStringAttribute("id")}][0])`;
      key = Hcl.of`(${managed} ? ${key} : ${options.kmsKey?.arn ?? ""})`;
      this.knownPasswordResource = secret;
    }
    this.secretArn = new TerraformLocal(this, "SecretArn", afterCheck(secretArn)).asString;
    this.kmsKeyArn = new TerraformLocal(this, "KmsKeyArn", keyArn(key, this.secretArn)).asString;
    this.username = afterCheck(source.username);

    guardRemoval(this, rotation !== undefined, managed);
    if (rotation !== undefined) {
      const count = knownPassword === undefined ? 1 : Hcl.of`(${managed} ? 1 : 0)`;
      const alwaysExists = (): boolean => count === 1 || source.own?.configured.mayBeOff === false;
      const target = { secretArn: afterCheck(source.secretArn), count, alwaysExists, provider };
      this.rotationResource = this.besideDatabase(managedRotation(this, rotation, target));
    }
  }

  /**
   * Lets a role read whichever secret is current, and use its KMS key for that alone.
   *
   * @returns the role's new inline policy
   */
  public grantRead(role: IRole): TerraformResource {
    // A policy cannot name a key by its alias. The statement's condition still limits it to this secret.
    const key = Hcl.of`replace(${this.kmsKeyArn}, "/:alias/.*/", ":key/*")`;
    const needed = Hcl.of`(endswith(${this.kmsKeyArn}, ${SECRET_KEY.default}) ? 1 : 2)`;
    const policy = grant(
      this,
      role,
      Hcl.of`slice(${readSecretStatements(this.secretArn, key)}, 0, ${needed})`,
      this.provider,
    );
    return this.knownPasswordResource ? requireGrantedKey(policy, this.knownPasswordResource, SECRET_KEY) : policy;
  }

  /**
   * Keeps `secretArn` in an SSM parameter of type `String`.
   *
   * @returns the `aws_ssm_parameter`
   */
  public publishArn(options: PublishArnOptions): TerraformResource {
    const parameter = arnParameter(this, this.secretArn, { ...options, provider: options.provider ?? this.provider });
    return this.besideDatabase(parameter, options.provider);
  }

  /**
   * The `valueFrom` of an ECS container's secret. The task's execution role needs `grantRead`.
   *
   * @param key `username` or `password`
   */
  public ecsValueFrom(key: string): string {
    return `${this.secretArn}:${Props.oneOf(this, "key", key, ["username", "password"])}::`;
  }

  /**
   * Has the external-secrets operator keep a Kubernetes Secret in step with whichever secret is current.
   *
   * The operator's CRDs must be installed before the plan. `provider` is a Kubernetes provider.
   *
   * @returns the `kubernetes_manifest`
   */
  public addExternalSecret(options: ExternalSecretOptions): TerraformResource {
    return externalSecret(this, this.secretArn, options);
  }

  /** Puts a resource in the database's `region`, unless it was given a provider or a region of its own. */
  private besideDatabase(resource: TerraformResource, ownProvider?: TerraformProvider): TerraformResource {
    if (!ownProvider) {
      Resources.edit(resource, { edit: (body) => (body.region ??= this.region) });
    }
    return resource;
  }
}

/** A key as an ARN. Redshift reports an id or an alias if it was given one, and nothing for the default key. */
function keyArn(key: string, secretArn: string): string {
  const name = Hcl.of`replace(coalesce(${key}, ${SECRET_KEY.default}), "/^([^:/]+)$/", "key/$1")`;
  const prefix = Hcl.of`replace(${secretArn}, "/:secretsmanager:([^:]*:[^:]*):.*/", ":kms:$1:")`;
  return Hcl.of`join("", [startswith(${key}, "arn:") ? "" : ${prefix}, ${name}])`;
}
