import type { Step } from '../../step';

const TABLES = `
  -- An unmounted share looks like an empty folder, so the id that each lab folder had is remembered.
  CREATE TABLE lab_folders (
    path TEXT PRIMARY KEY,
    id TEXT NOT NULL
  ) STRICT;

  -- At most one row: the random part of the id that the other workstations know this one by.
  CREATE TABLE workstation (
    one INTEGER PRIMARY KEY CHECK (one = 1),
    seed TEXT NOT NULL
  ) STRICT;
`;

export const LAB_FOLDERS: Step[] = [TABLES];
