/** Times the built `credential-lifecycle review` on a generated plan. Run `npm run compile` first. */
import { spawnSync } from "child_process";
import { createHash } from "crypto";
import * as fs from "fs";
import * as os from "os";
import * as path from "path";
import { Json } from "../lib/terraform/private/paths";
import { PlanBuilder, reading } from "../test/unit/cli/plan-builder";

export interface PlanReviewResult {
  readonly resources: number;
  readonly planMegabytes: number;
  readonly seconds: number;
  readonly peakMegabytes: number;
}

const PER_SERVICE = 10;

const digest = (text: string): string => createHash("sha256").update(text).digest("hex");

/** A user, its two markers, its Secret, and six resources of ordinary size. Every fourth Secret is wired raw. */
function addService(plan: PlanBuilder, i: number): void {
  const user = `ovh_cloud_project_database_mongodb_user.S${i}`;
  const [started, applied] = ["Started", "Applied"].map((id) => `terraform_data.S${i}_Rotation_${id}_0123ABCD`);
  const password = digest(`password${i}`).slice(0, 24);
  const marker = (address: string, source: string, dependsOn: string[]): unknown =>
    plan.add(address, {
      actions: ["delete", "create"],
      before: { id: digest(address), input: "2026-01-01T00:00:00Z", triggers_replace: { schedule: digest(source) } },
      after: { input: "2026-04-01T00:00:00Z" },
      unknown: { id: true, triggers_replace: { schedule: true } },
      replacePaths: [["triggers_replace"]],
      expressions: { triggers_replace: reading(`${source}.id`) },
      dependsOn,
    });
  marker(started, "time_rotating.clock", ["time_rotating.clock"]);
  marker(applied, user, [started, user]);
  const account = { id: digest(`${i}`), name: `s${i}@admin`, cluster_id: "cluster", roles: ["read@db"], password };
  plan.add(user, {
    actions: ["update"],
    before: { ...account, password_reset: digest(started) },
    after: account,
    unknown: { password_reset: true },
    sensitive: { password: true },
    expressions: { password_reset: reading(`${started}.id`) },
    dependsOn: [started],
  });

  const metadata = [{ name: `s${i}`, namespace: "shop", uid: digest(`uid${i}`), labels: { app: `s${i}` } }];
  const secret = { metadata, type: "Opaque", data: { password, uri: `mongodb://s${i}:${password}@db.example/shop` } };
  const isRaw = i % 4 === 0;
  plan.add(`kubernetes_secret_v1.S${i}`, {
    before: secret,
    ...(isRaw ? {} : { actions: ["update"], after: { metadata, type: "Opaque" }, unknown: { data: true } }),
    sensitive: { data: true },
    expressions: { data: reading(`${user}.password`, ...(isRaw ? [] : [`${applied}.id`])) },
    dependsOn: [started, user, applied],
  });

  for (let n = 4; n < PER_SERVICE; n++) {
    const name = `s${i}-${n}`;
    const Statement = [
      { Effect: "Allow", Action: ["s3:GetObject", "s3:PutObject"], Resource: `arn:aws:s3:::${name}/*` },
    ];
    const before: Json = {
      arn: `arn:aws:iam::123456789012:role/${name}`,
      assume_role_policy: JSON.stringify({ Version: "2012-10-17", Statement }),
      create_date: "2026-01-01T00:00:00Z",
      description: `The role of the service ${name}`,
      force_detach_policies: false,
      id: name,
      inline_policy: [],
      max_session_duration: 3600,
      name,
      path: "/",
      permissions_boundary: "",
      tags: { service: name, team: "shop", environment: "production" },
      tags_all: { service: name, team: "shop", environment: "production" },
      unique_id: digest(name).slice(0, 21),
    };
    const expressions = { name: { constant_value: name }, tags: reading("local.tags"), path: reading("var.path") };
    plan.add(`aws_iam_role.${name}`, { before, expressions });
  }
}

/** A plan in which one expired schedule rotates every credential. */
export function generatePlan(resources: number): string {
  const plan = new PlanBuilder();
  plan.add("time_rotating.clock", {
    actions: ["create"],
    after: { rotation_days: 90 },
    drifted: { rotation_rfc3339: "2026-04-01T00:00:00Z" },
  });
  for (let i = 0; i < resources / PER_SERVICE; i++) {
    addService(plan, i);
  }
  return JSON.stringify(plan.build());
}

export function benchPlanReview(resources = 10_000): PlanReviewResult {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "plan-review-"));
  try {
    const [plan, probe] = ["plan.json", "probe.js"].map((name) => path.join(folder, name));
    fs.writeFileSync(plan, generatePlan(resources));
    fs.writeFileSync(probe, 'process.on("exit", () => console.error(process.resourceUsage().maxRSS));');

    const args = ["--require", probe, path.join(__dirname, "../dist/cli/main.js"), "review", plan];
    const start = performance.now();
    const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: "utf8", maxBuffer: 2 ** 30 });
    const seconds = (performance.now() - start) / 1000;

    const services = Math.ceil(resources / PER_SERVICE);
    const count = (pattern: RegExp): number => stdout.match(pattern)?.length ?? 0;
    if (status !== 2 || count(/^rotated/gm) !== services || count(/^ +STALE/gm) !== Math.ceil(services / 4)) {
      throw new Error(`The review gave a wrong result, with exit code ${status}:\n${stderr}`);
    }
    return {
      resources,
      planMegabytes: fs.statSync(plan).size / 1e6,
      seconds,
      peakMegabytes: (Number(stderr) * 1024) / 1e6,
    };
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}
