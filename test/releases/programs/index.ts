/** Programs as users of a release wrote them. Edit a recorded one only by a step of the changelog; otherwise add another. */
import { accessKeys, numbersInText, postgreSql, postgreSqlAdopted, postgreSqlOnAws } from "./credentials";
import { buildingBlocks, guards } from "./custom";
import { generated } from "./generated";
import { options, awsOptions, strategiesOnPostgreSql } from "./options";
import { Program } from "./program";
import { managedMaster, managedMasterKinds } from "./rds";
import { azure, ecs, google, mySqlToGitHub, sources, vault } from "./services";
import { ibm, intersight, intersightLegacy, ovh, ovhAdopted, vcf } from "./vendors";

export type { Program };

export const PROGRAMS: Record<string, Program> = {
  "postgresql-on-aws": postgreSqlOnAws,
  postgresql: postgreSql,
  "postgresql-adopted": postgreSqlAdopted,
  "numbers-in-text": numbersInText,
  "access-keys": accessKeys,
  "building-blocks": buildingBlocks,
  guards,
  "managed-master": managedMaster,
  "managed-master-kinds": managedMasterKinds,
  ovh,
  "ovh-adopted": ovhAdopted,
  ibm,
  intersight,
  "intersight-legacy": intersightLegacy,
  vcf,
  generated,
  vault,
  azure,
  google,
  "mysql-to-github": mySqlToGitHub,
  ecs,
  sources,
  strategies: strategiesOnPostgreSql,
  options,
  "aws-options": awsOptions,
};
