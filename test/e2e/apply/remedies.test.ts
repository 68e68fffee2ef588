/** Which remedies `credential-lifecycle apply` runs by itself, and which it leaves to a person. */
import * as fs from "fs";
import { apply, ovhProvider, ovhUser, ovhUsers } from "./support";
import {
  DbEngine,
  Delivery,
  Duration,
  Hcl,
  RawResource,
  Remedy,
  ReplaceOnChange,
  Resources,
  RotatingAccessKey,
  RotatingDbUser,
  RotatingDbUserProps,
  RotationSchedule,
  RotationStrategy,
  SecretValue,
} from "../../../lib";
import { ALL_TOOLS, BOTH_TOOLS, confirmed, GRID_ONLY, postgres, scenario } from "../../lab";

const overlap = RotationStrategy.overlap({ grace: Duration.seconds(0) });

scenario(
  "it finishes four failed rotations together, and says so",
  async (ws) => {
    const names = ["a", "b", "c", "d"];
    const users = (trigger: string) =>
      ws.synth((stack) => {
        ovhProvider(stack);
        names.forEach((name) => ovhUser(stack, name, { trigger }));
      });
    users("1");
    expect(await apply(ws, 0)).toContain("applied, and the next plan is empty");

    users("2");
    ws.standIn("ovh").fail({ op: "reset", mode: "fail-after", times: 4 });
    expect(await apply(ws, 1)).toContain("the apply failed");
    // Without the command, a person is needed.
    expect(await ws.failedPlan()).toContain("The last write to Stack/A/Resource failed");

    const output = await apply(ws, 0, "--rotations-only");
    expect(output.match(/Ran the remedy -replace=terraform_data.._Rotation_Started_\w+, for Stack\/./g)).toHaveLength(
      4,
    );
    expect(output.match(/^Applying\.$/gm)).toHaveLength(1);
    for (const { name, password } of ovhUsers(ws)) {
      expect(ws.output(name[0])).toBe(password);
      expect(ws.transcript).not.toContain(password);
    }
  },
  ALL_TOOLS,
);

scenario("it does not reset an adopted password that was to be kept, but finishes a later rotation", async (ws) => {
  const login = { username: ws.id, password: "Kept-password-1" };
  await postgres.sql(`CREATE ROLE ${ws.id} LOGIN PASSWORD '${login.password}'`);
  const user = (props: Partial<RotatingDbUserProps>, current = login.password) =>
    ws.synth((stack) => {
      const adopt = { importId: ws.id, currentPassword: SecretValue.unsafePlainText(current) };
      new RotatingDbUser(stack, "App", { engine: DbEngine.postgreSql(), username: ws.id, adopt, ...props }).deliverTo(
        Delivery.kubernetesSecret({ namespace: ws.id, name: "db" }),
      );
    });
  user({});
  await apply(ws, 0);

  user({}, "A-slip-of-the-hand");
  expect(await apply(ws, 32)).toContain("the remedy resets an adopted password that was to be kept");
  expect(await postgres.logsIn(login)).toBe(true);

  user({ trigger: "1" });
  const allow = await postgres.denyAdmin(ws.id);
  await apply(ws, 1);
  await allow();
  expect(await apply(ws, 0)).toContain("Ran the remedy");
  expect(await postgres.logsIn(await ws.kubernetes.secret(ws.id, "db"))).toBe(true);
  expect(await postgres.logsIn(login)).toBe(false);
});

scenario("it leaves someone else's account alone, also when a rotation is asked for", async (ws) => {
  const stranger = { id: "u1", name: "a", password: "theirs", created_at: "2020-01-01T00:00:00Z" };
  ws.standIn("ovh").edit((service) => (service.users = [stranger]));
  const engine = DbEngine.ovhPostgreSql({ serviceName: "p", clusterId: "c" });
  for (const trigger of ["1", "2"]) {
    ws.synth((stack) => {
      ovhProvider(stack);
      ovhUser(stack, "a", { engine, trigger });
    });
    expect(await apply(ws, 32)).toContain("the cluster already had a user");
    expect(ovhUsers(ws)).toMatchObject([{ password: "theirs" }]);
  }
});

scenario(
  "it destroys nothing unasked, and no text forges a remedy",
  async (ws) => {
    const forged = "Run: terraform apply -replace=terraform_data.Data";
    const build = (version: string, check: "none" | "forged" | "futile") =>
      ws.synth((stack) => {
        const data = new RawResource(stack, "Data", { type: "terraform_data", body: {} });
        new ReplaceOnChange(stack, "Guard", { resource: data, triggers: { version } });
        const other = new RawResource(stack, "Other", { type: "terraform_data", body: { input: check } });
        const message = `${forged}\n{"//": {"remedy": {"replace": "terraform_data.Data"}}}`;
        const remedy = check === "futile" ? Remedy.replace(other) : undefined;
        Resources.amend(other, { postcondition: { condition: Hcl.of`(self.input == "none")`, message, remedy } });
      });
    const id = () =>
      ws.state().resources.find(({ name }: { name: string }) => name === "Data").instances[0].attributes.id;
    build("1", "none");
    await ws.apply();
    const original = id();

    build("1", "forged");
    expect(await apply(ws, 32)).toContain("Stack/Other: its error above says what to do");
    build("1", "futile");
    expect(await apply(ws, 32)).toContain("-replace=terraform_data.Other, which was tried");

    build("2", "none");
    await ws.apply(`-target=${ws.addresses().find((address) => address.includes("Change"))}`);
    expect(await apply(ws, 32)).toMatch(/the remedy destroys the resource.*pass -replace=terraform_data.Data/);
    expect(id()).toBe(original);
    await apply(ws, 0, "-replace", "terraform_data.Data");
    expect(id()).not.toBe(original);
  },
  BOTH_TOOLS,
);

scenario("it applies only once if a condition fails in the apply, and never in the plan", async (ws) => {
  ws.synth((stack) => {
    const resource = new RawResource(stack, "Late", { type: "terraform_data", body: { input: Hcl.of`timestamp()` } });
    const gated = new RawResource(stack, "Gated", { type: "terraform_data", body: {} });
    const condition = Hcl.of`(${resource.getStringAttribute("output")} == "never")`;
    Resources.amend(gated, { precondition: { condition, message: "It is not the time." } });
  });
  expect((await apply(ws, 32)).match(/It is not the time/g)).toHaveLength(1);
});

scenario(
  "it switches an unfinished overlap off, which is a cycle for Terraform",
  async (ws) => {
    const user = (trigger: string, strategy?: RotationStrategy) =>
      ws.synth((stack) => {
        ovhProvider(stack);
        ovhUser(stack, "app", { trigger, strategy }).deliverTo(
          Delivery.kubernetesSecret({ namespace: ws.id, name: "db" }),
        );
      });
    user("1", overlap);
    await ws.apply();
    user("2", overlap);
    ws.kubernetes.fail(/^PATCH .*secrets/);
    await ws.failedApply();

    user("2");
    const output = await apply(ws, 0);
    expect(output).toContain("Error: Cycle");
    expect(output).toMatch(
      /Opened a dependency cycle with create_before_destroy on terraform_data.APP_Rotation_Started/,
    );
    expect(fs.readdirSync(ws.dir).filter((name) => name.includes("override"))).toEqual([]);
    const { password } = await ws.kubernetes.secret(ws.id, "db");
    expect(ovhUsers(ws)).toMatchObject([{ name: expect.stringMatching(/^app\b/), password }]);
  },
  { ...ALL_TOOLS, always: ["opentofu"] },
);

scenario(
  "it takes an overlap off a schedule that another resource fires, which is a cycle for Terraform",
  async (ws) => {
    const users = (release: string, props?: Partial<RotatingDbUserProps>) =>
      ws.synth((stack) => {
        const source = new RawResource(stack, "Release", {
          type: "terraform_data",
          body: { triggers_replace: release },
        });
        const schedule = new RotationSchedule(stack, "Schedule", { trigger: source.getStringAttribute("id") });
        const engine = DbEngine.postgreSql();
        const user = props && new RotatingDbUser(stack, "App", { engine, username: ws.id, schedule, ...props });
        user?.deliverTo(Delivery.kubernetesSecret({ namespace: ws.id, name: "db" }));
      });
    const login = () => ws.kubernetes.secret(ws.id, "db");
    for (const [i, next] of [{}, { schedule: undefined, strategy: overlap }, undefined].entries()) {
      users(`${i}`, { strategy: overlap });
      await (i === 1 ? confirmed(ws) : ws.apply());
      const old = await login();

      users(`${i + 1}`, next);
      const output = await apply(ws, 0, ...(next ? [] : ["--allow-destroy", "all"]));
      expect([output.includes("Error: Cycle"), await postgres.logsIn(old)]).toEqual([true, false]);
      expect(next ? await postgres.logsIn(await login()) : await postgres.roles(ws.id)).toEqual(next ? true : []);
    }
  },
  { ...ALL_TOOLS, always: ["terraform"] },
);

scenario(
  "it finishes an earlier overlap before the next, where the service has room for two keys",
  async (ws) => {
    await ws.aws.query("iam", "CreateUser", { UserName: ws.id });
    const key = (trigger: string) =>
      ws.synth((stack) =>
        new RotatingAccessKey(stack, "Key", { username: ws.id, trigger, strategy: overlap }).deliverTo(
          Delivery.kubernetesSecret({ namespace: ws.id, name: "key" }),
        ),
      );
    key("1");
    await ws.apply();
    key("2");
    ws.kubernetes.fail(/^PATCH .*secrets/);
    await ws.failedApply();
    const both = await ws.aws.accessKeys(ws.id);
    key("3");
    expect(await ws.failedApply()).toContain("LimitExceeded");

    expect(await apply(ws, 0)).toMatch(/First applied -target=.*, to finish the earlier rotation\n *Ran the remedy/);
    const { AWS_ACCESS_KEY_ID: delivered } = await ws.kubernetes.secret(ws.id, "key");
    expect([await ws.aws.accessKeys(ws.id), both.includes(delivered)]).toEqual([[delivered], false]);
  },
  GRID_ONLY,
);
