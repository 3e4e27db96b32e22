import type { RunFacts } from '../../../shared/draft-sample';
import { fillName } from '../../intake/plan/folder-rules';
import { checkNameTemplate } from './checks';

const RUN: RunFacts = {
  id: null,
  name: 'Ward-7',
  folder: '',
  instrument: '',
  flowCell: 'FAX12345',
  position: null,
  date: '2025-03-04',
};

/** What a template makes of an imagined run. */
export function nameExample(template: string): string {
  checkNameTemplate(template);
  return fillName(template, { run: RUN, defaultName: RUN.name });
}
