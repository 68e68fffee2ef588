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

/** Lists that may grow: a new entry hides a change or waits for one, and so plans nothing. */
const MAY_GROW = ["ignore_changes", "replace_triggered_by"];

/** One line for each difference that an upgrade could show in its plan. */
export function differences(released: StoredFormat, now: StoredFormat): string[] {
  return [...new Set([...Object.keys(released), ...Object.keys(now)])].flatMap((address) => {
    const [before, after] = [released[address], now[address]];
    if (!before || !after) {
      return after
        ? address.startsWith("local.")
          ? []
          : `${address} is new: ${JSON.stringify(after)}`
        : `${address} is gone`;
    }
    const isKept = (name: string) =>
      MAY_GROW.includes(name)
        ? (before[name] ?? []).every((entry: string) => after[name]?.includes(entry))
        : JSON.stringify(before[name]) === JSON.stringify(after[name]);
    return Object.keys({ ...before, ...after })
      .filter((name) => !isKept(name))
      .map((name) => `${address}: ${name} was ${JSON.stringify(before[name])} and is ${JSON.stringify(after[name])}`);
  });
}
