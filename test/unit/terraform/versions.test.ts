import { olderThan } from "../../../lib/terraform/private/versions";

test.each([
  ["0.37.0", "all"],
  ["= 0.37", "all"],
  ["~> 0.37.0", "all"],
  ["< 0.38.0", "all"],
  [">= 0.30, <0.38", "all"],
  ["> 0.37.0, < 0.38.0", "all"],
  ["<= 0.38.0, != 0.38.0", "all"],
  ["0.38.0", "none"],
  [">=0.38", "none"],
  ["~> 2.0", "none"],
  ["> 0.38.0, != 0.38.1", "none"],
  ["v2.0.0-beta1", "none"],
  ["~> 0.37", "some"],
  ["> 0.37.0", "some"],
  ["<= 0.38.0", "some"],
  ["> 3, < 2", "some"],
  ["latest", "some"],
  ["", "some"],
  [undefined, "some"],
])("of the releases that %j allows, %s are older than 0.38.0", (constraint, expected) => {
  expect(olderThan("0.38.0", constraint)).toBe(expected);
});
