/**
 * The construct ids that the commands look for. This file loads nothing else.
 *
 * State has no description, and neither has a construct that was removed, so these ids are all that tells their markers
 * apart. They are part of the stored format, and never change.
 */
export const Ids = {
  // Scopes within a construct.
  rotation: "Rotation",
  secrets: "Secrets",
  ttl: "Ttl",
  store: "Store",
  write: "Write",
  replace: "Replace",
  knownPassword: "KnownPassword",

  // The latch between a schedule's clock and its epoch.
  seen: "Seen",

  // A rotation's start marker, under each strategy.
  started: "Started",
  startedWithOverlap: "StartedWithOverlap",
  startedKeepingPrevious: "StartedKeepingPrevious",

  // Gates, which are created after a good write.
  applied: "Applied",
  parts: "Parts",
  switched: "Switched",
  sent: "Sent",

  // What notes the course of writes.
  born: "Born",
  resend: "Resend",
  resendAgain: "ResendAgain",
  firstSeen: "FirstSeen",
  adopted: "Adopted",
  revoked: "Revoked",

  // The markers of a `ReplaceOnChange`.
  receipt: "Receipt",
  change: "Change",
  trigger: "Trigger",

  // The timetable of `keepPrevious`.
  origin: "Origin",
  issued: "Issued",
  active: "Active",
  overtaken: "Overtaken",
  activated: "Activated",
  delivered: "Delivered",
  restart: "Restart",

  // What stands for accounts that the stack does not manage.
  roster: "Roster",
  live: "Live",

  // What a `SuppliedSecret` knows of its first value.
  firstValue: "FirstValue",
};
