// Gives the page nothing to call: it is the same page that a browser gets, and it follows its address.
import { ipcRenderer } from 'electron';
import { GO_TO } from './channel.ts';

ipcRenderer.on(GO_TO, (_, fragment: string) => {
  location.hash = fragment;
});
