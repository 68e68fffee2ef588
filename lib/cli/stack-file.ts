/** Reads the JSON files in a stack's folder. No message quotes one, since it may hold a secret. */
import * as fs from "fs";
import * as path from "path";
import { CommandError } from "./outcome";
import { Configuration, STACK_FILE } from "../model/configuration";
import { isObject, Json } from "../terraform/private/paths";

export function configurationIn(folder: string): Configuration {
  return new Configuration(readJson(path.join(folder, STACK_FILE)));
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
