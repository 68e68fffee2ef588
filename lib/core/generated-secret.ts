import { dependable, TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { Adopt, Adoption } from "./adoption";
import { IPasswordStore } from "./password-store";
import { followStore } from "./private/follow-store";
import { Rotation } from "./rotation";
import { ISecretDerivation, Props, SecretValue } from "../props";
import { EphemeralResource, Hcl, Marker, RawBlockProps, RawResource, Resources } from "../terraform";
import { Ids } from "../terraform/private/ids";

/** The options of `GeneratedSecret.of`. Changing `body` rotates; a key whose value is undefined is ignored on an adopted resource. */
export interface GeneratedSecretOptions extends RawBlockProps {
  /** The secret is new with each of these rotations. */
  readonly rotation: Rotation;

  /** The attribute that holds the secret. */
  readonly attribute: string;

  /** What the plan review prints when `body` changes, such as `algorithm changed`. */
  readonly cause: string;

  /**
   * Computes the secret from the attribute, before a store saves it.
   *
   * @default - the attribute is the secret
   */
  readonly derivation?: ISecretDerivation;

  /**
   * Keeps the secret here and out of state. The type must then exist as an ephemeral resource. Adding or removing it
   * rotates once.
   *
   * @default - state holds the secret
   */
  readonly passwordStore?: IPasswordStore;

  /**
   * A live resource to take over by its address. It stays until the next rotation, whatever its arguments.
   *
   * @default - the first apply generates a secret
   */
  readonly adopt?: Adoption;
}

/** A secret that a provider makes up and that no service knows of, such as a `tls_private_key`. */
export class GeneratedSecret {
  /**
   * Creates the generator, in state or in front of a store. Give the result's `resource` and `replace` to the credential.
   *
   * @param scope Gets the child `Resource`, or `Candidate`, `Store` and `Saved`. One scope can hold one secret.
   */
  public static of(scope: Construct, options: GeneratedSecretOptions): GeneratedSecret {
    const { rotation, type, body, attribute, adopt, derivation = { from: (value) => value } } = options;
    const store = options.passwordStore;
    const { provider, dependsOn } = Props.metaArguments(scope, options);
    requireAdoptable(scope, options);
    rotation.addTrigger("generator", Hcl.of`jsonencode(${body})`, options.cause);
    followStore(scope, rotation, store);
    rotation._livesInCopies = true;

    if (!store) {
      const resource = new RawResource(scope, "Resource", { type, body, provider, dependsOn });
      // New arguments are for the next secret. They must not replace an adopted one, or an older generation.
      Resources.amend(resource, { ignoreChanges: Object.keys(body) });
      Adopt.resource(scope, resource, adopt);
      if (adopt) {
        // Nothing else in state would tell an adopted secret, whose age is not known, from a new one.
        rotation._adoption();
      }
      const secret = SecretValue.fromToken(resource.getStringAttribute(attribute));
      return new GeneratedSecret(resource, secret.derive(derivation), true);
    }

    rotation.separateGenerations();
    const generator = new EphemeralResource(scope, "Candidate", { type, body, provider });
    rotation.generations?.repeat(generator);
    const candidate = derivation.from(generator.getStringAttribute(attribute));
    const secret = store.bind(new Construct(scope, Ids.store), { rotation, username: "", candidate });
    const saved = new Marker(scope, rotation.idFor("Saved"), { triggers: { version: secret.ephemeralVersion } });
    saved.dependsOn = dependsOn?.map(dependable);
    return new GeneratedSecret(saved, secret, false);
  }

  /** The generator. With a store, a marker that is replaced whenever a secret was saved. */
  public readonly resource: TerraformResource;

  /** The secret. It is ephemeral with a store. */
  public readonly secret: SecretValue;

  /** The value for the credential's `replace`: whether the rotation has to replace `resource`. */
  public readonly replace: boolean;

  private constructor(resource: TerraformResource, secret: SecretValue, replace: boolean) {
    this.resource = resource;
    this.secret = secret;
    this.replace = replace;
  }
}

function requireAdoptable(scope: Construct, { adopt, passwordStore, type }: GeneratedSecretOptions): void {
  if (adopt?.importId !== undefined) {
    const problem = "a generated secret exists only in state, so there is nothing to import";
    throw Props.error(scope, "adopt.importId", problem, `give the address of a ${type} in this stack's state`);
  }
  if (adopt && passwordStore) {
    const fix = "adopt first, and add the passwordStore later, which rotates once";
    throw Props.error(scope, "adopt", "a secret cannot move from state into a store", fix);
  }
}
