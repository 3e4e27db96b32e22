import { dialog, type BrowserWindow } from 'electron';

type Question = { type: 'question' | 'warning'; message: string; detail: string; no: string; yes: string };

/** Asks in a native dialog, which the page cannot answer. Enter and Escape both mean no. */
export async function confirm(window: BrowserWindow, { no, yes, ...question }: Question): Promise<boolean> {
  const { response } = await dialog.showMessageBox(window, {
    ...question,
    buttons: [no, yes],
    defaultId: 0,
    cancelId: 0,
  });
  return response === 1;
}
