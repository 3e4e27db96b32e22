/** `judge.js TABLE FASTQ [MATE]` judges plain FASTQ on one thread, and prints what it cost once the table was loaded. */
import { readFileSync } from 'node:fs';
import { HostJudge } from '../../../src/main/privacy/host/judge';
import { loadTable } from '../../../src/main/privacy/host/table';

const [table, ...paths] = process.argv.slice(2);
const judge = new HostJudge(await loadTable(table));
const before = process.cpuUsage();

class Reader {
  start = 0;
  end = 0;
  private at = 0;

  constructor(readonly bytes: Buffer) {}

  next(): boolean {
    if (this.at >= this.bytes.length) return false;
    this.start = this.bytes.indexOf(10, this.at) + 1;
    this.end = this.bytes.indexOf(10, this.start);
    this.at = this.bytes.indexOf(10, this.end + 3) + 1;
    return true;
  }
}

const [read, mate] = paths.map((path) => new Reader(readFileSync(path)));
let [reads, removed] = [0, 0];
for (; read.next(); reads++) {
  mate?.next();
  if (judge.isHost(read.bytes, read.start, read.end, mate?.bytes, mate?.start, mate?.end)) removed++;
}
const { user, system } = process.cpuUsage(before);
console.log(JSON.stringify({ seconds: (user + system) / 1e6, share: removed / reads }));
