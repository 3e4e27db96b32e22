/** What the engine and the process that touches the lab folder say to each other. */

export const ID_FILE = 'readlift-lab-folder.json';

/** Larger files are not read, and not written. */
export const MOST_BYTES = 4 * 1024 * 1024;

/** A path below the lab folder, as its names. */
export type Place = string[];

export type Call =
  | { do: 'read' | 'list' | 'remove' | 'remove-folder'; at: Place }
  | { do: 'create' | 'write'; at: Place; text: string };

export type Contents =
  | { is: 'text'; text: string }
  | { is: 'absent' }
  /** No plain file, or far too large. */
  | { is: 'foreign' }
  | { is: 'denied' };

/** `create` answers `done` if it won, and otherwise with what is there. */
export type Answer = Contents | { is: 'done' } | { is: 'names'; names: string[] };

export type Batch = {
  root: string;
  /** The id file must hold this text before and after the calls. Null while the folder is being joined. */
  idText: string | null;
  calls: Call[];
  /** One after another, and no further than the first creation that loses. */
  inOrder?: boolean;
};

export type Outcome =
  | { is: 'answered'; answers: Answer[] }
  | { is: 'other-id' }
  | { is: 'failed'; code: string | null; cause: string; path: string };

export type Request = { serial: number; batch: Batch };
export type Reply = { serial: number; outcome: Outcome };
