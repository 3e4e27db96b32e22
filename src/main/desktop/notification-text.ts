import type { Notice } from '../../shared/notice';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

/** A notice as the system should show it. Linux reads a body as markup, and a title as plain text. */
export function notificationText(
  { title, message }: Pick<Notice, 'title' | 'message'>,
  { practice, platform }: { practice: boolean; platform: NodeJS.Platform },
): { title: string; body: string } {
  return {
    title: practice ? `Practice: ${title}` : title,
    body: platform === 'linux' ? message.replace(/[&<>]/g, (mark) => ENTITIES[mark] ?? mark) : message,
  };
}
