/** Service account keys and Secret Manager under each strategy, in one stack, since the provider is slow to start. */
import * as fs from "fs";
import { TerraformOutput } from "cdktf";
import { google, READER, STRATEGIES } from "./support";
import {
  CredentialSource,
  DbEngine,
  Delivery,
  Duration,
  PasswordStore,
  RotatingDbUser,
  RotatingServiceAccountKey,
  RotationSchedule,
  StoredCredential,
} from "../../../lib";
import { postgres, scenario } from "../../lab";
import { reviewOf } from "../plan-review";

const NAMES = Object.keys(STRATEGIES);

scenario("Google keys, deliveries, stores and sources converge under each strategy", async (ws) => {
  const { iam, secrets, synth } = google(ws);
  secrets.create("outside");
  secrets.add("outside", '{"token":"outside-1"}');
  synth((stack) => {
    const schedule = new RotationSchedule(stack, "Monthly", { every: Duration.days(30) });
    for (const [name, strategy] of Object.entries(STRATEGIES)) {
      const serviceAccount = iam.addAccount(name);
      const key = new RotatingServiceAccountKey(stack, `Key-${name}`, { serviceAccount, schedule, strategy });
      key.deliverTo(Delivery.kubernetesSecret({ namespace: ws.id, name }));
      const copy = Delivery.googleSecretManager({ name: `key-${name}` });
      key.deliverTo(copy);
      new TerraformOutput(stack, name, { value: { key: key.keyId, version: copy.version } });

      const passwordStore = PasswordStore.googleSecretManager({ name: `store-${name}` });
      const props = { engine: DbEngine.postgreSql(), username: `${ws.id}${name}`, schedule, strategy, passwordStore };
      new RotatingDbUser(stack, `User-${name}`, props).deliverTo(Delivery.googleSecretManager({ name: `db-${name}` }));
      if (name === "inplace") {
        [copy, passwordStore].forEach((secret) => secret.grantRead(READER));
      }
    }
    const source = CredentialSource.googleSecretManager({ name: "outside" });
    new StoredCredential(stack, "Outside", { source, fields: ["token"] }).deliverTo(
      Delivery.kubernetesSecret({ namespace: ws.id, name: "outside" }),
    );
  });

  /** Requires that every copy logs in, and returns the credentials. */
  const live = () =>
    Promise.all(
      NAMES.map(async (name) => {
        const { "key.json": file, ...others } = await ws.kubernetes.secret(ws.id, name);
        const login = JSON.parse(secrets.latest(`db-${name}`));
        expect([name, others, iam.logsIn(file), await postgres.logsIn(login)]).toEqual([name, {}, true, true]);
        expect(JSON.parse(secrets.latest(`key-${name}`))).toEqual(JSON.parse(file));
        expect(JSON.parse(secrets.latest(`store-${name}`)).password).toBe(login.password);
        const version = `${secrets.enabled(`key-${name}`).at(-1)}`;
        expect(ws.output(name)).toEqual({ key: JSON.parse(file).private_key_id, version });
        return { file, login };
      }),
    );

  await ws.apply();
  const first = await live();
  const stillWork = () =>
    Promise.all(first.map(async (old) => [iam.logsIn(old.file), await postgres.logsIn(old.login)]));

  ws.advance(31);
  secrets.add("outside", '{"token":"outside-2"}');
  // The review finds the schedule due, and neither a stale consumer nor a lost credential.
  expect(await reviewOf(ws)).toMatchObject({ exitCode: 0 });
  await ws.converge("saved.plan");
  const second = await live();
  expect(await stillWork()).toEqual([
    [false, false],
    [false, false],
    [true, true],
  ]);
  expect(await ws.kubernetes.secret(ws.id, "outside")).toEqual({ token: "outside-2" });

  ws.advance(8);
  await ws.converge();
  expect(await live()).toEqual(second);
  expect((await stillWork()).flat()).not.toContain(true);
  for (const name of NAMES) {
    expect(["key", "db", "store"].map((kind) => secrets.enabled(`${kind}-${name}`))).toEqual([
      [1, 2],
      [1, 2],
      name === "inplace" ? [1, 2] : [2],
    ]);
  }
  expect(secrets.outages).toEqual([]);
  expect(secrets.readableBy(READER)).toEqual(["key-inplace", "store-inplace"]);

  const state = fs.readFileSync(ws.file("terraform.tfstate"), "utf8");
  const hidden = [...second.map(({ login }) => login.password), "outside-2"];
  expect(hidden.filter((secret) => (state + ws.transcript).includes(secret))).toEqual([]);
  // A key file, the start of one in base64, or a warning about a key.
  expect(ws.transcript.match(/.{0,80}(PRIVATE KEY|ewogICJ0eXBl|in check\.Key-).{0,500}/gs)).toBeNull();
});
