import { TerraformVariable } from "cdktf";
import * as lib from "../../../lib";
import { openingFrom } from "../../../lib/calendar/calendar";
import { synth } from "../synth";

const { CredentialAssertions, Duration, RotatingSecret, RotationSchedule, Weekday } = lib;
const every = Duration.days(90);
const days = [Weekday.TUESDAY, Weekday.THURSDAY];

const schedule = (props: object) => synth((stack) => new RotationSchedule(stack, "S", { every, ...props }));

test.each([
  [{ window: { days: [] } }, "window.days: lists no day, so the window never opens"],
  [{ window: { days: ["Tue"] } }, 'window.days: "Tue" is not known'],
  [{ window: { days, from: "09:00", to: "9:00" } }, "window: from 09:00 to 09:00 never opens"],
  [{ window: { days, from: "9am" } }, 'window.from: "9am" is not valid'],
  [{ window: { days, timeZone: "CET" } }, 'window.timeZone: "CET" is not a time zone'],
  [{ window: { days, timeZone: "Europe/Berln" } }, "is not a time zone"],
  [{ freezes: [{ from: "2027-02-30", to: "2027-03-04" }] }, 'freezes[0].from: "2027-02-30" is not a date'],
  [{ freezes: [{ from: "2027-12-18", to: "2027-12-18T17:00" }] }, "freezes[0].to"],
  [{ freezes: [{ from: "2028-01-04", to: "2027-12-18" }] }, "freezes[0]: ends before it starts"],
  [{ freezes: [{ from: "2027-01-01", to: "9999-12-30" }] }, "from opening for more than five years"],
  [{ spread: Duration.days(91) }, "spread: 91 days cannot be used"],
  [{ spread: Duration.days(1), every: undefined }, "spread: delays nothing"],
  [{ hold: "false" }, 'hold: "false" is not a boolean'],
])("%j is refused", (props, message) => {
  expect(() => schedule(props)).toThrow(message);
});

test("a token in a window is refused", () => {
  const build = () =>
    synth(
      (stack) =>
        new RotationSchedule(stack, "S", { window: { days, from: new TerraformVariable(stack, "v", {}).stringValue } }),
    );
  expect(build).toThrow("window.from: is a token");
});

test("ordinary spellings give the same configuration", () => {
  const timeZone = "Europe/Berlin";
  const one = { window: { days, from: "09:00", timeZone }, freezes: [{ from: "2027-07-01", to: "2027-07-02" }] };
  const other = {
    window: { days: ["thursday", "Tuesday", "TUESDAY"], from: "9:00:00", to: "24:00", timeZone },
    freezes: [{ from: "2027-06-30T22:00:00Z", to: "2027-07-03 00:00+02:00" }],
    hold: false,
  };
  expect(schedule(other).source).toBe(schedule(one).source);
});

test.each([
  [{}, undefined],
  [{ window: { days, from: "09:00", to: "15:00" } }, 4 * 24 + 18],
  // The night in which summer time ends has an hour more.
  [{ window: { days, from: "09:00", to: "15:00", timeZone: "Europe/Berlin" } }, 4 * 24 + 19],
  [{ window: { days: [Weekday.SATURDAY], from: "22:00", to: "02:00" } }, 6 * 24 + 20],
  [
    {
      freezes: [
        { from: "2027-12-18", to: "2027-12-24" },
        { from: "2027-12-25", to: "2027-12-27" },
      ],
    },
    10 * 24,
  ],
  // From the end of Thursday the 16th to Thursday, 6 January.
  [{ window: { days }, freezes: [{ from: "2027-12-18", to: "2028-01-04" }] }, 20 * 24],
  [{ window: { days }, spread: Duration.days(14) }, (14 + 2 * 4) * 24],
])("the longest wait of %j is %s hours", (props, hours) => {
  expect(schedule(props).built.longestWait?.toHours()).toBe(hours);
});

test("a window across midnight and the end of the week is one opening", () => {
  const window = { days: ["SATURDAY"], from: "22:00", to: "04:00", timeZone: "Europe/Berlin" };
  const opening = openingFrom({ window }, Date.parse("2027-03-24T00:00Z"));
  expect(opening).toEqual(["2027-03-27T21:00Z", "2027-03-28T02:00Z"].map(Date.parse));
});

describe("the longest wait counts", () => {
  const stackWith = (props: object, own: object = {}) =>
    synth((stack) => {
      new RotatingSecret(stack, "Token", { schedule: new RotationSchedule(stack, "S", { every, ...props }), ...own });
      return stack;
    }).built;

  test("for the longest period, which a hold fails", () => {
    const check = (limit: number, props: object, own?: object) => () =>
      CredentialAssertions.rotatesAtLeastEvery(stackWith(props, own), Duration.days(limit));
    expect(check(94, { window: { days } })).not.toThrow();
    expect(check(90, { window: { days } })).toThrow("rotates every 94 days with its schedule's longest wait");
    expect(check(365, { hold: true })).toThrow("has hold");
    expect(check(365, {}, { hold: true })).toThrow("has hold");
  });

  test("for a certificate's validity", () => {
    const certificate = (spread?: lib.Duration) => () =>
      synth((stack) => {
        const props = { dnsNames: ["a"], validity: Duration.days(100), strategy: lib.RotationStrategy.inPlace() };
        new lib.RotatingCertificate(stack, "C", {
          ...props,
          schedule: new RotationSchedule(stack, "S", { every, spread }),
        });
      });
    expect(certificate()).not.toThrow();
    expect(certificate(Duration.days(14))).toThrow("plus the longest wait (14 days)");
  });

  test("but not for the stored format", () => {
    const [plain, waiting] = [stackWith({}), stackWith({ window: { days }, spread: Duration.days(3) }, { hold: true })];
    const keeps = (before: typeof plain, after: typeof plain) => () =>
      CredentialAssertions.keepsCredentials(CredentialAssertions.storedFormat(before), after);
    expect(keeps(plain, waiting)).not.toThrow();
    expect(keeps(waiting, plain)).not.toThrow();
    expect(keeps(waiting, stackWith({ trigger: "2" }))).toThrow("manual");
  });
});
