import { defaultSpelledOut, ineffectiveArgument, secretNeverSettles, writeOnlyWithoutVersion } from "./arguments";
import { missingAtPlan, staleRead } from "./late-values";
import { Rule } from "./rule";
import { invalidReplaceTrigger, rotationNotWired, scheduleAlwaysFires, scheduleNeverFires } from "./schedules";
import { ignoredSecret, secretExported, secretInOutput, sharedEphemeral } from "./secrets";

export const RULES: readonly Rule[] = [
  staleRead,
  missingAtPlan,
  scheduleNeverFires,
  scheduleAlwaysFires,
  rotationNotWired,
  invalidReplaceTrigger,
  defaultSpelledOut,
  ineffectiveArgument,
  secretNeverSettles,
  ignoredSecret,
  writeOnlyWithoutVersion,
  sharedEphemeral,
  secretInOutput,
  secretExported,
];
