import { TerraformStack, Testing } from "cdktf";
import {
  CredentialAssertions,
  Duration,
  RotatingClientSecret,
  RotatingClientSecretProps,
  RotationSchedule,
  RotationStrategy,
} from "../../../lib";
import { synth, warnings } from "../synth";

const { days } = Duration;
const application = { id: "0b1ec700-0000-4000-8000-00000000000a", clientId: "c11e4700-0000-4000-8000-00000000000b" };
const create = (stack: TerraformStack, props: Partial<RotatingClientSecretProps> = {}) => {
  const schedule = new RotationSchedule(stack, "Schedule", { every: days(30) });
  return new RotatingClientSecret(stack, "Api", { application, schedule, ...props });
};
const secret = (props?: Partial<RotatingClientSecretProps>) => synth((stack) => create(stack, props));
const keep = RotationStrategy.keepPrevious({ duration: days(7) });

test("its fields are the variables that the Azure SDKs read", () => {
  expect(Object.keys(secret().built.fields)).toEqual(["AZURE_TENANT_ID", "AZURE_CLIENT_ID", "AZURE_CLIENT_SECRET"]);
});

test("the object ID and the provider's id give the same configuration", () => {
  const long = secret({ application: { ...application, id: `/applications/${application.id}` } });
  expect(long.only("azuread_application_password").application_id).toBe(`/applications/${application.id}`);
  expect(long.source).toBe(secret().source);
});

test("the default validity is Entra ID's two years", () => {
  expect(secret().only("azuread_application_password").end_date).toContain('format("%dh", 17520)');
});

test.each<[Partial<RotatingClientSecretProps>, string]>([
  [{ application: undefined }, "application.id: is empty"],
  [{ application: { ...application, id: "billing" } }, 'application.id: "billing" is not valid'],
  [{ application: { ...application, clientId: "api://x" } }, "application.clientId: "],
  [{ application: { ...application, id: application.clientId } }, "application.id: is the same as clientId"],
  [{ validity: days(731) }, "validity: 731 days cannot be used"],
  [{ validity: days(37), strategy: keep }, "validity: with 37 days, a client secret would expire while it is in use"],
  [{ displayName: " " }, "displayName: "],
  [{ propagationDelay: Duration.hours(1) }, "propagationDelay: "],
  [{ adopt: { importId: "x" } }, "adopt.importId: Entra ID never shows"],
  [{ adopt: { address: "azuread_service_principal_password.a" } }, "adopt.address: "],
])("bad props are refused: %#", (props, message) => {
  expect(() => secret(props)).toThrow(`stack/Api: ${message}`);
});

test("a secret that no period renews must be accepted", () => {
  expect(warnings((stack) => create(stack, { schedule: undefined, acceptExpiry: true }))).toEqual([]);
  expect(() => synth((stack) => create(stack, { schedule: undefined }))).toThrow(
    "schedule: has no period, so nothing renews the client secret before it expires after 730",
  );
});

test("with no strategy, the new secret comes first and is given time to work", () => {
  const { only } = synth((stack) => create(stack));
  expect(only("azuread_application_password").lifecycle.create_before_destroy).toBe(true);
  expect(only("time_sleep").create_duration).toBe("30s");
});

test("a stack without the provider is refused", () => {
  const stack = new TerraformStack(Testing.app(), "stack");
  create(stack);
  expect(() => Testing.synth(stack, true)).toThrow(/without a matching provider.*azuread/s);
});

test.each([undefined, RotationStrategy.overlap({ grace: Duration.minutes(1) }), keep])(
  "the checks find nothing under strategy %#",
  (strategy) => {
    const stack = new TerraformStack(Testing.app(), "stack");
    create(stack, { strategy });
    expect(CredentialAssertions.findings(stack)).toEqual([]);
  },
);
