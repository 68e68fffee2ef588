/** Reads a plan, or says what it was given instead. No message quotes the input, which holds secrets. */
import { createReadStream, statSync } from "fs";
import { Plan } from "../../model/plan/format";
import { isObject } from "../../terraform/private/paths";

export const MAX_MEBIBYTES = 256;

/** By byte order mark. Windows PowerShell's `>` writes the first. */
const ENCODINGS = new Map(Object.entries({ fffe: "utf-16le", feff: "utf-16be" }));

const SHOW = "run: terraform plan -out=tfplan, then: terraform show -json tfplan";

/** A problem that the user can mend. Its message is safe to print. */
export class InputError extends Error {
  constructor(problem: string, fix = SHOW) {
    super(`${problem}; ${fix}`);
  }
}

/** A file in one piece, which spares a copy of it. A pipe has no size. */
export function fileSource(file: string): AsyncIterable<Uint8Array> {
  const highWaterMark = Math.min(statSync(file).size, MAX_MEBIBYTES * 2 ** 20) + 2 ** 16;
  return createReadStream(file, { highWaterMark });
}

export async function readPlan(source: AsyncIterable<Uint8Array>): Promise<Plan> {
  return checked(parse(decode(await readAll(source))));
}

async function readAll(source: AsyncIterable<Uint8Array>): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of source) {
    size += chunk.length;
    if (size > MAX_MEBIBYTES * 2 ** 20) {
      throw new InputError(`is larger than the limit of ${MAX_MEBIBYTES} MiB`, "review smaller stacks one by one");
    }
    chunks.push(chunk);
  }
  return chunks.length === 1 ? Buffer.from(chunks[0].buffer, chunks[0].byteOffset, size) : Buffer.concat(chunks);
}

function decode(bytes: Buffer): string {
  const start = bytes.subarray(0, 4);
  if (start.toString("latin1") === "PK\x03\x04") {
    throw new InputError("is a binary plan", "pass the output of: terraform show -json <that file>");
  }
  const encoding = ENCODINGS.get(start.toString("hex", 0, 2)) ?? "utf-8";
  const fix = "pipe terraform show -json into this command, or save it as UTF-8";
  if (encoding === "utf-8" && start.includes(0)) {
    throw new InputError("looks like UTF-16, but has no byte order mark", fix);
  }
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new InputError(
      `is not valid ${encoding.toUpperCase()}: it is in another encoding, compressed, or cut short`,
      fix,
    );
  }
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    const start = text.trimStart().slice(0, 200);
    if (start === "") {
      throw new InputError("is empty, so the command that wrote it may have failed");
    }
    if (start.includes('"@level"')) {
      throw new InputError("is the log of terraform plan -json, not a plan");
    }
    throw start.startsWith("{")
      ? new InputError("is not valid JSON: it was cut short or edited, or has other text after it")
      : new InputError("is not JSON: it may be a plan as text, or have a wrapper's output before it");
  }
}

function checked(json: unknown): Plan {
  const document = isObject(json) ? json : {};
  const version = document.format_version;
  const isPlan = ["planned_values", "resource_changes", "configuration"].some((key) => key in document);
  if ("encrypted_data" in document) {
    throw new InputError("is an encrypted plan or state", "pass the output of: tofu show -json <the plan>");
  }
  if (
    "lineage" in document ||
    (!isPlan && ("values" in document || Object.keys(document).join() === "format_version"))
  ) {
    throw new InputError("is a state, not a plan");
  }
  if (!isPlan || version === undefined) {
    throw new InputError("is JSON, but not a plan");
  }
  if (typeof version !== "string" || !/^1\.\d+$/.test(version)) {
    const shown = /^\d{1,3}\.\d{1,3}$/.test(String(version)) ? ` ${version}` : "";
    throw new InputError(`has the unknown format version${shown}`, "this release reads 1.x, from Terraform 1.1 on");
  }
  if (document.errored) {
    throw new InputError("is a plan that ended in an error, and so is incomplete", "mend that error and plan again");
  }
  const changes = document.resource_changes ?? [];
  const isChange = (item: unknown): boolean =>
    isObject(item) && typeof item.address === "string" && isObject(item.change) && Array.isArray(item.change.actions);
  if (!Array.isArray(changes) || !changes.every(isChange) || !isObject(document.configuration)) {
    throw new InputError("lacks the configuration or the resource changes that a plan has", "pass it unfiltered");
  }
  return document as unknown as Plan;
}
