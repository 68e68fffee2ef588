/** What each of this library's markers in a plan is for. */
import { ConfigModule } from "./format";
import {
  DescribedCredential,
  Description,
  DESCRIPTION_VARIABLE,
  GenerationBlocks,
  MarkerKind,
  parseDescription,
} from "../../terraform/private/description-format";

/** A module of a plan's configuration, with its description if it has one. */
export interface DescribedModule {
  /** What the addresses within it start with. */
  readonly prefix: string;

  readonly description?: Description;
}

/** A module, and all that it calls. */
export function describedModules(module: ConfigModule = {}, prefix = ""): DescribedModule[] {
  const description = parseDescription(module.variables?.[DESCRIPTION_VARIABLE]?.default);
  const called = Object.entries(module.module_calls ?? {}).flatMap(([name, call]) =>
    describedModules(call.module, `${prefix}module.${name}.`),
  );
  return [{ prefix, description }, ...called];
}

/** The kind of each marker, by the address of its block. */
export function markerKinds(modules: DescribedModule[]): Map<string, MarkerKind> {
  return new Map(
    modules.flatMap(({ prefix, description }) =>
      (description?.markers ?? []).flatMap(({ addresses, ...kind }) =>
        addresses.map((at) => [prefix + at, kind] as const),
      ),
    ),
  );
}

/** By the address of each block that has an instance for each generation, all such blocks of its credential. */
export function generationBlocks(modules: DescribedModule[]): Map<string, GenerationBlocks> {
  return new Map(
    modules.flatMap(({ prefix, description }) =>
      (description?.generations ?? [])
        .map((all) => ({ ...all, blocks: all.blocks.map((block) => prefix + block), by: prefix + all.by }))
        .flatMap((all) => all.blocks.map((block) => [block, all] as const)),
    ),
  );
}

/** Each credential, by the address of its gate. */
export function describedCredentials(modules: DescribedModule[]): Map<string, DescribedCredential> {
  return new Map(
    modules.flatMap(({ prefix, description }) =>
      (description?.credentials ?? []).map((item) => {
        const blocks = { resource: prefix + item.resource, deliveries: item.deliveries.map((block) => prefix + block) };
        return [prefix + item.gate, { ...item, ...blocks }] as const;
      }),
    ),
  );
}

/** By block, the path of a construct that looks after its secret without being a credential. */
export function describedOwners(modules: DescribedModule[]): Map<string, string> {
  return new Map(
    modules.flatMap(({ prefix, description }) =>
      Object.entries(description?.owners ?? {}).map(([block, path]) => [prefix + block, path] as const),
    ),
  );
}
