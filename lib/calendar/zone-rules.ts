/**
 * The time zones that a module's variable can name.
 *
 * A module does not know its zone at synth, so it holds them all. As rules they are small, and do not depend on the
 * release of Node. A unit test compares them with Node's own data.
 */

/** Summer time starts or ends on the first Sunday from a date on, so many minutes after that day's midnight in UTC. */
type Change = [date: string, minutes: number];

export interface ZoneRule {
  readonly names: string[];
  /** Of standard time from UTC, in minutes. */
  readonly offset: number;
  /** The start and the end of summer time, which is an hour ahead. Empty if there is none. */
  readonly summer: Change[];
}

type Summer = (offset: number) => Change[];

const none: Summer = () => [];
const europe: Summer = () => [
  ["03-25", 60],
  ["10-25", 60],
];
const america: Summer = (offset) => [
  ["03-08", 120 - offset],
  ["11-01", 60 - offset],
];
const southern =
  (start: string): Summer =>
  (offset) => [
    [start, 120 - offset],
    ["04-01", 120 - offset],
  ];

/** @param places Each is a region, a colon, and its cities. */
function rule(hours: number, summer: Summer, ...places: string[]): ZoneRule {
  const names = places.flatMap((place) => {
    const [region, cities] = place.split(": ");
    return cities ? cities.split(" ").map((city) => `${region}/${city}`) : [region];
  });
  return { names, offset: hours * 60, summer: summer(hours * 60) };
}

export const ZONE_RULES: ZoneRule[] = [
  rule(-10, none, "Pacific: Honolulu"),
  rule(-9, america, "America: Anchorage"),
  rule(-8, america, "America: Los_Angeles"),
  rule(-7, america, "America: Denver"),
  rule(-7, none, "America: Phoenix"),
  rule(-6, america, "America: Chicago Winnipeg"),
  rule(-6, none, "America: Costa_Rica Mexico_City"),
  rule(-5, america, "America: New_York Toronto"),
  rule(-5, none, "America: Bogota Lima Panama"),
  rule(-4, america, "America: Halifax"),
  rule(-3, none, "America: Argentina/Buenos_Aires Montevideo Sao_Paulo"),
  rule(0, none, "UTC", "Africa: Abidjan Accra", "Atlantic: Reykjavik"),
  rule(0, europe, "Europe: Dublin Lisbon London"),
  rule(1, none, "Africa: Algiers Lagos Tunis"),
  rule(
    1,
    europe,
    "Europe: Amsterdam Belgrade Berlin Bratislava Brussels Budapest Copenhagen Ljubljana Luxembourg",
    "Europe: Madrid Oslo Paris Prague Rome Stockholm Vienna Warsaw Zagreb Zurich",
  ),
  rule(2, none, "Africa: Johannesburg"),
  rule(2, europe, "Europe: Athens Bucharest Helsinki Kyiv Riga Sofia Tallinn Vilnius"),
  rule(3, none, "Africa: Nairobi", "Asia: Qatar Riyadh", "Europe: Istanbul Moscow"),
  rule(4, none, "Asia: Dubai Tbilisi"),
  rule(5, none, "Asia: Karachi Tashkent"),
  rule(5.5, none, "Asia: Colombo Kolkata"),
  rule(6, none, "Asia: Dhaka"),
  rule(7, none, "Asia: Bangkok Ho_Chi_Minh Jakarta"),
  rule(8, none, "Asia: Hong_Kong Kuala_Lumpur Manila Shanghai Singapore Taipei", "Australia: Perth"),
  rule(9, none, "Asia: Seoul Tokyo"),
  rule(9.5, southern("10-01"), "Australia: Adelaide"),
  rule(10, none, "Australia: Brisbane"),
  rule(10, southern("10-01"), "Australia: Melbourne Sydney"),
  rule(12, southern("09-24"), "Pacific: Auckland"),
];
