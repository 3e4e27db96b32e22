/** One engine, used as the window uses it. */
import { join } from 'node:path';
import { postingForm } from '../../support/faults';
import { OPTIONS, startLab } from '../../support/lab';
import { writeFastq } from '../../support/reads';
import { writeFileIn } from '../../support/runs';

export async function startWindow() {
  const lab = await startLab({ analyse: false });
  const engine = await lab.engine();
  const { drafts, submissions } = engine;
  const folder = join(lab.reads, 'Run');
  const follow = (views) => submissions.follow(views.map(({ id }) => id));
  return {
    lab,
    engine,
    drafts,
    submissions,
    folder,
    follow,
    write: (...names) => names.map((name) => writeFastq(join(folder, `${name}.fastq`), { bytes: 4000 })),
    async drop(sheet = '', paths = [folder]) {
      const [id] = await drafts.add(paths);
      await drafts.edit(id, { type: 'options', options: OPTIONS });
      if (sheet)
        await drafts.edit(id, { type: 'import-sheet', path: writeFileIn(lab.reads, 'sheet.csv', sheet) });
      return id;
    },
    /** Changes samples, which are given by the names they have now. */
    change(id, changes) {
      const idOf = (name) => drafts.get(id).samples.find((sample) => sample.name === name).id;
      return drafts.edit(id, {
        type: 'samples',
        changes: Object.entries(changes).map(([name, change]) => ({ id: idOf(name), ...change })),
      });
    },
    namesIn: (id) => drafts.get(id).samples.map(({ name, exclusion }) => (exclusion ? `(${name})` : name)),
    send: async (id, again = false) => follow(await submissions.submitDraft(id, { again })),
    command: async (choices = {}, paths = [folder]) => {
      const asked = { options: OPTIONS, again: false, checks: 'full', ...choices };
      const views = await follow((await submissions.submitPaths(paths, asked)).submissions);
      submissions.acknowledge(views.map(({ id }) => id));
      return views;
    },
    async fail({ jobId }) {
      await lab.service.setJobStatus(jobId, 'failure');
      await engine.jobs.refresh(await engine.auth.requireOwner(), [jobId]);
    },
    filesSent: async () =>
      (await lab.service.jobs()).map(({ inputs }) => inputs.map(({ filename }) => filename).join(' ')),
    uploaded: () => lab.storage.count(postingForm),
  };
}

export const MIXED = 'sample,sample_type\nA,stool\nB,urine\nNTC,\n';
