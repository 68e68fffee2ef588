/** Finds the folders of stacks, and which stack reads which. */
import * as fs from "fs";
import * as path from "path";
import { readJson } from "./stack-file";
import { STACK_FILE } from "../model/configuration";
import { closure } from "../model/graph";
import { MODULE_FLAG } from "../terraform/private/description-format";
import { stringsIn, valuesAt } from "../terraform/private/paths";

const isFolder = (at: string): boolean => fs.existsSync(at) && fs.statSync(at).isDirectory();

/** Whether it is the output of a `CredentialModule`, which has no state of its own. */
function isModule(folder: string): boolean {
  const file = path.join(folder, STACK_FILE);
  return fs.existsSync(file) && fs.readFileSync(file).includes(`"${MODULE_FLAG}": true`);
}

const realOf = (folder: string): string => (fs.existsSync(folder) ? fs.realpathSync(folder) : path.resolve(folder));

/** The stacks that the arguments stand for, each once. A project's folder or its `cdktf.out` stands for all within. */
export function foldersOf(given: string[]): string[] {
  const byRealPath = new Map<string, string>();
  for (const folder of (given.length > 0 ? given : ["."]).flatMap(stacksIn)) {
    const real = realOf(folder);
    byRealPath.set(real, byRealPath.get(real) ?? path.normalize(folder).replace(/(?<=.)[\\/]$/, ""));
  }
  return [...byRealPath.values()];
}

function stacksIn(folder: string): string[] {
  try {
    if (fs.readdirSync(folder).some((file) => /\.(tf|tofu)(\.json)?$/.test(file))) {
      return [folder];
    }
    const output = String(readJson(path.join(folder, "cdktf.json"))?.output ?? "cdktf.out");
    const stacks = [path.join(path.isAbsolute(output) ? "" : folder, output, "stacks"), path.join(folder, "stacks")];
    const parent = stacks.find(isFolder) ?? (path.basename(path.resolve(folder)) === "stacks" ? folder : undefined);
    const found = parent ? fs.readdirSync(parent).map((name) => path.join(parent, name)) : [];
    const all = found.filter((one) => isFolder(one) && !isModule(one));
    return all.length > 0 ? all.sort() : [folder];
  } catch {
    // Reading it as a stack says what is wrong with it.
    return [folder];
  }
}

/** The stacks of the cdktf project that a stack is in, each with the names of those that it reads. Empty for HCL. */
function projectOf(folder: string): Record<string, unknown> {
  return (readJson(path.join(folder, "../../manifest.json"))?.stacks ?? {}) as Record<string, unknown>;
}

/** The folders of all stacks in the project of this one. */
export function siblingsOf(folder: string): string[] {
  return foldersOf([
    folder,
    ...Object.keys(projectOf(folder))
      .map((name) => path.join(folder, "..", name))
      .filter((other) => !isModule(other)),
  ]);
}

/** Whether cdktf would deploy one stack before another. */
export function isProducerOf(producer: string, consumer: string): boolean {
  const project = projectOf(consumer);
  const readBy = (name: string): string[] => stringsIn(valuesAt(project[name], "dependencies"));
  const names = closure(readBy(path.basename(path.resolve(consumer))), readBy);
  return [...names].some((name) => realOf(path.join(consumer, "..", name)) === realOf(producer));
}

/** Each stack after those that it reads, and otherwise in the given order. */
export function producersFirst(folders: string[]): string[] {
  const producers = (folder: string): string[] =>
    folders.filter((other) => other !== folder && isProducerOf(other, folder));
  const [ordered, seen] = [[] as string[], new Set<string>()];
  const add = (folder: string): void => {
    if (!seen.has(folder)) {
      seen.add(folder);
      producers(folder).forEach(add);
      ordered.push(folder);
    }
  };
  folders.forEach(add);
  return ordered;
}
