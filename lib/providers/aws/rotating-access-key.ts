import { Construct } from "constructs";
import { Ids, refuseSecretImport } from "../../kit";
import {
  Adopt,
  Adoption,
  CredentialBase,
  Duration,
  Hcl,
  PropagationDelay,
  Props,
  ResourceOptions,
  Resources,
  Rotation,
  RotationProps,
  SecretValue,
} from "../../public";
import { binding } from "../../terraform/bindings";

type AccessKeyModule = typeof import("@cdktf/provider-aws/lib/iam-access-key");

/** The props of `RotatingAccessKey`. */
export interface RotatingAccessKeyProps extends RotationProps, ResourceOptions {
  /** The name of the IAM user. Unless the strategy is `inPlace`, it must have no other key. Changing it issues a new key. */
  readonly username: string;

  /**
   * A live `aws_iam_access_key` to take over by its address; it stays until the next rotation.
   *
   * A key cannot be imported, since AWS never shows its secret again.
   *
   * @default - a new key is created
   */
  readonly adopt?: Adoption;

  /**
   * Whether to add the fields `SMTP_USERNAME` and `SMTP_PASSWORD`, which log in to SES in the provider's region.
   *
   * Changing it issues no new key.
   *
   * @default false
   */
  readonly sesSmtp?: boolean;

  /**
   * How long to wait before delivering a new key, since IAM takes some seconds to spread it: up to 10 minutes.
   *
   * Changing it issues no new key.
   *
   * @default Duration.seconds(15)
   */
  readonly propagationDelay?: Duration;
}

/**
 * An IAM user's access key that is replaced on each rotation. Needs `@cdktf/provider-aws`.
 *
 * Its fields are `AWS_ACCESS_KEY_ID` and `AWS_SECRET_ACCESS_KEY`, so that a Kubernetes Secret works with `envFrom`.
 */
export class RotatingAccessKey extends CredentialBase {
  /** The id of the live key. */
  public readonly accessKeyId: string;

  /** The secret of the live key. */
  public readonly secretAccessKey: SecretValue;

  constructor(scope: Construct, id: string, props: RotatingAccessKeyProps) {
    super(scope, id);
    const { IamAccessKey } = binding<AccessKeyModule>(this, "aws", "iam-access-key");
    Props.requireMatch(
      this,
      "username",
      props.username,
      /^[\w+=,.@-]{1,64}$/,
      "the user's name: 1 to 64 letters, digits and _+=,.@-",
    );
    refuseSecretImport(this, props.adopt, "AWS never shows the secret of an existing key", "delete the old key");

    Props.requireWrittenOut(this, { sesSmtp: props.sesSmtp });

    const rotation = new Rotation(this, Ids.rotation, props);
    const key = new IamAccessKey(this, "Resource", {
      ...Props.metaArguments(this, props),
      user: Hcl.text(props.username),
    });
    Adopt.resource(this, key, props.adopt);
    const waits = PropagationDelay.of(this, rotation, key.id, props.propagationDelay ?? Duration.seconds(15));
    const { generations } = rotation;
    if (generations) {
      generations.limitToTwo("IAM allows a user two keys");
      // A new user gets the next key. The previous key stays with the former user.
      rotation.addTrigger("username", props.username, "username changed");
      Resources.amend(key, { ignoreChanges: ["user"] });
      // A previous key that somebody has deactivated or deleted stays out of use.
      key.status = Hcl.of`(${generations.isSuperseded} ? "Inactive" : "Active")`;
    }
    const applied = this.issue({
      resource: key,
      rotation,
      replace: true,
      createFirst: true,
      readyAfter: waits,
      attributes: { AWS_ACCESS_KEY_ID: key.id, ...(props.sesSmtp && { SMTP_USERNAME: key.id }) },
      secrets: {
        AWS_SECRET_ACCESS_KEY: SecretValue.fromToken(key.secret),
        ...(props.sesSmtp && { SMTP_PASSWORD: SecretValue.fromToken(key.sesSmtpPasswordV4) }),
      },
    });
    if (generations) {
      const message = `${this.node.path}: the key in use was deactivated outside Terraform. Activate it again, or set revoke to replace it.`;
      const condition = Hcl.of`(${generations.isSuperseded} || ${key.status} == "Active")`;
      Resources.amend(applied.resource, { postcondition: { condition, message } });
    }
    this.accessKeyId = key.id;
    this.secretAccessKey = this.fields.AWS_SECRET_ACCESS_KEY;
  }
}
