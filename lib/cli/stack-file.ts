/** Reads the JSON files in a stack's folder. No message quotes one, since it may hold a secret. */
import * as fs from "fs";
import * as path from "path";
import { CommandError } from "./outcome";
import { Configuration, STACK_FILE } from "../model/configuration";
import { isObject, Json, valuesAt } from "../terraform/private/paths";

export function configurationIn(folder: string): Configuration {
  // `init` lists each module that it has installed, with its folder.
  const installed = readJson(path.resolve(folder, process.env.TF_DATA_DIR ?? ".terraform", "modules/modules.json"));
  const modules = valuesAt(installed, "Modules")
    .filter(isObject)
    .flatMap(({ Key, Dir }) => {
      const json = Key && readJson(path.resolve(folder, `${Dir}`, STACK_FILE));
      const prefix = `module.${`${Key}`.replaceAll(".", ".module.")}.`;
      return json ? [[prefix, new Configuration(json as Json)] as const] : [];
    });
  return new Configuration(readJson(path.join(folder, STACK_FILE)), new Map(modules));
}

/** Undefined if there is no such file. */
export function readJson(file: string): Json | undefined {
  return fs.existsSync(file)
    ? parsed(fs.readFileSync(file), `${file}: is not a JSON object; run cdktf synth`)
    : undefined;
}

export function parsed(bytes: Buffer, problem: string): Json {
  try {
    const value = JSON.parse(new TextDecoder().decode(bytes));
    if (isObject(value)) {
      return value;
    }
  } catch {
    // Reported below.
  }
  throw new CommandError(problem);
}
