import { Menu, nativeImage, Tray, type NativeImage } from 'electron';
import { join } from 'node:path';
import type { TrayState } from './workload';

type Commands = { show: () => void; quit: () => void };

/** The icon in the tray or menu bar. */
export class TrayIcon {
  private readonly tray: Tray;
  private shown: TrayState | null = null;

  constructor(
    private readonly resources: string,
    private readonly commands: Commands,
  ) {
    this.tray = new Tray(this.imageOf('ready'));
    // On macOS a click opens the menu.
    if (process.platform !== 'darwin') this.tray.on('click', commands.show);
    this.show({ icon: 'ready', summary: 'Starting' });
  }

  show(state: TrayState): void {
    const { tray, shown, commands } = this;
    if (tray.isDestroyed()) return;
    this.shown = state;
    if (state.summary !== shown?.summary) tray.setToolTip(`Readlift: ${state.summary}`);
    if (state.icon === shown?.icon) return;
    tray.setImage(this.imageOf(state.icon));
    tray.setContextMenu(
      Menu.buildFromTemplate([
        { label: 'Show Readlift', click: commands.show },
        { type: 'separator' },
        { label: 'Quit Readlift', click: commands.quit },
      ]),
    );
  }

  /** macOS tints an image whose name ends in "Template" to suit the menu bar. Electron finds the @2x files. */
  private imageOf(icon: TrayState['icon']): NativeImage {
    const name = process.platform === 'darwin' ? `${icon}Template.png` : `${icon}.png`;
    return nativeImage.createFromPath(join(this.resources, 'tray', name));
  }
}
