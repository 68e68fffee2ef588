import { Construct } from "constructs";
import { GeneratedSecret } from "../../../kit";
import { Adoption, IPasswordStore, Props, ResourceOptions, Rotation } from "../../../public";
import { useProvider } from "../../../terraform/bindings";
import { KeyAlgorithm } from "../key-algorithm";

interface KeyProps extends ResourceOptions {
  readonly algorithm?: KeyAlgorithm;
  readonly adopt?: Adoption;
  readonly passwordStore?: IPasswordStore;
}

/** The algorithm, checked. It is a rotation trigger, so the default must never change. */
export function algorithmOf(scope: Construct, { algorithm = KeyAlgorithm.ECDSA_P256 }: KeyProps): string {
  Props.requireWrittenOut(scope, { algorithm });
  return Props.oneOf(scope, "algorithm", algorithm, Object.values(KeyAlgorithm));
}

/** A key that is new with each rotation. Its secret is the PKCS #8 form, the one that all algorithms share. */
export function privateKey(scope: Construct, rotation: Rotation, props: KeyProps): GeneratedSecret {
  const [algorithm, size] = algorithmOf(scope, props).split("_");
  useProvider(scope, "tls");
  return GeneratedSecret.of(scope, {
    ...Props.metaArguments(scope, props),
    type: "tls_private_key",
    body: {
      algorithm,
      rsa_bits: algorithm === "RSA" ? Number(size) : undefined,
      ecdsa_curve: algorithm === "ECDSA" ? size : undefined,
    },
    attribute: "private_key_pem_pkcs8",
    cause: "algorithm changed",
    rotation,
    passwordStore: props.passwordStore,
    adopt: props.adopt,
  });
}
