export type { PostgreSqlOptions } from "./engine";
