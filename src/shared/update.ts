/** How far an update has got. */
export type UpdateView =
  /** `offered` is for a kind of installation that Readlift cannot replace by itself. */
  | { state: 'offered' | 'downloading' | 'installing'; version: string }
  /** `inDoubt` names a submission whose post must be settled first. */
  | { state: 'ready'; version: string; inDoubt: string | null }
  | { state: 'failed'; message: string };
