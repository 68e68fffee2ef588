/** Times the built `credential-lifecycle status` on generated states. Run `npm run compile` first. */
import { spawnSync } from "child_process";
import * as fs from "fs";
import * as os from "os";
import * as path from "path";
import { library } from "./library";
import { medians, printTable } from "./measure";
import { Json } from "../lib/terraform/private/paths";
import { Workspace } from "../test/lab";
import { DAY, passwordFor, rfc3339, StateBuilder } from "../test/unit/cli/status/state-builder";

const RESOURCES = 10_000;

interface Job {
  readonly name: string;
  readonly credentials: number;
  readonly exitCode?: number;
  readonly state: Json;
  readonly config: Json;
}

/** PostgreSQL users on one schedule, each with a Secret. One is applied, and the state of the others is copied from it. */
async function constructs(): Promise<Job> {
  const ws = await Workspace.create("terraform");
  const synth = (count: number): Json => {
    ws.synth((stack) => library(stack, count, ws.id));
    return JSON.parse(fs.readFileSync(ws.file("cdk.tf.json"), "utf8"));
  };
  synth(1);
  await ws.apply();
  const state = ws.state();
  const first = state.resources.filter(({ name }: { name: string }) => name.startsWith("User0_"));
  const credentials = Math.ceil(RESOURCES / first.length);
  const config = synth(credentials);
  const { password } = await ws.kubernetes.secret(ws.id, "db-0");
  ws.close();

  // A block's name ends in a hash of its construct path.
  const withoutHash = (name: string): string => name.replace(/_[0-9A-F]{8}$/, "");
  const blocks = Object.values({ ...(config.resource as Json), ...(config.data as Json) }) as Json[];
  const names = new Map(blocks.flatMap(Object.keys).map((name) => [withoutHash(name), name]));
  for (let i = 1; i < credentials; i++) {
    const copy = JSON.stringify(first)
      .replace(/User0_\w+/g, (name) => names.get(withoutHash(name).replace("User0", `User${i}`))!)
      .replaceAll(`${ws.id}_0`, `${ws.id}_${i}`)
      .replace(/\bdb-0\b/g, `db-${i}`)
      .replaceAll(password, passwordFor(`${i}`));
    state.resources.push(...JSON.parse(copy));
  }
  return { name: "Constructs", credentials, state, config };
}

/** Four blocks with `for_each`: a clock, a password, a role and a Secret. */
function repeated(): Job {
  const builder = new StateBuilder();
  const [start, end] = [Date.now() - DAY, Date.now() + DAY].map(rfc3339);
  for (let i = 0; i < RESOURCES / 4; i++) {
    const [name, password] = [`user${i}`, passwordFor(`${i}`)];
    const add = (address: string, attributes: Json, ...dependsOn: string[]): string =>
      builder.add(address, attributes, dependsOn, { index_key: name });
    const clock = add("time_rotating.all", { id: start, rfc3339: start, rotation_rfc3339: end, rotation_days: 2 });
    const generator = add("random_password.all", { keepers: { at: start }, result: password }, clock);
    const role = add("postgresql_role.all", { name, login: true, password }, generator);
    add("kubernetes_secret_v1.all", { metadata: [{ namespace: "shop", name }], data: { password } }, role);
  }
  return { name: "Raw, with for_each", credentials: RESOURCES / 4, state: builder.build(), config: {} };
}

/** The most rows that so many resources can give. */
function onlyKeys(): Job {
  const builder = new StateBuilder();
  for (let i = 0; i < RESOURCES; i++) {
    const attributes = {
      id: `AKIA${i}`,
      user: `user${i}`,
      secret: passwordFor(`${i}`),
      create_date: rfc3339(Date.now()),
    };
    builder.add(`aws_iam_access_key.user${i}`, attributes);
  }
  return { name: "Raw, each a credential", credentials: RESOURCES, exitCode: 8, state: builder.build(), config: {} };
}

/** A script that prints the state stands in for Terraform, so the time is the command's own. */
async function measure({ name, credentials, exitCode = 0, state, config }: Job): Promise<(string | number)[]> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "status-"));
  const write = (file: string, content: string): string => {
    fs.writeFileSync(path.join(folder, file), content, { mode: 0o755 });
    return path.join(folder, file);
  };
  try {
    const megabytes = fs.statSync(write("state", JSON.stringify(state, null, 2))).size / 1e6;
    write("cdk.tf.json", JSON.stringify(config, null, 2));
    const env = { ...process.env, TERRAFORM_BINARY_NAME: write("terraform", "#!/bin/sh\nexec cat state\n") };
    const probe = write(
      "probe.js",
      'process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())));',
    );
    const args = ["--require", probe, path.join(__dirname, "../dist/cli/main.js"), "status", folder, "--max-age=90d"];

    const [result] = await medians(5, [
      () => {
        const run = spawnSync(process.execPath, args, { env, encoding: "utf8", maxBuffer: 2 ** 30 });

        const count = (pattern: RegExp): number | undefined => run.stdout.match(pattern)?.length;
        if (run.status !== exitCode || count(/ yes$/gm) !== credentials || count(/^ +(copy|FAILS)/gm) !== credentials) {
          throw new Error(`status gave a wrong result, with exit code ${run.status}:\n${run.stderr}`);
        }
        const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(run.stderr);
        return { cpu: (userCPUTime + systemCPUTime) / 1e6, peak: (maxRSS * 1024) / 1e6 };
      },
    ]);
    return [name, credentials.toLocaleString("en"), megabytes, result.cpu, result.peak];
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

export async function status(): Promise<void> {
  const rows = [await measure(await constructs()), await measure(repeated()), await measure(onlyKeys())];
  printTable(["10,000 resources", "Credentials", "State, MB", "CPU, s", "Peak, MB"], rows);
}
