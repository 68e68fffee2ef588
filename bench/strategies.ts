/** What each strategy costs, for generated secrets on one schedule, beside raw resources. */
import * as fs from "fs";
import { Password } from "@cdktf/provider-random/lib/password";
import { Rotating } from "@cdktf/provider-time/lib/rotating";
import { TerraformStack } from "cdktf";
import { medians, printTable } from "./measure";
import { Duration, RawResource, RotatingSecret, RotationSchedule, RotationStrategy } from "../lib";
import { Platform, Workspace } from "../test/lab";

type Job = (stack: TerraformStack, count: number, trigger: string) => void;

const secrets =
  (strategy: RotationStrategy): Job =>
  (stack, count, trigger) => {
    const schedule = new RotationSchedule(stack, "Schedule", { every: Duration.days(90), trigger });
    for (let i = 0; i < count; i++) {
      new RotatingSecret(stack, `Secret${i}`, { schedule, strategy });
    }
  };

/** @param further How many `terraform_data` each password gets. They read the clock, and nothing reads them. */
const raw =
  (further: number): Job =>
  (stack, count, trigger) => {
    const { id } = new Rotating(stack, "Clock", { rotationDays: 90, triggers: { trigger } });
    for (let i = 0; i < count; i++) {
      new Password(stack, `Secret${i}`, { length: 32, keepers: { id } });
      for (let n = 0; n < further; n++) {
        new RawResource(stack, `Data${i}-${n}`, { type: "terraform_data", body: { triggers_replace: id } });
      }
    }
  };

export const JOBS: Record<string, Job> = {
  Raw: raw(0),
  "In place": secrets(RotationStrategy.inPlace()),
  "Raw, as many as in place": raw(7),
  Overlap: secrets(RotationStrategy.overlap({ grace: Duration.seconds(0) })),
  "Keep previous": secrets(RotationStrategy.keepPrevious({ duration: Duration.days(7) })),
  "Raw, as many as keep previous": raw(17),
};

/** The CPU time of this process's children that have ended, and of theirs. Linux counts it in hundredths of a second. */
function childSeconds(): number {
  const fields = fs.readFileSync("/proc/self/stat", "utf8").split(") ")[1].split(" ");
  return (Number(fields[13]) + Number(fields[14])) / 100;
}

async function timed(ws: Workspace, ...args: string[]): Promise<{ cpu: number; wall: number }> {
  const [cpu, start] = [childSeconds(), performance.now()];
  const { ok, output } = await ws.run(...args);
  if (!ok) {
    throw new Error(output.slice(-4000));
  }
  return { cpu: childSeconds() - cpu, wall: (performance.now() - start) / 1000 };
}

export type Cost = Record<
  "instances" | "kilobytes" | "create" | "createWall" | "plan" | "rotation" | "rotationWall",
  number
>;

/** A first apply, an empty plan and a rotation. */
export async function costOf(platform: Platform, job: Job, count: number): Promise<Cost> {
  const ws = await Workspace.create(platform);
  ws.untune();
  ws.synth((stack) => job(stack, count, "1"));
  await ws.run("version");
  const create = await timed(ws, "apply", "-auto-approve");
  const instances = ws.state().resources.flatMap((resource: { instances: unknown[] }) => resource.instances).length;
  const kilobytes = fs.statSync(ws.file("terraform.tfstate")).size / 1000;
  const plan = await timed(ws, "plan", "-detailed-exitcode");
  ws.synth((stack) => job(stack, count, "2"));
  const rotation = await timed(ws, "apply", "-auto-approve");
  ws.close();
  return {
    instances,
    kilobytes,
    create: create.cpu,
    createWall: create.wall,
    plan: plan.cpu,
    rotation: rotation.cpu,
    rotationWall: rotation.wall,
  };
}

/** Each job at 10 and at 100 credentials. */
export async function strategies(): Promise<void> {
  const rows = [];
  for (const [name, job] of Object.entries(JOBS)) {
    for (const count of [10, 100]) {
      const { instances, kilobytes, plan, rotation, createWall, rotationWall } = await costOf("terraform", job, count);
      rows.push([name, `${count}`, `${instances}`, kilobytes.toFixed(0), plan, rotation, createWall, rotationWall]);
    }
  }
  const times = ["Plan, CPU s", "Rotation, CPU s", "First apply, s", "Rotation, s"];
  printTable(["Job", "Secrets", "Instances", "State, kB", ...times], rows);
}

/** How many times the CPU of rotation in place `keepPrevious` takes, for 20 credentials. */
export async function keepPreviousRatio(): Promise<void> {
  const [inPlace, kept] = await medians(
    3,
    ["In place", "Keep previous"].map((name) => () => costOf("terraform", JOBS[name], 20)),
  );
  const row = (name: string, key: keyof Cost) => [name, inPlace[key], kept[key], kept[key] / inPlace[key]];
  printTable(
    ["20 secrets", "In place, CPU s", "Keep previous, CPU s", "Ratio"],
    [row("An empty plan", "plan"), row("A rotation", "rotation")],
  );
}
