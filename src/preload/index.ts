import { contextBridge, ipcRenderer, webUtils, type IpcRendererEvent } from 'electron';
import type { Bridge } from '../shared/ipc';
import { INVOKE, PUSH } from '../shared/ipc/wire';

const bridge: Bridge = {
  invoke: (channel, ...[args]) => ipcRenderer.invoke(INVOKE, channel, args),
  on(topic, listener) {
    // The event stays here: its `sender` would hand the page raw IPC.
    const forward = (_event: IpcRendererEvent, value: Parameters<typeof listener>[0]): void => {
      listener(value);
    };
    ipcRenderer.on(`${PUSH}:${topic}`, forward);
    return () => {
      ipcRenderer.off(`${PUSH}:${topic}`, forward);
    };
  },
  pathOf: (file) => webUtils.getPathForFile(file),
};

contextBridge.exposeInMainWorld('readlift', bridge);
