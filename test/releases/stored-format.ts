/** The part of a stack's JSON that users' state depends on, and how a later version may differ from it. */
import * as fs from "fs";
import * as path from "path";
import { TerraformStack, Testing } from "cdktf";
import { Program, PROGRAMS } from "./programs";
import { Library } from "./releases";

type Json = ReturnType<typeof JSON.parse>;

/** For each address, its arguments. */
export type StoredFormat = Record<string, Json>;

export const recordFile = (commit: string, program: string) =>
  path.join(__dirname, "records", commit, `${program}.json`);

/** The programs that a release can run. Later ones may use what it does not have. */
export const programsOf = (commit: string) =>
  Object.entries(PROGRAMS).filter(([name]) => fs.existsSync(recordFile(commit, name)));

export function synthesize(program: Program, lib: Library): Json {
  const stack = new TerraformStack(Testing.app({ enableFutureFlags: true }), "Stack");
  program.build(lib, stack, { id: "site", trigger: "1" });
  return JSON.parse(Testing.synth(stack));
}

/** Leaves out conditions and `depends_on`, which may change freely since a plan shows neither. */
export function storedFormat(json: Json): StoredFormat {
  const format: StoredFormat = {};
  for (const [kind, prefix] of Object.entries({ resource: "", data: "data.", ephemeral: "ephemeral." })) {
    for (const [type, named] of Object.entries<Json>(json[kind] ?? {})) {
      for (const [name, { lifecycle, ...body }] of Object.entries<Json>(named)) {
        const free = { depends_on: undefined, precondition: undefined, postcondition: undefined };
        format[`${prefix}${type}.${name}`] = { ...body, ...lifecycle, ...free };
      }
    }
  }
  Object.entries(json.locals ?? {}).forEach(([name, value]) => (format[`local.${name}`] = { value }));
  Object.entries(json.output ?? {}).forEach(([name, body]) => (format[`output.${name}`] = body));
  for (const kind of ["moved", "import"]) {
    json[kind]?.forEach(({ to, ...source }: Json) => (format[`${kind} ${to}`] = source));
  }
  return JSON.parse(JSON.stringify(format));
}

/** The arguments whose change renews a resource, or replaces a marker that does. */
const TRIGGERS = ["triggers_replace", "triggers", "keepers", "for_each", "password_reset"];

/** Each resource's address, with its triggers. */
export function triggersIn(format: StoredFormat): StoredFormat {
  const resources = Object.entries(format).filter(
    ([address]) => !/^(data|ephemeral|local|output)\.|^(moved|import) /.test(address),
  );
  const triggers = (body: Json) => Object.entries(body).filter(([name]) => TRIGGERS.includes(name));
  return Object.fromEntries(resources.map(([address, body]) => [address, Object.fromEntries(triggers(body))]));
}

/** One line for each resource of a release that is gone, and for each trigger that has changed and is not ignored. */
export function differences(released: StoredFormat, now: StoredFormat): string[] {
  return Object.entries(triggersIn(released)).flatMap(([address, before]) => {
    const after = now[address];
    if (!after) {
      return `${address} is gone`;
    }
    return TRIGGERS.filter((name) => JSON.stringify(before[name]) !== JSON.stringify(after[name]))
      .filter((name) => !after.ignore_changes?.includes(name))
      .map((name) => `${address}: ${name} was ${JSON.stringify(before[name])} and is ${JSON.stringify(after[name])}`);
  });
}
