/** Turns the props that say what a secret looks like into the arguments of its generator. */
import { Construct } from "constructs";
import { GeneratedSecretOptions } from "../../../kit";
import { GeneratedPassword, Hcl, Props } from "../../../public";
import { ByteEncoding, RotatingSecretProps } from "../secret-props";

export interface Shape {
  readonly generator: Pick<GeneratedSecretOptions, "type" | "body" | "attribute" | "derivation" | "cause">;
  /** Undefined for a secret of characters. */
  readonly encoding?: string;
  /** The length of the text. Undefined if only Terraform knows it. */
  readonly length?: number;
}

/** Arguments that we never set. They are listed so that their values on an adopted resource are ignored. */
const UNUSED = { keepers: undefined, lower: undefined, upper: undefined, numeric: undefined };

export function shapeOf(scope: Construct, props: RotatingSecretProps): Shape {
  const { bytes, passwordRules } = props;
  if (bytes === undefined) {
    if (props.encoding !== undefined) {
      throw Props.error(scope, "encoding", "applies only to random bytes", "set bytes, such as 32, or remove it");
    }
    const body = GeneratedPassword.argumentsFor(scope, "passwordRules", passwordRules);
    return {
      generator: { type: "random_password", body: { ...UNUSED, ...body }, attribute: "result", cause: "rules changed" },
      length: Hcl.isToken(body.length) ? undefined : (body.length as number),
    };
  }
  if (passwordRules !== undefined) {
    throw Props.error(scope, "passwordRules", "random bytes follow no rules", "remove either passwordRules or bytes");
  }
  Props.requireInteger(scope, "bytes", bytes, 8, 1024);
  Props.requireWrittenOut(scope, { encoding: props.encoding });
  const encoding = Props.oneOf(scope, "encoding", props.encoding ?? ByteEncoding.BASE64, Object.values(ByteEncoding));
  const isHex = encoding === ByteEncoding.HEX;
  const generator = props.passwordStore
    ? ephemeralBytes(bytes, isHex)
    : { type: "random_bytes", body: { length: bytes, keepers: undefined }, attribute: encoding.toLowerCase() };
  const length = isHex ? bytes * 2 : Math.ceil(bytes / 3) * 4;
  return {
    generator: { ...generator, cause: "bytes changed" },
    encoding,
    length: Hcl.isToken(bytes) ? undefined : length,
  };
}

/** Random hexadecimal digits, since the provider has no ephemeral `random_bytes` before 3.9.0. */
function ephemeralBytes(bytes: number, isHex: boolean): Omit<Shape["generator"], "cause"> {
  return {
    type: "random_password",
    body: { length: Hcl.of`(${bytes} * 2)`, lower: false, upper: false, special: true, override_special: "abcdef" },
    attribute: "result",
    derivation: isHex ? undefined : { from: (hex) => base64Of(hex, bytes) },
  };
}

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/** Terraform's own function encodes only UTF-8 text. Three hexadecimal digits are two of base64. */
export function base64Of(hex: string, bytes: number): string {
  const numbers = Hcl.of`[for three in regexall("...", format("%s00", ${hex})) : parseint(three, 16)]`;
  const pair = Hcl.of`format("%s%s", substr(${DIGITS}, floor(n / 64), 1), substr(${DIGITS}, n % 64, 1))`;
  const unpadded = Hcl.of`substr(join("", [for n in ${numbers} : ${pair}]), 0, ceil(${bytes} * 4 / 3))`;
  return Hcl.of`substr(format("%s==", ${unpadded}), 0, ceil(${bytes} / 3) * 4)`;
}
