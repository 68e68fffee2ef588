import { TerraformDataSource, TerraformElement, TerraformResource } from "cdktf";
import { Construct } from "constructs";
import { Adoption } from "./adoption";
import { CredentialBase } from "./credential";
import { guardGenerations } from "./private/generation-edits";
import { refuseGivenSecrets } from "./private/given-secrets";
import { Rotation } from "./rotation";
import { RotationProps } from "./rotation-options";
import { Props, SecretValue } from "../props";
import { EphemeralResource } from "../terraform";
import { Ids } from "../terraform/private/ids";

/** One credential, as a factory created it. */
export interface IssuedCredential {
  /** The resource that issues the credential. */
  readonly resource: TerraformResource;

  /** The secret fields. */
  readonly secrets: Record<string, SecretValue>;

  /**
   * The fields that are not secret, such as a name.
   *
   * @default - none
   */
  readonly attributes?: Record<string, string>;

  /**
   * Further secret fields, as templates of the others.
   *
   * @default - none
   */
  readonly derived?: Record<string, string>;

  /**
   * The other resources that the credential is made of, such as a key's certificate.
   *
   * @default - the credential is `resource` alone
   */
  readonly parts?: TerraformResource[];
}

/** Creates the resources of one credential. */
export interface ICredentialFactory {
  /**
   * Creates them in `scope`. It is called once. With `keepPrevious`, each resource in `scope` then gets one instance
   * for each live generation.
   *
   * @param rotation Gives what must differ between generations: its `version`, or a `generationName`.
   */
  create(scope: Construct, rotation: Rotation): IssuedCredential;
}

/** The props of `RotatingCredential`. */
export interface RotatingCredentialProps extends RotationProps {
  /** Creates the credential's resources. */
  readonly factory: ICredentialFactory;

  /**
   * A live resource for the factory's `resource` to take over. It stays until the next rotation, unless an argument
   * forces its replacement.
   *
   * @default - the resource is created
   */
  readonly adopt?: Adoption;
}

/** A credential of any provider that each rotation creates anew, under any strategy. */
export class RotatingCredential extends CredentialBase {
  constructor(scope: Construct, id: string, props: RotatingCredentialProps) {
    super(scope, id);
    if (typeof props.factory?.create !== "function") {
      throw Props.error(this, "factory", "is not a factory", "pass an object with a method create(scope, rotation)");
    }
    const rotation = new Rotation(this, Ids.rotation, props);
    const generation = new Construct(this, "Generation");
    const issued = props.factory.create(generation, rotation);
    const { generations } = rotation;
    if (generations) {
      const blocks = generation.node.findAll().filter(isBlock);
      blocks.forEach((element) => generations.repeat(element));
      guardGenerations(this, generations, [
        ...new Set([issued.resource, ...blocks.filter(TerraformResource.isTerraformResource)]),
      ]);
    }
    this.issue({ ...issued, rotation, replace: true, adopt: props.adopt });
    refuseGivenSecrets(this, issued.secrets, rotation);
  }
}

function isBlock(element: unknown): element is TerraformElement {
  return (
    TerraformResource.isTerraformResource(element) ||
    TerraformDataSource.isTerraformDataSource(element) ||
    element instanceof EphemeralResource
  );
}
