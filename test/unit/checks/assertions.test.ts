import { Password } from "@cdktf/provider-random/lib/password";
import { Rotating } from "@cdktf/provider-time/lib/rotating";
import { TerraformStack, Testing } from "cdktf";
import { Construct } from "constructs";
import { raw } from "./raw";
import {
  CredentialAssertions,
  DbEngine,
  Delivery,
  Duration,
  PasswordStore,
  RotatingAccessKey,
  RotatingDbUser,
  RotationSchedule,
  RotationStrategy,
} from "../../../lib";

const { keepsCredentials, noFindings, rotatesWith, storedFormat } = CredentialAssertions;
const engine = DbEngine.postgreSql();

describe("noFindings", () => {
  test("passes inside Testing.synthScope, and changes nothing", () => {
    const build = (scope: Construct) => new RotatingDbUser(scope, "App", { engine, username: "app" });
    expect(Testing.synthScope((scope) => noFindings(build(scope)))).toBe(Testing.synthScope(build));
  });

  test("lists each finding with its fix", () => {
    expect(() => noFindings(raw({ "postgresql_role.app": { password_wo: "x" } }))).toThrow(
      "Expected no credential findings in stack, but found 1:\n" +
        "  - stack [write-only-without-version] postgresql_role.app: password_wo is write-only and has no version, " +
        "so a new value is never sent.\n    Fix: set password_wo_version",
    );
  });

  test("refuses an App without a stack", () => {
    expect(() => noFindings(Testing.app({ outdir: "." }))).toThrow("has no stack to check");
  });
});

describe("rotatesWith", () => {
  let stack: TerraformStack;
  let schedule: RotationSchedule;
  beforeEach(() => {
    stack = raw({});
    schedule = new RotationSchedule(stack, "Quarterly", { every: Duration.days(90) });
  });

  test.each([
    ["in place", {}],
    ["with overlap", { strategy: RotationStrategy.overlap({ grace: Duration.seconds(1) }) }],
    ["with a store", { passwordStore: PasswordStore.secretsManager() }],
  ])("follows a user that rotates %s, and names the schedule that it does have", (_, props) => {
    const user = new RotatingDbUser(stack, "App", { engine, username: "app", schedule, ...props });
    rotatesWith(user, schedule);
    expect(() => rotatesWith(user, new RotationSchedule(stack, "Other"))).toThrow(
      "Expected stack/App to rotate with stack/Other, but:\n  - it rotates with stack/Quarterly/Clock",
    );
  });

  test("follows keepers and replacements", () => {
    const kept = new Password(stack, "Kept", { length: 8, keepers: { at: schedule.version } });
    const replaced = new Password(stack, "Replaced", { length: 8 });
    expect(() => rotatesWith(replaced, schedule)).toThrow("no schedule reaches random_password.Replaced");
    schedule.replaceOnRotation(replaced);
    const key = new RotatingAccessKey(stack, "Key", { username: "app", schedule });
    [kept, replaced, key].forEach((resource) => rotatesWith(resource, schedule));
  });

  test("is not fooled by wiring that never fires", () => {
    const clock = new Rotating(stack, "Clock", { rotationDays: 1 });
    const lookalikes = [
      { lifecycle: { replaceTriggeredBy: ["time_rotating.Clock"] } },
      { keepers: { at: clock.id }, lifecycle: { ignoreChanges: ["keepers"] } },
      { dependsOn: [clock] },
    ];
    lookalikes.forEach((props, i) => {
      expect(() => rotatesWith(new Password(stack, `P${i}`, { length: 8, ...props }), clock)).toThrow("no schedule");
    });
  });

  test("refuses what is no resource or no schedule", () => {
    const password = new Password(stack, "P", { length: 8 });
    expect(() => rotatesWith(stack, schedule)).toThrow("stack: resource: is not a resource");
    expect(() => rotatesWith(password, password)).toThrow("stack/P: schedule: is not a schedule");
  });
});

describe("storedFormat and keepsCredentials", () => {
  function version({ id = "App", trigger = "1", days = 90, roles = ["a"], length = 32, deliver = true } = {}) {
    const stack = raw({});
    const schedule = new RotationSchedule(stack, "Schedule", { every: Duration.days(days) });
    const postgres = DbEngine.postgreSql({ roles, passwordRules: { length } });
    const user = new RotatingDbUser(stack, id, { engine: postgres, username: "app", schedule, trigger });
    if (deliver) {
      user.deliverTo(Delivery.kubernetesSecret({ name: "db" }));
    }
    return stack;
  }
  const before = JSON.parse(JSON.stringify(storedFormat(version())));

  test("the list is plain, sorted and the same each time", () => {
    const format = storedFormat(version());
    expect(format).toStrictEqual(before);
    expect(format.map(({ address }) => address)).toEqual(format.map(({ address }) => address).sort());
    expect(format.filter(({ credential }) => credential).map(({ address }) => address.slice(0, -9))).toEqual([
      "postgresql_role.App",
      "random_password.App_Password",
      "terraform_data.App_Rotation_Started",
      "terraform_data.Schedule_Epoch",
      "time_rotating.Schedule_Clock",
    ]);
  });

  test("roles, the period and deliveries may change", () => {
    keepsCredentials(before, version({ roles: ["b"], days: 30, deliver: false }));
  });

  test.each([
    [{ trigger: "2" }, /Started_\w+: triggers_replace.manual was "1" and is "2"/],
    [{ length: 40 }, /random_password.App_Password_\w+: length was "32" and is "40"/],
    [{ id: "Renamed" }, /postgresql_role.App_\w+ is gone, so it would be destroyed/],
  ])("%j is reported", (props, message) => {
    expect(() => keepsCredentials(before, version(props))).toThrow(message);
  });

  test("a moved block keeps a credential, also in the triggers of another", () => {
    const blocks = (name: string) => ({
      [`random_password.${name}`]: { length: 8 },
      "postgresql_role.r": { password: `\${random_password.${name}.result}` },
    });
    const moved = [{ from: "random_password.a", to: "random_password.b" }];
    keepsCredentials(storedFormat(raw(blocks("a"))), raw({ ...blocks("b"), moved }));
  });

  test("a change within a local is reported, and a secret is not shown", () => {
    const stack = (password: string, other = "") =>
      raw({ "locals.l": { password, other }, "postgresql_role.r": { password: "${local.l.password}" } });
    const old = storedFormat(stack("hunter2"));
    keepsCredentials(old, stack("hunter2", "edited"));
    expect(() => keepsCredentials(old, stack("hunter3"))).toThrow(/password was "sha256:\w+" and is "sha256:\w+"$/);
  });

  test("a list without a credential is refused", () => {
    expect(() => keepsCredentials([], version())).toThrow("before: lists no credential");
  });
});
