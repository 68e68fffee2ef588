/**
 * The construct id of a resource that each rotation replaces and that a separate generation depends on.
 *
 * It differs by strategy. When overlap is switched off, the last generation is still destroyed last; Terraform finds a
 * cycle if something that it depends on is replaced in the ordinary order in the same run, but not if that is removed.
 */
export function strategyId(id: string, rotation: { overlaps: boolean }): string {
  return rotation.overlaps ? `${id}WithOverlap` : id;
}
