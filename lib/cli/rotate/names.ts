/** Finds the credentials and schedules that `rotate` and `revoke` are given by name. */

import { Construct, Credential, Layout, Rotation, Schedule } from "../../model/layout";
import { modulesIn } from "../../model/state/state";
import { Ids } from "../../terraform/private/ids";
import { Ending, EXIT } from "../apply/ending";
import { Program } from "../program";
import { configurationIn } from "../stack-file";
import { foldersOf } from "../stack-folders";
import { pullState } from "../stack-state";

/** What a name stands for. */
export interface Named {
  /** Its construct path. */
  readonly name: string;
  readonly folder: string;
  readonly schedule?: Schedule;
  readonly rotations: Rotation[];
  readonly credentials: Credential[];
  /** It has each instance of a module apart, so the addresses here have the keys of their modules. */
  readonly layout: Layout;
  /** All its blocks, and those of the credentials on a schedule. */
  readonly blocks: string[];
}

const MAX_CANDIDATES = 30;

function namedIn(folder: string, layout: Layout): Named[] {
  const named = (name: string, rotations: Rotation[], schedule?: Schedule): Named => {
    const credentials = layout.credentials.filter(({ rotation, path }) =>
      rotation
        ? rotations.includes(rotation)
        : rotations.some((one) => `${path}/`.startsWith(`${ownerOf(layout, one)}/`)),
    );
    const constructs: Construct[] = [...credentials, ...rotations, ...(schedule ? [schedule] : [])];
    return {
      name,
      folder,
      layout,
      schedule,
      rotations,
      credentials,
      blocks: constructs.flatMap((one) => layout.blocksOf(one)),
    };
  };
  // A delivery's rotation only sends a value again.
  const issuing = layout.rotations.filter(({ start, path }) => start && !path.endsWith(`/${Ids.write}`));
  return [
    ...issuing.map((rotation) => named(ownerOf(layout, rotation), [rotation])),
    ...layout.schedules.map((schedule) =>
      named(
        schedule.path,
        issuing.filter((one) => one.schedule === schedule),
        schedule,
      ),
    ),
  ];
}

/** The path of the construct that a rotation is for. */
function ownerOf({ credentials }: Layout, rotation: Rotation): string {
  const [only, ...others] = credentials.filter((one) => one.rotation === rotation);
  return only && others.length === 0 ? only.path : rotation.path.replace(new RegExp(`/${Ids.rotation}$`), "");
}

/** By folder, what the names stand for. Throws unless each means exactly one thing. */
export async function resolve(names: string[], dirs: string[], variables: string[]): Promise<Map<string, Named[]>> {
  const stacks: { folder: string; layout: Layout }[] = [];
  for (const folder of foldersOf(dirs)) {
    const [program, config] = [new Program(folder, variables), configurationIn(folder)];
    // Only state knows which instances a module has.
    stacks.push({
      folder,
      layout: config.layoutWith(config.modules.size > 0 ? modulesIn(await pullState(program)) : []),
    });
  }
  const all = stacks.flatMap(({ folder, layout }) => namedIn(folder, layout));
  const refuse = (problem: string, candidates: Named[]): Ending => {
    const shown = candidates.map(({ name, folder }) => (stacks.length > 1 ? `${name}, in ${folder}` : name));
    const more = shown.length > MAX_CANDIDATES ? [`and ${shown.length - MAX_CANDIDATES} more, which status lists`] : [];
    const list =
      shown.length > 0
        ? "Give one of these:"
        : "No construct of release 2.0.0 or later that rotates is there; run cdktf synth.";
    return new Ending(EXIT.failed, [
      `${problem}, so nothing was changed. ${list}`,
      ...shown.slice(0, MAX_CANDIDATES),
      ...more,
    ]);
  };
  if (names.length === 0) {
    throw refuse("no name was given", all);
  }

  const found = names.map((given) => {
    const name = given.replace(/^\/+|\/+$/g, "");
    const exact = all.filter((one) => one.name === name);
    const inModule = all.filter(
      (one) => name.startsWith("module.") && !one.schedule && one.name.startsWith(`${name}/`),
    );
    const matches = exact.length > 0 ? exact : [...inModule, ...all.filter((one) => one.name.endsWith(`/${name}`))];
    if (matches.length === 1) {
      return matches[0];
    }
    const near = all.filter(
      (one) => one.name.toLowerCase().includes(name.toLowerCase()) || name.startsWith(`${one.name}/`),
    );
    const known = stacks
      .flatMap(({ layout }) => layout.credentials)
      .find(({ path }) => `/${path}`.endsWith(`/${name}`));
    if (matches.length === 0 && known?.kind === "SuppliedSecret") {
      const steps = "Get a new value from its issuer, apply the stack with it, and then end the old one there.";
      throw new Ending(EXIT.failed, [
        `${JSON.stringify(given)} is a supplied secret, so nothing was changed. ${steps}`,
      ]);
    }
    const problem =
      matches.length > 0
        ? "matches several things"
        : known
          ? "has no rotation of its own in this stack"
          : "matches nothing";
    throw refuse(`${JSON.stringify(given)} ${problem}`, [matches, near, all].find(({ length }) => length > 0) ?? []);
  });
  const folders = new Set(found.map(({ folder }) => folder));
  return new Map([...folders].map((folder) => [folder, [...new Set(found)].filter((one) => one.folder === folder)]));
}

/** The addresses whose replacement rotates these. */
export function startersOf(all: Named[]): string[] {
  return all.flatMap(({ schedule, rotations }) => [
    // The marker `asked` lets the new clock's time pass a closed window, as it does for a trigger.
    ...(schedule ? [schedule.clock, schedule.asked ?? []].flat() : []),
    ...rotations.flatMap(({ start, turn }) => [start as string, turn?.since ?? []].flat()),
  ]);
}
