/** The review of real plans for the documented edits of this library's constructs. None of them may fail it. */
import { RandomProvider } from "@cdktf/provider-random/lib/provider";
import { reviewOf } from "./plan-review";
import * as current from "../../lib";
import { GRID_ONLY, postgres, remedies, scenario, Workspace } from "../lab";

const { DbEngine, Delivery, Duration, PasswordStore, RotatingDbUser, RotatingSecret, RotationStrategy } = current;

/** Requires a pass, and returns each row as `action construct account logins`, without what differs between runs. */
async function rows(ws: Workspace, ...args: string[]): Promise<string[]> {
  const { credentials, deliveries = [], failures } = await reviewOf(ws, ...args);
  const all = [
    ...credentials.map(({ action, construct, account, loginsFail }) => [
      action,
      construct,
      account,
      { true: "gap", false: "no gap", undefined: "" }[`${loginsFail}`],
    ]),
    ...deliveries.map(({ action, construct, place }) => [action, "delivery", construct, place]),
  ].map((cells) => cells.filter(Boolean).join(" "));
  const shown = all.map((text) => text.replaceAll(ws.id, "app").replace(/_[\da-f]{8}/, "_*")).sort();
  expect({ shown, failures }).toEqual({ shown, failures: [] });
  return shown;
}

scenario("a user is adopted, switches overlap on and off, and loses its delivery", async (ws) => {
  const edit = ({ overlap = false, trigger = "", delivers = true, adopts = false }) =>
    ws.synth((stack) => {
      const currentPassword = current.SecretValue.unsafePlainText("The-live-password");
      const user = new current.RotatingDbUser(stack, "App", {
        engine: current.DbEngine.postgreSql(),
        username: ws.id,
        trigger,
        adopt: adopts ? { importId: ws.id, currentPassword } : undefined,
        strategy: overlap ? current.RotationStrategy.overlap({ grace: current.Duration.seconds(0) }) : undefined,
      });
      if (delivers) {
        user.deliverTo(current.Delivery.kubernetesSecret({ namespace: ws.id, name: "db" }));
      }
    });
  const seen: string[][] = [];
  await postgres.sql(`CREATE ROLE ${ws.id} LOGIN PASSWORD 'The-live-password'`);
  const overlap = true;
  for (const props of [{ adopts: true }, { trigger: "2" }, { overlap }, { overlap, trigger: "3" }, {}]) {
    edit(props);
    const isSwitch = seen.length === 2;
    seen.push(await rows(ws, ...(isSwitch ? remedies(await ws.failedPlan()) : [])));
    await ws.apply("saved.plan");
  }
  edit({ delivers: false });
  seen.push(await rows(ws));

  const path = " Stack/App";
  expect(seen).toEqual([
    [`adopted${path} app`],
    [`rotated${path} app gap`],
    [`retired${path} app`, `rotated${path} gap`],
    [`rotated${path} app_* no gap`],
    [`retired${path} app_*`, `rotated${path} app gap`],
    [`deleted delivery${path} app/db`],
  ]);
});

scenario(
  "the lab refuses to apply a plan that loses a construct's credential, unless it is told",
  async (ws) => {
    ws.synth((stack) => new RotatingSecret(stack, "Token"));
    await ws.apply();
    const replace = `-replace=${ws.addresses().find((address) => address.startsWith("random_password"))}`;
    await expect(ws.apply(replace)).rejects.toThrow(/fails the review[^]*"construct":"Stack\/Token"/);
    ws.expectAlarm();
    await ws.converge(replace);
  },
  { grid: ["terraform"], always: ["terraform"] },
);

scenario(
  "a password store is switched on and off",
  async (ws) => {
    const edit = (stored: boolean, trigger = "") =>
      ws.synth((stack) => {
        new RandomProvider(stack, "random");
        const props = () => ({ trigger, passwordStore: stored ? PasswordStore.secretsManager() : undefined });
        const user = new RotatingDbUser(stack, "App", { engine: DbEngine.postgreSql(), username: ws.id, ...props() });
        user.deliverTo(Delivery.kubernetesSecret({ namespace: ws.id, name: "db" }));
        user.deliverTo(Delivery.ssmParameter({ name: `/${ws.id}/db` }));
        const strategy = RotationStrategy.overlap({ grace: Duration.seconds(0) });
        new RotatingSecret(stack, "Token", { strategy, ...props() });
      });
    edit(false);
    await ws.apply();
    edit(true);
    const on = await reviewOf(ws);
    await ws.apply("saved.plan");
    edit(true, "2");
    const rotation = await rows(ws);
    edit(false);
    const off = await reviewOf(ws, `-replace=${ws.addresses().find((address) => address.startsWith("kubernetes"))}`);

    expect(on.credentials.flatMap(({ consumers }) => consumers.map(({ status }) => status))).toEqual([
      "follows",
      "follows",
    ]);
    expect(rotation).toEqual(["rotated Stack/App app gap", "rotated Stack/Token no gap"]);
    expect([on.exitCode, off.exitCode]).toEqual([0, 0]);
  },
  GRID_ONLY,
);
