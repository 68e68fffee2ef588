/** `credential-lifecycle apply --rotations-only`, as a nightly job meets it. */
import * as fs from "fs";
import { TerraformOutput } from "cdktf";
import { nightly, refused } from "./support";
import {
  DbEngine,
  Delivery,
  Duration,
  Hcl,
  RawResource,
  RotatingCertificate,
  RotatingDbUser,
  RotatingSecret,
  RotatingSigningKey,
  RotationSchedule,
  RotationStrategy,
  Workload,
} from "../../../lib";
import { BOTH_TOOLS, GRID_ONLY, postgres, scenario } from "../../lab";

scenario(
  "rotations pass, and an edit is refused even within an attribute that the rotation changes",
  async (ws) => {
    const build = ({ trigger = "", revoke = "", edited = false }) =>
      ws.synth((stack) => {
        const word = edited ? "new" : "old";
        const schedule = new RotationSchedule(stack, "Schedule", { every: Duration.days(30) });
        const user = (id: string, strategy?: RotationStrategy) =>
          new RotatingDbUser(stack, id, {
            engine: DbEngine.postgreSql(),
            username: ws.id + id.toLowerCase(),
            schedule,
            trigger,
            revoke,
            strategy,
          });
        const to = (name: string, options = {}) => Delivery.kubernetesSecret({ namespace: ws.id, name, ...options });
        const plain = user("Plain");
        plain.deliverTo(to("plain", { restart: [Workload.deployment("api")] }));
        plain.deliverTo(to("extra", { id: "Extra", extra: { MODE: word } }));
        plain.deliverTo(
          to("template", { id: "Template", templates: { DSN: `${edited ? "{{username}}" : "user"}:{{password}}` } }),
        );
        plain.deliverTo(to("label", { id: "Label", labels: { team: word } }));
        user("Both", RotationStrategy.overlap({ grace: Duration.seconds(0) })).deliverTo(to("both"));
        const input = Hcl.of`sha256(format("%s%s", ${word}, ${plain.version}))`;
        new RawResource(stack, "Follower", { type: "terraform_data", body: { input } });
        new TerraformOutput(stack, "next", { value: schedule.nextRotation });
        return edited && new RotatingSecret(stack, "Unfinished", {});
      });
    const passwords = new Set<string>();
    const requireNewLogins = async () => {
      for (const name of ["plain", "both"]) {
        const login = await ws.kubernetes.secret(ws.id, name);
        expect([await postgres.logsIn(login), passwords.has(login.password)]).toEqual([true, false]);
        passwords.add(login.password);
      }
    };
    await ws.kubernetes.createWorkload(ws.id, "Deployment", "api");
    build({});
    await ws.apply();
    await requireNewLogins();

    ws.age(31);
    build({ edited: true });
    const changes = await refused(ws);
    expect(changes.filter((line) => !/Unfinished.*would be created/.test(line))).toEqual([
      "kubernetes_secret_v1.Plain_Extra: data would change",
      "kubernetes_secret_v1.Plain_Label: metadata would change",
      "kubernetes_secret_v1.Plain_Template: data would change",
      "terraform_data.Follower: input would change",
    ]);
    expect(changes).toContain("random_password.Unfinished: would be created");

    build({});
    await nightly(ws);
    await requireNewLogins();

    // A rotation by trigger whose deliveries fail, and the night after it.
    build({ trigger: "1" });
    ws.kubernetes.fail(/^PATCH .*secrets/, 5);
    await nightly(ws, 1);
    await nightly(ws);
    await requireNewLogins();

    build({ trigger: "1", revoke: "incident" });
    await nightly(ws);
    await requireNewLogins();
    passwords.forEach((password) => expect(ws.transcript).not.toContain(password));
  },
  BOTH_TOOLS,
);

scenario(
  "each step of keepPrevious passes",
  async (ws) => {
    ws.synth((stack) => {
      const schedule = new RotationSchedule(stack, "Schedule", { every: Duration.days(30) });
      const strategy = RotationStrategy.keepPrevious({ duration: Duration.days(3), activateAfter: Duration.days(1) });
      const to = (name: string) => Delivery.kubernetesSecret({ namespace: ws.id, name });
      const engine = DbEngine.postgreSql();
      new RotatingDbUser(stack, "App", { engine, username: ws.id, schedule, strategy }).deliverTo(to("db"));
      new RotatingSigningKey(stack, "Jwt", { schedule, strategy }).deliverTo(to("jwt"));
      new RotatingCertificate(stack, "Api", { schedule, strategy, dnsNames: ["api.internal"] }).deliverTo(to("tls"));
    });
    await ws.apply();
    const first = await ws.kubernetes.secret(ws.id, "db");
    const steps = [];
    for (const days of [31, 1.5, 3.5]) {
      ws.advance(days);
      expect(await nightly(ws)).toContain("applied, and the next plan is empty");
      const { password } = await ws.kubernetes.secret(ws.id, "db");
      steps.push([password === first.password, await postgres.logsIn(first)]);
    }
    expect(steps).toEqual([
      [true, true],
      [false, true],
      [false, false],
    ]);
  },
  GRID_ONLY,
);

scenario("in a stack of HCL, a due rotation passes and an edit is refused", async (ws) => {
  const write = (length: number) => {
    ws.configure({ terraform: { required_providers: { random: {}, time: {} } } });
    const hcl = `resource "time_rotating" "clock" { rotation_days = 30 }
      resource "random_password" "token" {
        length  = ${length}
        keepers = { due = time_rotating.clock.id }
      }
      resource "terraform_data" "copy" { input = sha256(random_password.token.result) }`;
    fs.writeFileSync(ws.file("main.tf"), hcl);
  };
  write(20);
  await ws.apply();
  ws.age(31);
  write(24);
  expect(await refused(ws)).toContain("random_password.token: length would change");
  write(20);
  expect(await nightly(ws)).toMatch(/rotated +random_password.token/);
});
