/** What can happen to a service account key besides its rotation. */
import { google, RAW, STRATEGIES } from "./support";
import {
  Delivery,
  Duration,
  Moved,
  RawResource,
  RotatingServiceAccountKey,
  RotatingServiceAccountKeyProps,
  RotationSchedule,
} from "../../../lib";
import { GRID_ONLY, remedies, scenario, Workspace } from "../../lab";
import { PROJECT } from "../../lab/fakes/google";

const NAMES = Object.keys(STRATEGIES);

/** One key for each strategy, each with an account and a Kubernetes Secret of the strategy's name. */
function site(ws: Workspace) {
  const { iam, synth } = google(ws);
  return {
    iam,
    synth,
    keys: (props: (name: string) => Partial<RotatingServiceAccountKeyProps> = () => ({}), renamed = false) =>
      synth((stack) => {
        for (const [name, strategy] of Object.entries(STRATEGIES)) {
          const all = { serviceAccount: iam.addAccount(name), strategy, ...props(name) };
          const key = new RotatingServiceAccountKey(stack, renamed ? `new-${name}` : name, all);
          key.deliverTo(Delivery.kubernetesSecret({ namespace: ws.id, name }));
          Moved.fromId(key, name);
        }
      }),
    files: () => Promise.all(NAMES.map(async (name) => (await ws.kubernetes.secret(ws.id, name))["key.json"])),
    work: (files: string[]) => files.map((file) => iam.logsIn(file)),
    counts: () => NAMES.map((name) => iam.keys(iam.addAccount(name)).length),
  };
}

scenario(
  "a key is adopted whatever its arguments, moves, is revoked, and follows a new account",
  async (ws) => {
    const { iam, synth, keys, files, work, counts } = site(ws);
    const type = "google_service_account_key";
    synth((stack) =>
      NAMES.forEach((name) => {
        const account = `projects/${PROJECT}/serviceAccounts/${iam.addAccount(name)}`;
        const body = { service_account_id: account, keepers: { month: "12" }, public_key_type: "TYPE_RAW_PUBLIC_KEY" };
        new RawResource(stack, `old-${name}`, { type, body });
      }),
    );
    await ws.apply();
    const live = NAMES.flatMap((name) => iam.keys(iam.addAccount(name)));
    keys((name) => ({ adopt: { address: `${type}.old-${name}` } }));
    await ws.converge();
    const adopted = await files();
    expect(adopted.map((file) => JSON.parse(file).private_key_id)).toEqual(live);
    expect(work(adopted)).toEqual([true, true, true]);

    keys((name) => ({ serviceAccount: `projects/-/serviceAccounts/${iam.addAccount(name)}` }), true);
    expect((await ws.plan()).filter((change) => !change.startsWith("move "))).toEqual([]);

    const revoked = { revoke: "incident-7", propagationDelay: Duration.seconds(1) };
    keys(() => revoked, true);
    expect(await ws.converge()).toContain("check that the old keys are gone");
    const next = await files();
    expect([work(adopted), work(next), counts()]).toEqual([
      [false, false, false],
      [true, true, true],
      [1, 1, 1],
    ]);

    keys((name) => ({ ...revoked, serviceAccount: iam.addAccount(`other-${name}`) }), true);
    await ws.converge();
    const others = await files();
    expect(others.map((file) => JSON.parse(file).client_email.split("@")[0])).toEqual(NAMES.map((n) => `other-${n}`));
    expect([work(next), work(others)]).toEqual([
      [false, false, true],
      [true, true, true],
    ]);
  },
  GRID_ONLY,
);

scenario(
  "a key that is deleted outside is replaced; one that is unreadable stops the plan; a disabled one needs a rotation",
  async (ws) => {
    const { iam, keys, files, work, counts } = site(ws);
    keys();
    await ws.apply();
    iam.accounts.forEach((account) => account.clear());
    await ws.converge();
    const second = await files();
    expect(work(second)).toEqual([true, true, true]);

    ws.cloud.fail(/iam\.googleapis\.com/, Infinity);
    expect(await ws.failedApply()).toContain("Error 403");
    ws.cloud.heal();
    iam.accounts.forEach((account) => account.forEach((key) => (key.disabled = true)));
    await ws.requireEmptyPlan();
    expect(work(second)).toEqual([false, false, false]);

    keys(() => ({ revoke: "disabled" }));
    await ws.apply();
    expect([work(await files()), counts()]).toEqual([
      [true, true, true],
      [1, 1, 1],
    ]);
  },
  GRID_ONLY,
);

scenario(
  "raw: the provider forgets a live key after a 403 on read, and after a 403 on delete",
  async (ws) => {
    const { iam, synth } = google(ws);
    const email = iam.addAccount("raw");
    synth(
      (stack) =>
        new RawResource(stack, "Key", { type: "google_service_account_key", body: { service_account_id: email } }),
    );
    await ws.apply();
    ws.cloud.fail(/iam\.googleapis\.com/, Infinity);
    await ws.failedApply();
    ws.cloud.heal();
    await ws.apply();
    expect(iam.keys(email)).toHaveLength(2);

    ws.cloud.fail(/^DELETE/);
    await ws.destroy();
    expect([ws.addresses(), iam.keys(email).length]).toEqual([[], 2]);
  },
  RAW,
);

scenario(
  "an account that has ten keys keeps its live one until there is room",
  async (ws) => {
    const { iam, keys, files, work, counts } = site(ws);
    keys();
    await ws.apply();
    const first = await files();
    for (const email of iam.accounts.keys()) {
      Array.from({ length: 9 }, () => iam.createKey(email));
    }
    keys(() => ({ trigger: "2" }));
    expect((await ws.failedApply()).match(/Error 400: Precondition check failed/g)).toHaveLength(2);
    expect([work(first), work(await files())]).toEqual([
      [false, true, true],
      [true, true, true],
    ]);

    iam.accounts.forEach((account) => account.delete([...account.keys()][1]));
    await ws.converge(...remedies(await ws.failedPlan()));
    expect([work(first), work(await files()), counts()]).toEqual([
      [false, false, true],
      [true, true, true],
      [9, 9, 10],
    ]);
  },
  GRID_ONLY,
);

scenario(
  "plans warn of a key that expires too early, and stop in its last week",
  async (ws) => {
    const { iam, synth } = google(ws);
    iam.lifetimeDays = 35;
    synth((stack) => {
      const schedule = new RotationSchedule(stack, "Monthly", { every: Duration.days(30) });
      const serviceAccount = iam.addAccount("expiring");
      new RotatingServiceAccountKey(stack, "Enough", { serviceAccount, schedule });
      new RotatingServiceAccountKey(stack, "Short", { serviceAccount, schedule, strategy: STRATEGIES.kept });
      new RotatingServiceAccountKey(stack, "Manual", { serviceAccount });
    });
    await ws.apply();
    const failing = async () => {
      await ws.plan();
      const checks: { status: string; address: { name: string } }[] = (await ws.planJson()).checks;
      return checks.flatMap(({ status, address }) => (status === "fail" ? address.name.split("_")[0] : [])).sort();
    };
    expect(await failing()).toEqual(["Short"]);
    ws.advance(20);
    expect(await failing()).toEqual(["Manual"]);
    ws.advance(11);
    expect((await ws.failedPlan()).match(/Stack\/\w+(?=: schedule: the key expires[^:]*:\d\d:[^:]*Run:)/g)).toEqual([
      "Stack/Manual",
    ]);
  },
  GRID_ONLY,
);
