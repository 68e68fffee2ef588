import { DefaultTokenResolver, StringConcat, Tokenization } from "cdktf";
import { IConstruct } from "constructs";

const resolver = new DefaultTokenResolver(new StringConcat());

/** A value with its tokens resolved as they stand now. Registers no cross-stack reference. */
export function resolved<T>(scope: IConstruct, value: T): T {
  return Tokenization.resolve(value, { scope, resolver, preparing: false });
}
