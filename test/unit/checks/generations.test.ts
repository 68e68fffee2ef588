/** The checks and the assertions on stacks that use `keepPrevious`, `revoke` and `verifyLogin`. */
import { Password } from "@cdktf/provider-random/lib/password";
import { TerraformStack } from "cdktf";
import { raw } from "./raw";
import {
  CredentialAssertions,
  CredentialBase,
  DbEngine,
  Delivery,
  Duration,
  OvhProvider,
  PasswordStore,
  RotatingAccessKey,
  RotatingCredential,
  RotatingDbUser,
  RotationProps,
  RotationSchedule,
  RotationStrategy,
  SecretValue,
  Workload,
} from "../../../lib";

const { findings, keepsCredentials, rotatesWith, storedFormat } = CredentialAssertions;
const { days } = Duration;
const keep = (duration: number, activateAfter?: number) =>
  RotationStrategy.keepPrevious({
    duration: days(duration),
    activateAfter: activateAfter === undefined ? undefined : days(activateAfter),
  });
const overlap = RotationStrategy.overlap({ grace: Duration.seconds(1) });

type Options = RotationProps & { every?: number; revokeAll?: string; verifyLogin?: boolean };

const postgres = { engine: DbEngine.postgreSql(), username: "app", endpoint: { host: "db.example.com" } };
const KINDS: Record<string, (stack: TerraformStack, props: Options) => CredentialBase> = {
  "a PostgreSQL user": (stack, props) => new RotatingDbUser(stack, "It", { ...postgres, ...props }),
  "a user with a store": (stack, props) =>
    new RotatingDbUser(stack, "It", { ...postgres, passwordStore: PasswordStore.secretsManager(), ...props }),
  "a MongoDB user": (stack, props) => {
    new OvhProvider(stack, "ovh", { version: "0.37.0" });
    const engine = DbEngine.ovhMongoDb({ clusterId: "c", roles: ["read@db"] });
    return new RotatingDbUser(stack, "It", { engine, username: "app", ...props, verifyLogin: false });
  },
  "an access key": (stack, props) => new RotatingAccessKey(stack, "It", { username: "ci", ...props }),
  "a factory's credential": (stack, props) =>
    new RotatingCredential(stack, "It", {
      ...props,
      factory: {
        create(scope) {
          const resource = new Password(scope, "Value", { length: 24 });
          return { resource, secrets: { value: SecretValue.fromToken(resource.result) } };
        },
      },
    }),
};

describe.each(Object.entries(KINDS))("%s", (kind, create) => {
  function build({ every = 30, revokeAll, ...props }: Options) {
    const stack = raw({});
    const schedule = new RotationSchedule(stack, "Schedule", { every: days(every), revoke: revokeAll });
    const credential = create(stack, { schedule, ...props });
    credential.deliverTo(Delivery.kubernetesSecret({ name: "it", restart: [Workload.deployment("app")] }));
    return { stack, schedule, credential };
  }
  const change = (before: Options, after: Options) => () =>
    keepsCredentials(storedFormat(build(before).stack), build(after).stack);

  test("with keepPrevious, it has no finding, and rotates with its own schedule alone", () => {
    for (const more of [{}, { revoke: "1", revokeAll: "2", verifyLogin: true }]) {
      const { stack, schedule, credential } = build({ strategy: keep(7, 2), ...more });
      const other = new RotationSchedule(stack, "Other", { every: days(1) });
      const field = Object.keys(credential.fields).at(-1);
      credential.deliverTo(Delivery.ssmParameter({ name: "all", template: `{{previous_${field}}} {{next_${field}}}` }));
      expect(findings(stack)).toEqual([]);
      rotatesWith(credential, schedule);
      expect(() => rotatesWith(credential, other)).toThrow("it rotates with stack/Schedule/Clock");
    }
  });

  test("the times of keepPrevious may change, and its trigger and the strategy may not", () => {
    const strategy = keep(7);
    change({ strategy }, { strategy: keep(9, 2), every: 40, verifyLogin: true })();
    expect(change({ strategy }, { strategy, trigger: "2" })).toThrow('triggers_replace.manual was "" and is "2"');
    for (const other of [{}, { strategy: overlap }]) {
      expect(change(other, { strategy })).toThrow("to keep its credentials");
      expect(change({ strategy }, other)).toThrow("to keep its credentials");
    }
  });

  // Each case synthesizes nine stacks, so one kind meets every strategy, and the others one.
  const isMain = kind === "a PostgreSQL user";
  const strategies = isMain ? { inPlace: undefined, overlap, keepPrevious: keep(7) } : { keepPrevious: keep(7) };
  describe.each(Object.entries(strategies))("under %s", (_, strategy) => {
    test.each(isMain ? ["revoke", "revokeAll"] : ["revoke"])(
      "%s may stay or go, and may not be set or changed",
      (prop) => {
        const revoked = (value?: string) => ({ strategy, [prop]: value });
        expect(findings(build({ ...revoked("1"), verifyLogin: true }).stack)).toEqual([]);
        change(revoked("1"), revoked("1"))();
        change(revoked("1"), revoked())();
        expect(change(revoked(), revoked("1"))).toThrow(/but:\n[^\n]*: revoke was not set and is "1"$/);
        expect(change(revoked("1"), revoked("2"))).toThrow(/but:\n[^\n]*: revoke was "1" and is "2"$/);
      },
    );
  });
});

test("OVH's PostgreSQL with verifyLogin has no finding, on a release that plans the password as unchanged", () => {
  const stack = raw({});
  new OvhProvider(stack, "ovh", { version: "0.37.0" });
  const engine = DbEngine.ovhPostgreSql({ clusterId: "c", lookUpEndpoint: true });
  new RotatingDbUser(stack, "It", { engine, username: "app", verifyLogin: true }).deliverTo(Delivery.secretsManager());
  expect(findings(stack)).toEqual([]);
});
